package server

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/alecthomas/kong"

	"sallyport/arenas"
	"sallyport/arenas/arenacmd"
	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/protocol"
)

// Run is the whole of a program that serves some modes through some parts, each a pointer to its flags. The program has
// the commands serve, which is the default, arena, replay, restore and version. Its name is also that of its data
// directory, and in capitals begins its environment variables.
func Run(name string, modes Modes, parts ...Part) {
	serve := serveCommand{Lobby: NewFlagsFor(modes), modes: modes, parts: parts}
	for _, part := range parts {
		serve.Plugins = append(serve.Plugins, part)
	}
	Main(name, "A multiplayer game server. See also: "+name+" serve --help", &struct {
		Serve serveCommand `cmd:"" default:"withargs" help:"Run the server. This is the default command."`
		Tools
	}{serve, NewTools(modes)})
}

type serveCommand struct {
	kong.Plugins
	Lobby Flags `embed:""`

	modes Modes
	parts []Part
}

func (c *serveCommand) Run() error { return c.Lobby.Serve(c.modes, c.parts...) }

// Tools are the commands that any server has beside serve, to embed in a grammar for kong.
type Tools struct {
	Arena   arenacmd.Command `cmd:"" help:"List, show and check arenas."`
	Replay  replayCommand    `cmd:"" help:"Check replays."`
	Restore restoreCommand   `cmd:"" help:"Make a data directory of a backup."`
	Version versionCommand   `cmd:"" help:"Print the version."`
}

// NewTools returns those of a program that plays some modes.
func NewTools(modes Modes) Tools {
	offer := func(all []*arenas.Arena) []*arenas.Arena { return arenasOf(modes(all)) }
	return Tools{
		Arena:  arenacmd.For(gamesOf(modes(arenas.Builtin())), offer),
		Replay: replayCommand{verifyCommand{modes: modes}},
	}
}

func arenasOf(modes []match.Mode) (all []*arenas.Arena) {
	for _, mode := range modes {
		for _, arena := range mode.Arenas {
			if !slices.Contains(all, arena) {
				all = append(all, arena)
			}
		}
	}
	return all
}

// gamesOf returns the games whose arenas some modes can use.
func gamesOf(modes []match.Mode) (games []string) {
	for _, mode := range modes {
		games = append(games, cmp.Or(mode.Game, mode.Name))
		for _, arena := range mode.Arenas {
			games = append(games, arena.Game)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(games)))
}

type replayCommand struct {
	Verify verifyCommand `cmd:"" help:"Play a replay again, and fail unless it comes to the recorded result."`
}

type verifyCommand struct {
	File string `arg:"" placeholder:"FILE" help:"The replay."`

	modes Modes
}

// Run needs no folder of arenas, since a replay holds its own.
func (c verifyCommand) Run() error {
	return replay.Verify(c.File, c.modes(arenas.Builtin()), os.Stdout)
}

type versionCommand struct{}

func (versionCommand) Run(ctx *kong.Context) error {
	_, err := fmt.Printf("%s %s, protocol %d, %s/%s\n",
		ctx.Model.Name, Version(), protocol.Version, runtime.GOOS, runtime.GOARCH)
	return err
}
