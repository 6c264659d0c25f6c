// Package arenacmd is the program's arena command.
package arenacmd

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"sallyport/arenas"
)

// Command is the grammar of the arena command, for kong.
type Command struct {
	List  list  `cmd:"" help:"List the arenas."`
	Show  show  `cmd:"" help:"Print an arena's file, to read or to start one of your own from."`
	Check check `cmd:"" help:"Check arena files, and say where they go wrong."`
}

type folder struct {
	ArenaDir string `placeholder:"DIR" help:"A folder with more arenas."`
	offer    func([]*arenas.Arena) []*arenas.Arena
}

func (f folder) load() ([]*arenas.Arena, error) {
	all, skipped, err := arenas.Load(f.ArenaDir)
	for _, problem := range skipped {
		fmt.Fprintln(os.Stderr, "skipped", problem)
	}
	if f.offer != nil {
		all = f.offer(all)
	}
	return all, err
}

type list struct{ folder }

func (c list) Run() error {
	all, err := c.load()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tGAME\tSIZE\tPLAYERS\tTHEME")
	for _, a := range all {
		fmt.Fprintf(table, "%s\t%s\t%dx%d\t%d\t%s\n", a.Name, a.Game, a.Width, a.Height, a.Players, a.Theme)
	}
	return table.Flush()
}

type show struct {
	folder
	Name string `arg:"" help:"The arena."`
}

func (c show) Run() error {
	all, err := c.load()
	if err != nil {
		return err
	}
	var names []string
	for _, a := range all {
		if strings.EqualFold(a.Name, c.Name) {
			_, err := fmt.Print(a.Source)
			return err
		}
		names = append(names, a.Name)
	}
	if names == nil {
		return fmt.Errorf("there is no arena %q, nor any other", c.Name)
	}
	return fmt.Errorf("there is no arena %q; choose from: %s", c.Name, strings.Join(names, ", "))
}

type check struct {
	Files []string `arg:"" name:"file" placeholder:"FILE" help:"The files."`
	games []string
}

// For returns the command of a program that plays some games, and warns of an arena that is for any other game. offer
// returns the program's arenas, given the built-in arenas and the folder's.
func For(games []string, offer func([]*arenas.Arena) []*arenas.Arena) Command {
	return Command{List: list{folder{offer: offer}}, Show: show{folder: folder{offer: offer}}, Check: check{games: games}}
}

func (c check) Run() error {
	bad := 0
	for _, path := range c.Files {
		a, err := arenas.ReadFile(path)
		if err != nil {
			bad++
			fmt.Fprintln(os.Stderr, err)
			continue
		}
		if c.games != nil && !slices.Contains(c.games, a.Game) {
			fmt.Fprintf(os.Stderr, "%s: warning: it is for the game %q, and this program plays only %s\n",
				path, a.Game, strings.Join(c.games, " and "))
		}
		contents := fmt.Sprintf("%d spawns and %d pickups", len(a.Spawns), len(a.Pickups))
		if a.Own != nil {
			contents = a.Own.String()
		}
		fmt.Printf("%s: ok: %s, %dx%d, %s, for %d players, with %s\n",
			path, a.Name, a.Width, a.Height, a.Theme, a.Players, contents)
	}
	if bad > 0 {
		return fmt.Errorf("%d of %d files cannot be played", bad, len(c.Files))
	}
	return nil
}
