package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/internal/plain"
	"sallyport/sshui/internal/sshd"
)

// tailInterval is how often a tail looks for events: live to the eye, and far less than a feed takes to fill. Because
// it looks, and no room sends, a reader that stalls holds up only itself.
const tailInterval = 100 * time.Millisecond

var errRevoked = errors.New("the room has a new host token, so you own it no longer")

type tailCmd struct {
	Code string `arg:"" optional:""`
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
	ctx, ticks := c.session.Context(), time.Tick(tailInterval)
	for {
		// When the server stops there is a last look, for the events that say so.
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
		if cmd.Code != "" && len(events) > 0 && events[len(events)-1].Type == string(lobby.Close) {
			if events[len(events)-1].Stops() {
				return sshd.ErrStopping
			}
			return nil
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

// A tailLine is an event, or of type "missed" the count of those that were lost in its place.
type tailLine struct {
	lobby.Event
	Count int `json:"count,omitempty"`
}

func (l tailLine) text() string {
	if l.Count > 0 {
		return fmt.Sprintf("missed %d events by falling behind", l.Count)
	}
	return plain.Text(l.String())
}

func (cmd tailCmd) print(c *call, events []lobby.Event, missed int) error {
	if len(events) == 0 {
		return nil
	}
	var lines []tailLine
	if missed > 0 {
		gap := lobby.Event{Time: events[0].Time, Type: "missed"}
		if cmd.Code != "" {
			gap.Room = events[0].Room
		}
		lines = append(lines, tailLine{gap, missed})
	}
	for _, e := range events {
		lines = append(lines, tailLine{Event: e})
	}
	var out bytes.Buffer
	for _, l := range lines {
		if !c.json {
			fmt.Fprintf(&out, "%s  %-5s  %s\n", l.Time.UTC().Format(time.RFC3339), cmp.Or(l.Room, "-"), l.text())
		} else if err := writeJSON(&out, l); err != nil {
			return err
		}
	}
	_, err := out.WriteTo(c.session.Stdout)
	return err
}
