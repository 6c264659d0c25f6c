// Package room has the interfaces between a room's shell, which is in package lobby, and the kinds of room. Every
// method of these interfaces is called under the room's lock.
package room

import (
	"net/netip"
	"time"

	"sallyport/arenas"
	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/record"
	"sallyport/match"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

const (
	// MaxEmpty is how long a private room waits for somebody to use it.
	MaxEmpty = 24 * time.Hour
	// EmptyGrace is time to reload, or to find the network again. Only after that time may an empty room be closed to
	// make space for a new room.
	EmptyGrace = time.Minute
	// MaxIdle is how long a room may go unused before it counts as empty, whoever is connected to it.
	MaxIdle = time.Hour
)

// Why somebody is sent away, in any kind of room.
var (
	ErrClosed   = protocol.Refuse(protocol.ReasonClosed, "The room has closed.")
	ErrFault    = protocol.Refuse(protocol.ReasonClosed, "The room was closed by a fault in the server.")
	ErrReplaced = protocol.Refuse(protocol.ReasonReplaced, "You joined again from somewhere else.")
)

// A Shell is what any kind of room may ask of the room around it.
type Shell interface {
	// Now returns the time of the room's latest tick, on a clock that stands still while the server does not run.
	Now() time.Time
	// Describe adds what the shell knows to a view, such as the code, the invite and the lock.
	Describe(*view.Room)
	// SetStatus publishes a view, which must not be changed afterwards.
	SetStatus(*view.Room)
	// Record puts an event in the feed and the log. Unless the event comes from a game or a bot, the room is saved
	// soon.
	Record(Event)
	// Progressed has the room saved at the next checkpoint, for a change that has no event.
	Progressed()
	// Used says that somebody has come, or has played.
	Used()
	// CheckEntry returns why somebody without a token of the room may not come in, or nil.
	CheckEntry(bans.Visitor) *protocol.Refusal
	// Ended counts the end of a connection, and returns a word for its cause. why is nil if the client is gone.
	Ended(from netip.Addr, why *protocol.Refusal) string
	// Close closes the room.
	Close(why *protocol.Refusal)
}

// AnyKind is what goes on in a room, whether the room runs on this node or is a mirror.
type AnyKind interface {
	// Step plays one tick. It is not called while the room is Resting.
	Step()
	// Resting reports whether a Step would change nothing.
	Resting() bool
	// HasSeatToken reports whether token was given to somebody who is, or was, in the room.
	HasSeatToken(token []byte) bool
}

// A Kind is what goes on in a room that runs on this node.
type Kind interface {
	AnyKind
	// Quiet reports whether the next Step will neither read nor send anything.
	Quiet() bool
	// Occupied reports whether anybody is there who keeps the room from being empty.
	Occupied() bool
	// Age is called once a second, with how long the room has been empty.
	Age(empty time.Duration)
	// Publish tells the people, the Status and the consoles of whatever has changed.
	Publish()
	// Capture adds what must outlast the process.
	Capture(*record.Room)
	// Shut sends everybody away, for good.
	Shut(why *protocol.Refusal)

	// Identify finds whom a name stands for. People who have just left count, so that leaving is no escape from a ban.
	Identify(name string) (Target, *protocol.Refusal)
	// Evict sends away whom a ban names or, if it has no name, all from its network but the owner. Unless the ban is
	// personal, it also revokes the tokens of the absent people from that network, except the owner's.
	Evict(bans.Ban)
	// Disown takes ownership from everybody who had it through the old host token, except the person with an ID. An ID
	// of 0 spares nobody.
	Disown(except uint16)
}

// A Target is somebody whom a kick or a ban names.
type Target struct {
	Name    string
	Address netip.Prefix
	Key     string
	Present bool
	Owner   bool                        // has shown the host token
	Expel   func(why *protocol.Refusal) // also takes away what would let them past a lock or a ban
}

// NobodyCalled is the refusal of a name that stands for nobody.
func NobodyCalled(name string) *protocol.Refusal {
	const maxShownBytes = 64 // which leaves space in a Notice for a suggestion
	return protocol.Refuse(protocol.ReasonSettings, `Nobody in the room is called "%s".`,
		names.Cut(names.OneLine(name), 2*names.MaxLength, maxShownBytes))
}

// A Sketch is the match from above, at one tick, in terms that fit any game. It is never changed.
type Sketch struct {
	Ground *arenas.Arena
	Marks  []match.Mark
}
