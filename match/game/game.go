// Package game makes a mode of a game of your own. The game needs the five methods of Game. Each other interface here
// is optional, and says what happens without it. docs/games.md is the tutorial.
//
// A game must be deterministic, since a replay plays it again: it uses no clock, goroutine, global variable or map
// order, and no random source but Params.Seed. Floats are best avoided too, as processors round them differently.
// Package gametest checks it.
package game

import (
	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// The names that a game needs from other packages.
type (
	// A Seat is a player's number, from 0 and below MaxSeats.
	Seat = protocol.Seat
	// A Command is the 8 bytes that a player sends for each tick.
	Command = protocol.Command
	// A Move is what one seat does in one tick. Its Command is zero if the seat is empty, or its link has stalled.
	Move = match.Move
	// Moves are by seat.
	Moves = [MaxSeats]Move
	// A Score is a player's Points, and a second figure, Deaths. Each must fit 16 bits.
	Score = match.Score
	// Params are all that a game starts from: its Seed, Settings, Arena and Goal.
	Params = match.Params
	// A Setting is one that a host can choose.
	Setting = match.Setting
)

// The same for constants.
const (
	MaxSeats = protocol.MaxSeats
	NoSeat   = protocol.NoSeat // a spectator, or nobody
	TickRate = protocol.TickRate
)

// A Game is the rules of one match. One goroutine at a time calls it.
type Game interface {
	// Join seats a player. They bring a score if they were in this match before.
	Join(seat Seat, score Score)
	// Leave empties a seat.
	Leave(seat Seat)
	// Step plays one tick, 60 times a second. A command can be any 8 bytes, unless the game is a Checker.
	Step(moves *Moves, out Outbox)
	// AppendState appends the present as a viewer may know it, in under 16 kB. A spectator is NoSeat. It changes nothing.
	AppendState(dst []byte, viewer Seat) []byte
	// Score returns the standing of a player who is seated.
	Score(seat Seat) Score
}

// An Outbox takes what happens during a tick.
type Outbox interface {
	// Event sends every client up to 255 bytes, for what no state shows, such as a sound.
	Event(event []byte)
	// Feed puts a line in the room's feed. It formats as fmt.Sprintf does, and a Seat becomes its player's name.
	Feed(format string, args ...any)
}

// The optional interfaces. A game may also be a match.Ranker, a match.Awaiter or, with Mode.Teams, a match.TeamGame.
type (
	// A Checker says why no honest client would send a command, which ends the connection. Without it, all will do.
	Checker interface{ Check(command Command) error }
	// A Presser has buttons that must count once for each press. Without it, a command that is late is repeated as it
	// was, and one that is dropped is lost.
	Presser interface {
		// Repeat returns what goes on of command when the next is late: what is held, but no press.
		Repeat(command Command) Command
		// Merge returns later, with the presses of the dropped command before it.
		Merge(dropped, later Command) Command
	}
	// A Judge says when the match is over before its time: winner is NoSeat for a draw. Without it, the first to lead
	// alone with the goal wins. At the time limit the most points win in any case.
	Judge interface {
		Result() (winner Seat, over bool)
	}
	// A Keeper lets a player who comes back go on as they were. Without it they Join afresh, with their score.
	Keeper interface {
		// Keep returns a copy of the player in a seat, who is about to Leave.
		Keep(seat Seat) (player any)
		// Return seats them again, perhaps elsewhere, in place of Join.
		Return(seat Seat, player any)
	}
	// A Gatherer waits for its players in its own way. Without it, a room's warm-up plays a game that does not count.
	Gatherer interface {
		// Begin ends the gathering as soon as there are enough players.
		Begin()
		// Gathering reports whether play has yet to begin. The clock waits meanwhile.
		Gathering() bool
	}
	// A Briefer tells each client what stays the same through the match, in under 16 kB, before its first state.
	Briefer interface{ AppendSetup(dst []byte) []byte }
	// A Recapper repeats, for a newcomer, the events whose effects last and are in no state.
	Recapper interface{ Recap(out Outbox) }
	// A Marker shows what moves on the console's map. Without it, that has only the walls.
	Marker interface {
		AppendMarks(dst []match.Mark) []match.Mark
	}
	// A Grounder has other walls on that map than its arena's. It returns the same value while they stay the same.
	Grounder interface{ Ground() *arenas.Arena }
)

// Mode returns the mode in which start makes each match's game. Its other fields, such as Settings and Arenas, are the
// caller's to fill in.
func Mode(name string, start func(Params) Game) match.Mode {
	return match.Mode{Name: name, Game: name, Make: func(p Params) match.Game { return adapt(start(p), p.Goal) }}
}
