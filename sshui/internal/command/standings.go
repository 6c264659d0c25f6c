package command

import (
	"fmt"
	"io"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/sshui/internal/plain"
)

type standingsCmd struct {
	roomArg
	Reset bool `help:"Start them afresh. For the room's owner."`
}

func (cmd standingsCmd) Run(c *call) error {
	room, err := cmd.find(c)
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
	standings := append([]protocol.Standing{}, status.Standings...)
	return c.print(standings, func(w io.Writer) {
		if len(standings) == 0 {
			fmt.Fprintln(w, "No match has been counted yet.")
			return
		}
		fmt.Fprintln(w, "NAME\tMATCHES\tWINS\tSCORE\tDEATHS")
		for _, s := range standings {
			fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\n", plain.Text(s.Name), s.Matches, s.Wins, s.Score, s.Deaths)
		}
	})
}
