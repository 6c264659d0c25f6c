package command

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sallyport/lobby"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/plain"
)

type historyCmd struct {
	Room  string   `placeholder:"CODE" help:"Only those of this room."`
	Since pastTime `placeholder:"TIME" rest:"" help:"Only those that ended since, such as 3h, 7d or 2030-01-02."`
	Limit uint     `placeholder:"N" help:"Only the newest N."`
	Links bool     `help:"Show each match's link in place of its ID. Whoever has it can watch."`
}

func (cmd historyCmd) Run(c *call) error {
	c.takeToken(cmd.Room)
	history, err := c.Lobby.History(c.actor)
	if err != nil {
		return err
	}
	empty := "No match has been played in a room of yours."
	if len(history) > 0 {
		empty = "None of your past matches fits that."
	}
	history = slices.DeleteFunc(history, func(p lobby.Played) bool {
		return cmd.Room != "" && !p.In(cmd.Room) || p.Ended.Before(cmd.Since.at)
	})
	if cmd.Limit > 0 {
		history = history[:min(cmd.Limit, uint(len(history)))]
	}
	return c.print(history, func(w io.Writer) {
		if len(history) == 0 {
			fmt.Fprintln(w, empty)
			return
		}
		heading, name := "ID", func(p lobby.Played) string { return p.ID }
		if cmd.Links {
			heading, name = "LINK", func(p lobby.Played) string { return p.Link }
		}
		fmt.Fprintln(w, heading+"\tENDED (UTC)\tROOM\tMODE\tARENA\tLENGTH\tRESULT")
		for _, p := range history {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", name(p), p.Ended.UTC().Format("2006-01-02 15:04"), p.Room,
				plain.Text(p.Mode), plain.Text(p.Arena), describe.Length(p), describe.Result(p))
		}
		fmt.Fprintf(w, "\nin a browser:\t%sID\n", strings.TrimSuffix(history[0].Link, history[0].ID))
		if c.Runner.Shows(history[0].Mode) {
			fmt.Fprintf(w, "in this terminal:\t%s -t replay ID\n", c.SSH)
		}
		fmt.Fprintf(w, "as a file:\t%s replay ID > FILE\n", c.SSH)
	})
}

type replayCmd struct {
	ID string `arg:""`
	colorsFlag
}

func (cmd replayCmd) Run(c *call) error {
	played, err := c.Lobby.Played(c.actor, cmd.ID)
	switch {
	case err != nil:
		return err
	case c.session.Terminal != nil && !c.json:
		request, err := c.Runner.Replay(c.session, played)
		if err != nil {
			return err
		}
		request.Colors = cmd.Colors
		return c.Runner.Run(c.session, request)
	case c.session.Typed && !c.json:
		return errors.New("a terminal would damage the file; run: " + c.SSH + " -T replay " + played.ID + " > FILE")
	}
	file, err := c.Lobby.Replay(c.actor, played.ID)
	if err != nil {
		return err
	}
	if !c.json {
		return c.send(file)
	}
	return c.print(struct {
		lobby.Played
		File []byte `json:"file"`
	}{played, file}, nil)
}
