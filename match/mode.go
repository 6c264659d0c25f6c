package match

import (
	"cmp"
	"errors"
	"fmt"

	"sallyport/arenas"
	"sallyport/match/client"
	"sallyport/protocol"
)

// A Mode is a way to play, such as deathmatch.
type Mode struct {
	Name   string
	Game   string          // which game's payloads its clients must understand
	Arenas []*arenas.Arena // those it can be played on, in the order of rotation; with none, a blank one

	// Objective says in a few words how to win. Without it, that is by being the first to the goal.
	Objective string
	// FixedGoal says that its game pays no heed to the goal that the host asks for.
	FixedGoal bool
	// Rounds says that whoever comes after the start only watches. So a bot does not make way for them until the next.
	Rounds bool

	// Teams names the sides, if there are any: at most protocol.MaxTeams. Its game must then be a TeamGame.
	Teams []string

	// CatchUp says that its game heeds Move.StandIn and Move.Earlier, so that a stall costs a player no command.
	// Otherwise a repeat counts as the player's own, and what piles up meanwhile is cut.
	CatchUp bool
	// Reserve is the longest gap between two commands that a client should cover by sending earlier, at the price of as
	// much lag. Zero means 4 ticks, which is enough for jitter. Commands are cut once 8 wait, or three
	// times a Reserve that is given.
	Reserve protocol.Tick

	// Settings are its own, which a host sets beside the usual ones. Make is given their values.
	Settings []Setting
	// ScoreName and DeathsName are what tables in a terminal call the two figures of a Score.
	ScoreName, DeathsName string
	// Legend says in a few words what its marks are, for the console's map.
	Legend string

	// Make starts a game, live or in a replay. With it, New and Replay are not used.
	Make func(Params) Game
	// New starts a game that needs no seed and no settings. goal is the score that the host asked to play to.
	New func(arena *arenas.Arena, goal int) Game
	// Rules is the version of the rules. Raise it with every change after which the same calls could give another
	// game, unless the change is only to what AppendSetup writes.
	Rules int
	// Replay is New for a match that was recorded: under rules, which may be older, and with the tables of setup. If
	// it is nil, New is used.
	Replay func(arena *arenas.Arena, goal, rules int, setup []byte) (Game, error)
	// Bot, if the mode has bots, makes the mind of one. The same seed makes the same mind. scores stays current.
	Bot func(skill Skill, seed uint64, scores *protocol.Scores) client.Game
}

// Params are all that a game starts from.
type Params struct {
	Arena    *arenas.Arena
	Goal     int    // the score that the host asked to play to, or 0 if the mode has a FixedGoal
	Seed     uint64 // for whatever is left to chance; each match has another, and its replay the same
	Settings Values
	Rules    int // Mode.Rules, or in a replay the version that it was played under
}

// NewGame starts a game of the mode.
func (m *Mode) NewGame(p Params) Game {
	if m.Make == nil {
		return m.New(p.Arena, p.Goal)
	}
	if p.Settings = m.ValuesFrom(p.Settings.parse().Get); m.FixedGoal {
		p.Goal = 0
	}
	return m.Make(p)
}

// Complete returns the mode with defaults for what it leaves out, or says what is wrong with it.
func (m *Mode) Complete() (Mode, error) {
	whole := *m
	whole.Game = cmp.Or(m.Game, m.Name)
	if len(m.Arenas) == 0 {
		whole.Arenas = []*arenas.Arena{arenas.Blank(whole.Game)}
	}
	switch {
	case m.Name == "":
		return whole, errors.New("a mode has no Name")
	case m.Make == nil && m.New == nil:
		return whole, fmt.Errorf("the mode %s has neither Make nor New, so it cannot start a game", m.Name)
	case len(m.Teams) > protocol.MaxTeams:
		return whole, fmt.Errorf("the mode %s has more than %d teams", m.Name, protocol.MaxTeams)
	case len(m.Settings) > 0 && m.Make == nil:
		return whole, fmt.Errorf("the mode %s has Settings, which only Make is given", m.Name)
	}
	for _, setting := range m.Settings {
		if err := checkSetting(&setting); err != nil {
			return whole, fmt.Errorf("the setting %q of the mode %s %w", setting.Name, m.Name, err)
		}
	}
	return whole, nil
}

const (
	defaultReserve = 4
	maxReserve     = queueSize / 3 // see pileUp
)

func (m *Mode) reserve() int { return int(min(cmp.Or(m.Reserve, defaultReserve), maxReserve)) }

// Arena returns the arena with the given name, or nil.
func (m *Mode) Arena(name string) *arenas.Arena {
	for _, arena := range m.Arenas {
		if arena.Name == name {
			return arena
		}
	}
	return nil
}

// pileUp is how many commands may wait before they are cut. A mode that asks for a reserve of its own minds lag less
// than a cut, and losses in a row make its clients send up to twice that reserve ahead.
func (m *Mode) pileUp() int {
	if m.Reserve > 0 {
		return 3 * m.reserve()
	}
	return 2 * defaultReserve
}
