// Package native is the program's play command: the game in the terminal that it was started in.
package native

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"sallyport/lobby"
	"sallyport/sshui/internal/plain"
	"sallyport/sshui/play"
)

// Flags are the grammar of the play command, for kong. They must be made by NewFlags.
type Flags struct {
	URL    string      `arg:"" help:"A server, such as localhost:8080, or an invite, watch, host or replay link."`
	Name   string      `placeholder:"NAME" help:"What the others call you. Default: Guest and a number."`
	Watch  bool        `help:"Take no seat."`
	Colors play.Colors `default:"auto" enum:"auto,true,256,16,none" help:"What the terminal shows: ${enum}."`

	Create   bool               `group:"A room of your own" help:"Make a private room, and host it."`
	Settings lobby.SettingFlags `group:"A room of your own" embed:""`
}

// NewFlags returns flags that are ready to be parsed into.
func NewFlags() Flags {
	// These settings' environment variables configure a server. Here they must not count as asking for a new room.
	noEnv := []string{"frags", "minutes"}
	for _, setting := range lobby.SettingsTable() {
		if setting.IsToggle {
			noEnv = append(noEnv, setting.Name)
		}
	}
	return Flags{Settings: lobby.NewSettingFlags(lobby.Settings{}, noEnv...)}
}

// A Link is where the command's URL leads.
type Link struct {
	Code      string // empty if it names no room
	Watch     bool
	HostToken string
	Dial      play.Dialer // with no code, it makes a room with the command's Settings
	Invite    func(code, told string) string
}

// A UsageError is a mistake on the command line.
type UsageError struct{ error }

// Play runs the game until the player leaves or ctx ends, neither of which is an error.
func (f *Flags) Play(ctx context.Context, games play.Games, link Link) error {
	return f.play(ctx, games, link, f.Settings.Query())
}

func (f *Flags) play(ctx context.Context, games play.Games, link Link, settings url.Values) error {
	config, err := f.configure(link, settings)
	if err != nil {
		return UsageError{err}
	}
	config.Games, config.Depth = games, f.Colors.Depth(colorprofile.Detect(os.Stdout, os.Environ()))
	err = withTerminal(ctx, func(ctx context.Context, terminal play.Terminal) error {
		if err := play.Run(ctx, terminal, config); err != nil {
			return errors.New(plain.Text(err.Error()))
		}
		return nil
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // whatever a signal cut short
	}
	return err
}

func (f *Flags) configure(link Link, settings url.Values) (config play.Config, err error) {
	config = play.Config{
		Dial: link.Dial, Code: link.Code, Watch: f.Watch || link.Watch, HostToken: play.ParseToken(link.HostToken),
		Invite: link.Invite,
	}
	switch {
	case f.Create && link.Code != "":
		return config, errors.New("--create takes a server, and this link leads to a room or a replay")
	case f.Create && f.Watch:
		return config, errors.New("--create seats you in the new room; to watch it, choose Watch in its menu")
	case !f.Create && len(settings) > 0:
		return config, errors.New("--" + slices.Sorted(maps.Keys(settings))[0] + " is for a new room; add --create")
	case link.HostToken != "" && config.HostToken == nil:
		return config, errors.New("the host link is cut short or mistyped: its token has 32 hex digits")
	case !f.Create:
		config.Code = cmp.Or(strings.ToUpper(link.Code), lobby.OpenCode)
	}
	config.Guest, config.Login = f.Name == "", login()
	if config.Guest {
		config.Name = guestName()
		return config, nil
	}
	config.Name, err = play.CleanName(f.Name)
	return config, err
}
