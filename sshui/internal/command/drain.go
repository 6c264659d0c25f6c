package command

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"sallyport/sshui/internal/describe"
)

type drainCmd struct {
	Within duration `placeholder:"TIME" xor:"how" help:"Wait no longer than this: 90s, or up to 24h. Default: 15m."`
	Cancel bool     `xor:"how" help:"Call the drain off."`
}

func (drainCmd) cancel(c *call) error {
	was, err := c.Lobby.CancelDrain(c.actor)
	if err != nil {
		return err
	}
	return c.print(map[string]bool{"cancelled": was}, func(w io.Writer) {
		if was {
			fmt.Fprintln(w, "The drain is called off, and the players have been told.")
		} else {
			fmt.Fprintln(w, "The server was not draining.")
		}
	})
}

func (cmd drainCmd) Run(c *call) error {
	if cmd.Cancel {
		return cmd.cancel(c)
	}
	here, _ := describe.LocalRooms(c.Lobby.Rooms(c.actor)) // the drain starts to move the rooms away
	until, err := c.Lobby.Drain(c.actor, time.Duration(cmd.Within))
	if err != nil {
		return err
	}
	_, running := describe.LocalRooms(c.Lobby.Rooms(c.actor))
	drain := struct {
		Until      time.Time `json:"until"`
		WaitingFor []string  `json:"waiting_for"`
		Moving     []string  `json:"moving,omitzero"`
	}{Until: until.UTC().Truncate(time.Second), WaitingFor: running}
	if describe.HandsOver(c.nodes()) {
		drain.WaitingFor, drain.Moving = []string{}, here
	}
	return c.print(drain, func(w io.Writer) {
		if drain.Moving != nil {
			fmt.Fprintf(w, "moving:\t%s\n", cmp.Or(strings.Join(drain.Moving, ", "), "nothing"))
			fmt.Fprintln(w, "\nThis node hands its rooms to the others, with their players, and stops.")
			return
		}
		fmt.Fprintf(w, "waiting for:\t%s\n", cmp.Or(strings.Join(drain.WaitingFor, ", "), "nothing"))
		fmt.Fprintf(w, "deadline:\t%s\n", drain.Until.Format(time.RFC3339))
		if len(drain.WaitingFor) == 0 {
			fmt.Fprintln(w, "\nNobody is in a match, so the server stops now.")
			return
		}
		fmt.Fprintln(w, "\nNothing new starts. The server stops when those matches are over, or at the deadline.")
	})
}
