package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/internal/plain"
	"sallyport/sshui/internal/sshd"
)

// tailInterval is how often a tail polls for events. It looks live, and is far shorter than a feed takes to fill.
// Because the tail polls and no room sends, a reader that stalls holds up only itself.
const tailInterval = 100 * time.Millisecond

var errRevoked = errors.New("the room has a new host token, so you own it no longer")

type tailCmd struct {
	Code string   `arg:"" optional:""`
	New  bool     `help:"Skip the recent events."`
	Type []string `placeholder:"TYPE" help:"Only these, with commas between: ${events}."`

	known []string // the types of events
}

// Validate is called by kong. A mistyped type would otherwise wait for ever.
func (cmd *tailCmd) Validate() error {
	for i, typed := range cmd.Type {
		cmd.Type[i] = strings.ToLower(strings.TrimSpace(typed))
		if !slices.Contains(cmd.known, cmd.Type[i]) {
			return fmt.Errorf("no event is of the type %.32q; choose from: %s", typed, strings.Join(cmd.known, ", "))
		}
	}
	return nil
}

func (cmd tailCmd) open(c *call) (*lobby.Tail, error) {
	if cmd.Code == "" {
		tail, err := c.Lobby.Tail(c.actor)
		if err != nil {
			return nil, errors.New("only an operator can follow every room; for one of your own, run: tail CODE")
		}
		return tail, nil
	}
	room, err := c.find(cmd.Code)
	if err != nil {
		return nil, err
	}
	return room.Tail(c.actor)
}

func (cmd tailCmd) Run(c *call) error {
	tail, err := cmd.open(c)
	if err != nil {
		return err
	}
	if cmd.New {
		tail.Skip()
	}
	ctx, ticks := c.session.Context(), time.Tick(tailInterval)
	for {
		// When the server stops, the tail polls once more, for the events that tell of the stop.
		ended := context.Cause(ctx)
		if ended != nil && !errors.Is(ended, sshd.ErrStopping) {
			return ended
		}
		if tail.Revoked() {
			return errRevoked
		}
		events, missed := tail.Events()
		if err := cmd.print(c, events, missed); err != nil {
			return err
		}
		if last := len(events) - 1; cmd.Code != "" && last >= 0 {
			if events[last].Stops() {
				return sshd.ErrStopping
			}
			if events[last].Type == string(lobby.Close) {
				return nil
			}
		}
		if ended != nil {
			return ended
		}
		select {
		case <-c.session.Interrupted():
			return nil
		case <-ctx.Done():
		case <-ticks:
		}
	}
}

func (cmd tailCmd) print(c *call, events []lobby.Event, missed int) error {
	var lines []lobby.Event
	if missed > 0 { // a gap shows whatever --type says, since wanted events may be among the missed
		gap := lobby.Event{Time: events[0].Time, Type: "missed", Count: missed}
		if cmd.Code != "" {
			gap.Room = events[0].Room
		}
		lines = append(lines, gap)
	}
	for _, e := range events {
		if len(cmd.Type) == 0 || slices.Contains(cmd.Type, e.Type) {
			lines = append(lines, e)
		}
	}
	var out bytes.Buffer
	for _, e := range lines {
		if !c.json {
			fmt.Fprintf(&out, "%s  %-5s  %s\n", e.Time.UTC().Format(time.RFC3339), cmp.Or(e.Room, "-"), plain.Text(e.String()))
		} else if err := writeJSON(&out, e); err != nil {
			return err
		}
	}
	return c.send(out.Bytes())
}
