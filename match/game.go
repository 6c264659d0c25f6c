// Package match runs a room's matches, one after another: seats, command queues, the pause, the clock, results and the
// pacing of snapshots. It shares time, membership and delivery between games, and knows nothing about their space.
package match

import (
	"sallyport/arenas"
	"sallyport/protocol"
)

// A Game is the rules of one match. Package game has a smaller interface, which is enough for most. It is
// deterministic: its state follows from the calls that change it, so it uses no clock, float, map order or shared
// random source.
type Game interface {
	Commands

	// Join seats a player, who may bring a score from earlier in the match.
	Join(seat protocol.Seat, score Score)
	// Leave empties a seat, and returns its player for Return.
	Leave(seat protocol.Seat) (player any)
	// Return seats a player who left, as they were: pulling the plug must be no way out of a fight.
	Return(seat protocol.Seat, player any)

	// Begin ends the gathering as soon as there are enough players. A game that never gathers ignores it.
	Begin()
	// Gathering reports whether play has yet to begin. The clock waits meanwhile.
	Gathering() bool
	// Step plays one tick, with each seat's move.
	Step(moves *[protocol.MaxSeats]Move, out Outbox)

	// Goal returns the score that wins.
	Goal() int
	// SetGoal changes that score. A mode whose goal is fixed ignores it.
	SetGoal(goal int)
	// Score returns the standing of the player in seat.
	Score(seat protocol.Seat) Score
	// Winner returns who has won, or NoSeat while the game goes on.
	Winner() protocol.Seat
	// Abandoned reports whether the game is over with nobody left to win it.
	Abandoned() bool

	// AppendSetup appends what a client needs before its first snapshot.
	AppendSetup(dst []byte) []byte
	// Recap repeats, for a newcomer, the events whose effects last and are in no snapshot, such as a shot in flight.
	Recap(out Outbox)
	// AppendState appends the present as viewer may know it. A spectator is NoSeat.
	AppendState(dst []byte, viewer protocol.Seat) []byte

	// Ground returns the walls as seen from above. It is the same value for as long as they stay the same. Nil stands
	// for the arena.
	Ground() *arenas.Arena
	// AppendMarks appends what moves on the Ground.
	AppendMarks(dst []Mark) []Mark
}

// Commands is what a command queue must know about a game's commands.
type Commands interface {
	// Check returns why no honest client would send command, or nil.
	Check(command protocol.Command) error
	// Acts reports whether command, coming after before, shows that somebody is at the controls.
	Acts(before, command protocol.Command) bool
	// Repeat returns what goes on of command when the next is late: what is held, but no press.
	Repeat(command protocol.Command) protocol.Command
	// Merge returns later, with the presses of the dropped command before it.
	Merge(dropped, later protocol.Command) protocol.Command
}

// An Awaiter is a Game that sometimes cannot go on without a certain command. If its mode catches up, it is given the
// commands up to that one as soon as they have come, as Earlier moves, and then stand-ins for as many ticks.
type Awaiter interface {
	// Awaits reports whether the next Step needs a later command from seat than this one. It changes nothing.
	Awaits(seat protocol.Seat, command protocol.Command) bool
}

// MaxRewind is the furthest into the past that a player's view is honoured.
const MaxRewind protocol.Tick = 30

// MaxLate is how long after its tick a command is still played, in a mode that catches up: 400 ms, within which TCP
// repairs nearly every loss.
const MaxLate protocol.Tick = 24

// A Move is what one seat does in one tick.
type Move struct {
	Active  bool // false if no command is in force, and the player stands still
	Command protocol.Command
	Seen    Rewind

	// The rest is set only in a mode that catches up.

	// StandIn says that the player's command has not come. The move is a guess, and the real one may follow as an
	// Earlier. The player must be told the state after their last real command.
	StandIn bool
	// Earlier is a move to be played before this one, since it came too late for its own tick. It may have an Earlier too,
	// up to MaxLate in all. It is valid during the Step.
	Earlier *Move
}

// A Rewind says where in the past a player saw the others: Part/256 of the way from one snapshot to the next. Those two
// are given in ticks before the end of this one, at most MaxRewind. Blending the same two as the client did, a game
// gets to the bit what was on the screen. The zero value is the present.
type Rewind struct {
	From, To protocol.Tick
	Part     int32
}

// A Score is a player's standing. At the time limit the most points win.
type Score struct{ Points, Deaths int }

// An Outbox takes what happens during a tick.
type Outbox interface {
	// Event sends the clients a copy of event, which has at most protocol.MaxEvent bytes.
	Event(event []byte)
	// Kill tells the room's feed. A player who kills themself is both killer and victim.
	Kill(killer, victim protocol.Seat, weapon string)
	// Concede tells the room's feed of a goal. The scorer is NoSeat if there is none.
	Concede(scorer, victim protocol.Seat)
}
