package match

import (
	"fmt"
	"slices"

	"sallyport/protocol"
)

// A Feeder is an Outbox that takes a game's own lines for the room's feed. A Match's is one.
type Feeder interface {
	// Feed formats a line as fmt.Sprintf does, with each protocol.Seat among the arguments replaced by its player's name.
	Feed(format string, args ...any)
}

// A Reader is an Observer that is told those lines.
type Reader interface {
	// Fed is given the players whom the line names, in order.
	Fed(line string, named []*Member)
}

// An Oversize is what a Match panics with if its game makes something that no client could take. A lobby closes the
// room, and logs it.
type Oversize struct {
	What       string
	Size, Most int
}

func (o Oversize) Error() string {
	return fmt.Sprintf("the game made %s of %d bytes, and the most is %d", o.What, o.Size, o.Most)
}

// checkSize is for a message that ends in a game's payload, which begins at an offset.
func checkSize(what string, msg []byte, offset int) {
	if len(msg) > protocol.MaxServerMessage {
		panic(Oversize{what, len(msg) - offset, protocol.MaxServerMessage - offset})
	}
}

// outbox is a Match as its game sees it.
type outbox Match

func (o *outbox) Event(event []byte) {
	if len(event) > protocol.MaxEvent {
		panic(Oversize{"an event", len(event), protocol.MaxEvent})
	}
	if o.events.Full() {
		(*Match)(o).sendEvents()
	}
	o.events.Add(o.tick, event)
}

func (o *outbox) Feed(format string, args ...any) {
	reader, reads := o.observer.(Reader)
	if !reads || o.warming {
		return
	}
	var named []*Member
	args = slices.Clone(args)
	for i, arg := range args {
		seat, isSeat := arg.(protocol.Seat)
		switch {
		case !isSeat:
		case seat >= protocol.MaxSeats || o.seats[seat] == nil:
			args[i] = "somebody"
		default:
			args[i], named = o.seats[seat].Name, append(named, o.seats[seat])
		}
	}
	reader.Fed(fmt.Sprintf(format, args...), named)
}

func (o *outbox) Concede(scorer, victim protocol.Seat) {
	if !o.warming {
		o.observer.Conceded((*Match)(o).Player(scorer), o.seats[victim])
	}
}

func (o *outbox) Kill(killer, victim protocol.Seat, weapon string) {
	if !o.warming {
		o.observer.Killed(o.seats[killer], o.seats[victim], weapon)
	}
}
