package native

import (
	"context"
	"net/url"
	"strconv"

	"sallyport/sshui/play"
)

// Command is an earlier form of Flags, which offers only four settings. It is kept for programs that use it.
type Command struct {
	URL    string      `arg:"" help:"A server, such as localhost:8080, or an invite, watch, host or replay link."`
	Name   string      `placeholder:"NAME" help:"What the others call you. Default: Guest and a number."`
	Watch  bool        `help:"Take no seat."`
	Colors play.Colors `default:"auto" enum:"auto,true,256,16,none" help:"What the terminal shows: ${enum}."`

	Create bool   `group:"A room of your own" help:"Make a private room, and host it."`
	Mode   string `group:"A room of your own" placeholder:"MODE" help:"What to play."`
	Arena  string `group:"A room of your own" placeholder:"NAME" help:"Where to start."`
	Bots   int    `group:"A room of your own" placeholder:"N" help:"Bots fill it up to this many players."`
	Skill  string `group:"A room of your own" placeholder:"SKILL" help:"How well they play: easy, normal or hard."`
}

// Settings returns what is asked of a new room.
func (c *Command) Settings() url.Values {
	settings := url.Values{}
	for key, value := range map[string]string{"mode": c.Mode, "arena": c.Arena, "skill": c.Skill} {
		if value != "" {
			settings.Set(key, value)
		}
	}
	if c.Bots != 0 {
		settings.Set("bots", strconv.Itoa(c.Bots))
	}
	return settings
}

// Play runs the game as Flags.Play does.
func (c *Command) Play(ctx context.Context, games play.Games, link Link) error {
	f := Flags{URL: c.URL, Name: c.Name, Watch: c.Watch, Colors: c.Colors, Create: c.Create}
	return f.play(ctx, games, link, c.Settings())
}
