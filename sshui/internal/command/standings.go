package command

import (
	"fmt"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/sshui/internal/plain"
)

type standingsCmd struct {
	roomArg
	Reset bool `help:"Start them afresh. For the room's owner."`
}

func (cmd standingsCmd) Run(c *call) error {
	room, err := c.find(cmd.Code)
	if err == nil && cmd.Reset {
		_, err = room.Do(c.actor, lobby.Action{Verb: lobby.ResetStandings})
	}
	if err != nil {
		return err
	}
	status, err := room.StatusFor(c.actor)
	if err != nil {
		return err
	}
	const empty, headings = "No match has been counted yet.", "NAME\tMATCHES\tWINS\tSCORE\tDEATHS"
	return printTable(c, status.Standings, empty, headings, func(s protocol.Standing) string {
		return fmt.Sprintf("%s\t%d\t%d\t%d\t%d", plain.Text(s.Name), s.Matches, s.Wins, s.Score, s.Deaths)
	})
}
