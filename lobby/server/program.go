package server

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"slices"

	"github.com/alecthomas/kong"

	"sallyport/arenas"
	"sallyport/arenas/arenacmd"
	"sallyport/lobby"
	"sallyport/lobby/internal/games"
	"sallyport/lobby/internal/settings"
	"sallyport/lobby/store"
	"sallyport/match"
	"sallyport/match/folder"
	"sallyport/match/replay"
	"sallyport/protocol"
	"sallyport/protocol/pipe"
)

// Run is the whole of a program that serves some modes through some parts, each a pointer to its flags. The program has
// the commands serve, which is the default, arena, replay, restore and version, and the commands that its parts offer.
// Its name gives its data directory and its environment variables, as Main says.
func Run(name string, modes Modes, parts ...Part) {
	about := "A multiplayer game server: play in a browser, host over SSH. See also: " + fileName(name) + " serve --help"
	Main(name, about, new(struct{}), commands(modes, parts)...)
}

func commands(modes Modes, parts []Part) []kong.Option {
	p := &Program{Modes: modes, Builtin: modes(arenas.Builtin())}
	serve := &serveCommand{flags: NewFlags(withoutScriptSettings(p.Builtin)...), modes: modes, parts: parts}
	for _, part := range parts {
		part.Offer(p)
		serve.Plugins = append(serve.Plugins, part)
	}
	const doors = 2 // whose flags the help lists first
	serve.Plugins = slices.Insert(serve.Plugins, min(doors, len(parts)), any(&serve.flags))
	arena := arenacmd.For(gamesOf(p.Builtin), func(all []*arenas.Arena) []*arenas.Arena { return arenasOf(modes(all)) })

	var options []kong.Option
	add := func(name string, grammar any, help string, tags ...string) {
		if grammar != nil {
			options = append(options, kong.DynamicCommand(name, help, "", grammar, tags...))
		}
	}
	add("serve", serve, "Run the server. This is the default command.", `default:"withargs"`)
	add("play", p.Play, "Play or watch in this terminal.")
	add("host", p.Host, "Run a match on this machine, through a server's relay.")
	add("game", p.Game, "Make, try and check a game in JavaScript.")
	add("load", p.Load, "Play real clients against a server, and report how it kept up.")
	add("arena", &arena, "List, show and check arenas.")
	add("replay", &replayCommand{verifyCommand{program: p}}, "Check replays.")
	add("restore", &restoreCommand{}, "Make a data directory of a backup.")
	add("version", &versionCommand{}, "Print the version.")
	var first match.Mode // a program without modes is refused by serve
	if len(p.Builtin) > 0 {
		first = p.Builtin[0]
	}
	return append(options, kong.Vars{"default_mode": first.Name})
}

// A Program is what the parts know of the whole before the command line is parsed, and what they add to it.
type Program struct {
	Modes   Modes
	Builtin []match.Mode // the modes on the built-in arenas

	// The commands that a part may offer, each a pointer to a grammar for kong. Their tags can use ${default_mode}.
	Play, Host, Load, Game any
	// LoadScript, if a part sets it, makes a mode of a folder of JavaScript.
	LoadScript func(*folder.Folder) (match.Mode, error)
	// ReadLink lets the play command of the SSH door connect through the WebSocket door. A new room is to have the
	// settings. The secret by which that server knows the user is made from the seed.
	ReadLink func(text string, settings url.Values, seed []byte) (Link, error)
}

// SettingFlags returns a flag for each setting of the room that a command makes. taken names the command's other flags,
// which win over a mode's own setting of the same name. The flags in noEnvironment are not read from the environment.
func (p *Program) SettingFlags(taken, noEnvironment []string) lobby.SettingFlags {
	modes := withoutScriptSettings(p.Builtin)
	for i, mode := range modes {
		isTaken := func(own match.Setting) bool { return slices.Contains(taken, own.Name) }
		modes[i].Settings = slices.DeleteFunc(slices.Clone(mode.Settings), isTaken)
	}
	if !slices.ContainsFunc(modes, func(mode match.Mode) bool { return len(mode.Settings) > 0 }) {
		modes = nil // the help then names no modes
	}
	return lobby.NewSettingFlags(modes, nil, noEnvironment...)
}

// withoutScriptSettings returns a copy of modes for a command's flags. A game in JavaScript has no flags there, whether
// it is built in or not.
func withoutScriptSettings(modes []match.Mode) []match.Mode {
	modes = slices.Clone(modes)
	for i, mode := range modes {
		if mode.Folder != nil {
			modes[i].Settings = nil
		}
	}
	return modes
}

// A Link is where an address or a link leads that a player has given.
type Link struct {
	Code      string // empty if it names no room
	Watch     bool
	HostToken string
	Dial      pipe.Dialer
	Invite    func(code, told string) string
}

type serveCommand struct {
	kong.Plugins

	flags Flags
	modes Modes
	parts []Part
}

func (c *serveCommand) Run() error { return c.flags.Serve(c.modes, c.parts...) }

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

	GameDir string `placeholder:"DIR" help:"For a game in JavaScript: a folder that has the version that was played."`
	Data    string `placeholder:"DIR" help:"For a game in JavaScript: the data directory of the server that played it."`

	program *Program
}

// Run needs no folder of arenas, since a replay holds its own. It holds no script, which would then run unasked.
func (c verifyCommand) Run() error {
	scripts := lobby.Scripts{Load: c.program.LoadScript}
	if scripts.Load != nil {
		scripts.Dir = c.GameDir
	}
	if c.Data != "" {
		scripts.Store = store.GamesIn(c.Data)
	}
	inDir, _, err := scripts.ReadDir()
	if err != nil {
		return err
	}
	modes := slices.Concat(c.program.Builtin, inDir)
	library, err := games.New(games.Config{Scripts: scripts, Check: settings.Complete}, modes)
	if err != nil {
		return err
	}
	return replay.Verify(c.File, func(name, version string) (match.Mode, error) {
		mode, err := library.Find(name, version)
		if err != nil && version != "" {
			err = fmt.Errorf("%w. Name its folder with --game-dir, or a single server's data directory with --data", err)
		}
		return mode, err
	}, os.Stdout)
}

type versionCommand struct{}

func (versionCommand) Run(ctx *kong.Context) error {
	_, err := fmt.Printf("%s %s, protocol %d, %s/%s\n",
		ctx.Model.Name, Version(), protocol.Version, runtime.GOOS, runtime.GOARCH)
	return err
}
