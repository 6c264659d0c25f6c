package match

import (
	"cmp"

	"sallyport/arenas"
	"sallyport/match/client"
	"sallyport/protocol"
)

// A Mode is a way to play, such as deathmatch.
type Mode struct {
	Name   string
	Game   string          // which game's payloads its clients must understand
	Arenas []*arenas.Arena // those it can be played on, in the order of rotation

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

	// New starts a game. goal is the score that the host asked to play to.
	New func(arena *arenas.Arena, goal int) Game
	// Rules is the version of the rules. Raise it with every change after which the same calls could give another
	// game, unless the change is only to what AppendSetup writes.
	Rules int
	// Replay is New for a match that was recorded: under rules, which may be older, and with the tables of setup.
	Replay func(arena *arenas.Arena, goal, rules int, setup []byte) (Game, error)
	// Bot, if the mode has bots, makes the mind of one. The same seed makes the same mind. scores stays current.
	Bot func(skill Skill, seed uint64, scores *protocol.Scores) client.Game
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
