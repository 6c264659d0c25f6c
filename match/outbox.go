package match

import (
	"fmt"
	"slices"

	"sallyport/protocol"
)

// A LineType is a type of line that a game has for the room's feed.
type LineType struct {
	// Name is the line's type in tail. It must not be the type of one of the lobby's own events.
	Name string
	// Text words a line, when somebody reads it and on any goroutine. A player whom the line lacks is empty.
	Text func(player, victim, with string) string
}

func (t *LineType) incomplete() bool { return !choiceName().MatchString(t.Name) || t.Text == nil }

// A Line is what a game has put in the feed.
type Line struct {
	Type           *LineType // nil for a line from Outbox.Feed
	Text           string    // of a line without a Type
	Player, Victim *Member   // the first and the second player whom the line names, or nil
	With           string
}

// An Oversize is what a Match panics with if its game makes something that no client could take. A lobby closes the
// room, and logs it.
type Oversize struct {
	what       string
	size, most int
}

func (o Oversize) Error() string {
	return fmt.Sprintf("the game made %s of %d bytes, and the most is %d", o.what, o.size, o.most)
}

// checkSize panics if msg is too long for a client. The game's payload begins at offset, and ends the message.
func checkSize(what string, msg []byte, offset int) {
	if len(msg) > protocol.MaxServerMessage {
		panic(Oversize{what, len(msg) - offset, protocol.MaxServerMessage - offset})
	}
}

// outbox is the Outbox that a Match gives to its game.
type outbox Match

func (o *outbox) Event(event []byte) { o.add(o.recapFor, event) }

func (o *outbox) EventTo(seat protocol.Seat, event []byte) {
	if seat < protocol.MaxSeats && o.seats[seat] != nil && (o.recapFor == nil || o.recapFor == o.seats[seat]) {
		o.add(o.seats[seat], event)
	}
}

// add queues an event for a member or, with nil, for all. The events that wait have one receiver, and so keep their
// order.
func (o *outbox) add(to *Member, event []byte) {
	if len(event) > protocol.MaxEvent {
		panic(Oversize{"an event", len(event), protocol.MaxEvent})
	}
	if o.events.Full() || to != o.eventsFor {
		(*Match)(o).sendEvents()
	}
	o.eventsFor = to
	o.events.Add(o.tick, event)
}

func (o *outbox) Feed(format string, args ...any) {
	if o.warming {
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
	named = append(named, nil, nil)
	o.observer.Fed(Line{Text: fmt.Sprintf(format, args...), Player: named[0], Victim: named[1]})
}

func (o *outbox) Report(lineType *LineType, player, victim protocol.Seat, with string) {
	m := (*Match)(o)
	if !m.warming {
		m.observer.Fed(Line{Type: lineType, Player: m.Player(player), Victim: m.Player(victim), With: with})
	}
}
