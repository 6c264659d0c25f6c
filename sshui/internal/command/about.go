package command

import (
	"fmt"
	"slices"
	"strings"

	"sallyport/sshui/internal/plain"
)

type arenasCmd struct{}

type arenaEntry struct {
	Name    string   `json:"name"`
	Width   int      `json:"width"`
	Height  int      `json:"height"`
	Players int      `json:"players"`
	Modes   []string `json:"modes"`
}

func (arenasCmd) Run(c *call) error {
	var list []arenaEntry
	for _, mode := range c.Lobby.Modes() {
		for _, a := range mode.Arenas {
			i := slices.IndexFunc(list, func(e arenaEntry) bool { return e.Name == a.Name })
			if i < 0 {
				i, list = len(list), append(list, arenaEntry{Name: a.Name, Width: a.Width, Height: a.Height, Players: a.Players})
			}
			list[i].Modes = append(list[i].Modes, mode.Name)
		}
	}
	return printTable(c, list, "There are no arenas.", "NAME\tSIZE\tPLAYERS\tMODES", func(a arenaEntry) string {
		modes := strings.Join(a.Modes, ", ")
		return fmt.Sprintf("%s\t%dx%d\tup to %d\t%s", plain.Text(a.Name), a.Width, a.Height, a.Players, modes)
	})
}
