package host

import (
	"context"
	"io"
	"log/slog"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/wsgate/dial"
)

// Flags are the grammar of the host command, for kong. They must be made by NewFlags.
type Flags struct {
	URL      string             `arg:"" help:"A server that runs with --relay, such as https://play.example.com."`
	Settings lobby.SettingFlags `embed:""`
	Token    string             `placeholder:"TOKEN" help:"Take over the relay room with this token, and its code."`
}

// NewFlags returns flags that are ready to be parsed into.
func NewFlags() Flags { return Flags{Settings: lobby.NewSettingFlags(lobby.Settings{})} }

// Validate is called by kong.
func (f *Flags) Validate() error {
	_, err := dial.Parse(f.URL)
	return err
}

// Host runs the match until ctx ends, which is no error, or the room is lost. It writes the room's code, its links and
// its events to out, and what concerns the connection to log.
func (f *Flags) Host(ctx context.Context, modes []match.Mode, out io.Writer, log *slog.Logger) error {
	return job{f.URL, f.Token, f.Settings.Over(lobby.Settings{})}.run(ctx, modes, out, log)
}

// Command is Flags with a field for each of the first six settings, and no others. Only URL is required.
type Command struct {
	URL     string `arg:"" help:"A server that runs with --relay, such as https://play.example.com."`
	Mode    string `placeholder:"MODE" help:"What to play."`
	Arena   string `placeholder:"NAME" help:"Where to start."`
	Frags   int    `placeholder:"N" help:"The score that wins."`
	Minutes int    `placeholder:"N" help:"How long a match may last."`
	Bots    int    `placeholder:"N" help:"Bots fill the room up to this many players."`
	Skill   string `placeholder:"SKILL" help:"How well they play: easy, normal or hard."`
	Token   string `placeholder:"TOKEN" help:"Take over the relay room that has this token, and keep its code."`
}

// Validate is that of Flags.
func (c *Command) Validate() error { return (&Flags{URL: c.URL}).Validate() }

// Host is that of Flags.
func (c *Command) Host(ctx context.Context, modes []match.Mode, out io.Writer, log *slog.Logger) error {
	asked := lobby.Settings{Mode: c.Mode, Arena: c.Arena, Frags: c.Frags, Minutes: c.Minutes, Bots: c.Bots, Skill: c.Skill}
	return job{c.URL, c.Token, asked}.run(ctx, modes, out, log)
}
