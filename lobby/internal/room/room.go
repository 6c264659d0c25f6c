// Package room is what stands between a room's shell, which is the lobby's, and the kinds of room that go on in one.
// Every method here is called under the room's lock.
package room

import (
	"net/netip"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sallyport/arenas"
	"sallyport/lobby/internal/record"
	"sallyport/match"
	"sallyport/match/view"
	"sallyport/protocol"
)

const (
	// MaxEmpty is how long a private room waits for somebody to use it.
	MaxEmpty = 24 * time.Hour
	// EmptyGrace is time to reload, or to find the network again. Only after it does an empty room give way to a new one.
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
	// Record puts an event in the feed and the log. Unless it is a fight's or a bot's, the room is saved soon.
	Record(Event)
	// Progressed has the room saved at the next checkpoint, for a change that has no event.
	Progressed()
	// Used says that somebody has come, or has played.
	Used()
	// Bars returns what keeps out somebody at an address who holds none of the room's tokens, or nil.
	Bars(netip.Addr) *protocol.Refusal
	// Ended counts the end of a connection, and returns a word for its cause. why is nil if the client is gone.
	Ended(from netip.Addr, why *protocol.Refusal) string
	// Close closes the room.
	Close(why *protocol.Refusal)
}

// A Kind is what goes on in a room that runs on this node.
type Kind interface {
	// Step plays one tick. It is not called while the room is Resting.
	Step()
	// Resting reports whether a Step would change nothing.
	Resting() bool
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

	// Identify finds whom a name stands for. Those who have just left count, so that leaving is no escape from a ban.
	Identify(name string) (Target, *protocol.Refusal)
	// Evict sends away those from a network who have a name or, if that is empty, all but the owner. It forgets the
	// tokens of all from there who are absent, but the owner's.
	Evict(from netip.Prefix, name string, why *protocol.Refusal)
	// Disown takes what the last host token gave from everybody but the person with an ID, which may be 0.
	Disown(except uint16)
}

// A Target is somebody whom a kick or a ban names.
type Target struct {
	Name    string
	Address netip.Prefix
	Present bool
	Owner   bool                        // has shown the host token
	Expel   func(why *protocol.Refusal) // also takes away what would let them past a lock or a ban
}

// NobodyCalled is the refusal of a name that stands for nobody.
func NobodyCalled(name string) *protocol.Refusal {
	return protocol.Refuse(protocol.ReasonSettings, "Nobody in the room is called %.32q.", name)
}

// A Sketch is the match from above, at one tick, in terms that fit any game. It is never changed.
type Sketch struct {
	Ground *arenas.Arena
	Marks  []match.Mark
}

// An Event is what a kind of room knows of something that has happened. lobby.Event explains the fields.
type Event struct {
	Type, Name, Victim  string
	Bot, VictimBot      bool
	Key, Value, Text    string
	With, Arena, Reason string
	Line                *match.LineType
	Result              *Played
	From                netip.Addr // for the log alone
}

// OneLine makes a space of whatever could move a cursor, break a line or turn text around. The two joiners stay:
// Persian and the scripts of India spell with them, and emoji are made with one.
func OneLine(message string) string {
	return strings.Join(strings.FieldsFunc(message, func(c rune) bool {
		return !unicode.IsPrint(c) && !unicode.Is(unicode.Join_Control, c) || c == ' ' || c == utf8.RuneError
	}), " ")
}
