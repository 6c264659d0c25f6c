// Sallyport is a multiplayer game server that you run from a terminal. Players join in a browser; hosts run their
// rooms over SSH.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"sallyport/arenas"
	"sallyport/lobby/metrics"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/pong"
	pongbot "sallyport/match/pong/bot"
	"sallyport/match/shooter"
	shooterbot "sallyport/match/shooter/bot"
	"sallyport/sshui"
	"sallyport/sshui/play"
	"sallyport/sshui/play/native"
	pongscreen "sallyport/sshui/play/pong"
	shooterscreen "sallyport/sshui/play/shooter"
	"sallyport/wsgate"
	"sallyport/wsgate/dial"
	"sallyport/wsgate/host"
	"sallyport/wsgate/load"
)

// modes lists what can be played, the default first.
func modes(offered []*arenas.Arena) []match.Mode {
	all := []match.Mode{shooter.Deathmatch(offered), shooter.GunRace(offered), shooter.Teams(offered)}
	for i := range all {
		all[i].Bot = shooterbot.New
	}
	rally := pong.Mode(offered)
	rally.Bot = pongbot.New
	return append(all, rally)
}

// screens lists what can be played in a terminal.
var screens = play.Games{shooter.Name: shooterscreen.New, pong.Name: pongscreen.New}

type commandLine struct {
	Serve serveCommand `cmd:"" default:"withargs" help:"Run the server. This is the default command."`
	Play  playCommand  `cmd:"" help:"Play or watch in this terminal."`
	Host  hostCommand  `cmd:"" help:"Run a match on this machine, through a server's relay."`
	Load  loadCommand  `cmd:"" help:"Play real clients against a server, and report how it kept up."`
	server.Tools
}

func main() {
	const about = "A multiplayer game server: play in a browser, host over SSH. See also: sallyport serve --help"
	server.Main("sallyport", about, &commandLine{
		Serve: serveCommand{Lobby: server.NewFlagsFor(modes), SSH: sshui.Flags{Games: screens}},
		Play:  playCommand{native.NewFlags()},
		Host:  hostCommand{Flags: host.NewFlags()},
		Tools: server.NewTools(modes),
	})
}

// untilStopped ends at Ctrl+C or SIGTERM and, unless the program runs under nohup, when its terminal closes.
func untilStopped() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}

type serveCommand struct {
	Web     wsgate.Flags  `embed:""`
	SSH     sshui.Flags   `embed:""`
	Lobby   server.Flags  `embed:""`
	Metrics metrics.Flags `embed:""`
}

func (c *serveCommand) Run() error { return c.Lobby.Serve(modes, &c.Web, &c.SSH, &c.Metrics) }

type playCommand struct{ native.Flags }

func (c *playCommand) Run() error {
	link, err := dial.Parse(c.URL)
	if err != nil {
		return server.UsageError{Err: err}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	route := &dial.Route{Home: link}
	err = c.Play(ctx, screens, native.Link{
		Code: link.Code, Watch: link.Watch, HostToken: link.HostToken, Invite: link.Invite,
		Dial: func(ctx context.Context, code string, watch bool) (play.Connection, error) {
			return route.Join(ctx, code, watch, c.Settings.Query()), nil
		},
	})
	if errors.As(err, &native.UsageError{}) {
		return server.UsageError{Err: err}
	}
	return err
}

type hostCommand struct {
	host.Flags
	server.ArenaFlags
}

func (c *hostCommand) Run() error {
	log := server.NewLog()
	offered, err := c.Load(modes, log)
	if err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // the match outlives whatever reads its events
	ctx, stop := untilStopped()
	defer stop()
	if err = c.Host(ctx, offered, os.Stdout, log); errors.As(err, &host.SettingsError{}) {
		return server.UsageError{Err: err}
	}
	return err
}

type loadCommand struct{ load.Command }

func (c *loadCommand) Run() error {
	ctx, stop := untilStopped()
	defer stop()
	return c.Play(ctx, modes(nil), os.Stdout, os.Stderr) // the server sends its arenas
}
