// Package relayroom is the kind of room whose game runs on its host's machine. It forwards bytes without reading them.
package relayroom

import (
	"math"
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/protocol"
	"sallyport/protocol/relay"
	"sallyport/protocol/wire"
)

// hostName is what the feed calls a relay room's host.
const hostName = "the host"

// guestWait is how long after the host's return a lock still spares the guests who went with the host.
const guestWait = time.Minute

// maxVisits is how many peer numbers an address may use in a room. It is plenty for a day on a bad link, and a small
// part of all the numbers.
const maxVisits = 4096

var (
	// errHostAway has a reason that makes clients try again by themselves.
	errHostAway   = protocol.Refuse(protocol.ReasonSilent, "The room's host has lost its connection, and may come back.")
	errHostClosed = protocol.Refuse(protocol.ReasonClosed, "The host has closed the room.")
	errDropped    = protocol.Refuse(protocol.ReasonKicked, "The host has ended your connection.")
	errRekeyed    = protocol.Refuse(protocol.ReasonForbidden, "The room has a new host token. Come back with that one.")
)

// A Shell is what a relay room may ask of the room around it.
type Shell interface {
	room.Shell
	// WithLock runs f under the room's lock, unless the room has closed. It alone is called without that lock.
	WithLock(f func())
}

// A Room implements room.Kind.
type Room struct {
	shell    Shell
	lastPeer relay.Peer           // no number is given twice
	visits   map[netip.Prefix]int // how many peer numbers each address has had

	host      *End   // nil while it is away, and then there are no guests
	guests    []*End // by number
	departed  []*End // the guests who left last, for a ban to name; newest last
	awaySince time.Time
	backlog   hostBacklog
	emptyFor  time.Duration
	meter     trafficMeter

	// The addresses of the guests who went with the host, whom a lock spares until a while after its return.
	expected   []netip.Prefix
	hostCameAt time.Time
}

// New returns a room whose host is away. It goes on from stored, unless stored is nil.
func New(shell Shell, stored *record.Relay) *Room {
	r := &Room{shell: shell, visits: map[netip.Prefix]int{}, awaySince: shell.Now()}
	if stored != nil {
		const unsaved = 256 // more numbers than can have been given out since the last save
		r.lastPeer, r.expected = relay.Peer(stored.LastPeer+min(unsaved, ^stored.LastPeer)), stored.Guests
	}
	r.Publish()
	return r
}

// Capture implements room.Kind.
func (r *Room) Capture(into *record.Room) {
	into.Relay = &record.Relay{LastPeer: uint16(r.lastPeer), Guests: slices.Clone(r.expected)}
	for _, guest := range r.guests {
		into.Relay.Guests = append(into.Relay.Guests, address.Key(guest.address))
	}
}

// Step implements room.Kind.
func (*Room) Step() {}

// Resting implements room.Kind. Messages do not wait for a tick.
func (*Room) Resting() bool { return true }

// Quiet implements room.Kind.
func (*Room) Quiet() bool { return true }

// Occupied implements room.Kind.
func (r *Room) Occupied() bool { return r.host != nil }

// Age implements room.Kind.
func (r *Room) Age(empty time.Duration) {
	now := r.shell.Now()
	r.departed = slices.DeleteFunc(r.departed, func(e *End) bool { return now.Sub(e.leftAt) >= record.VisitorAddressLife })
	guestsAreLate := r.host != nil && now.Sub(r.hostCameAt) >= guestWait
	hostIsLongGone := r.host == nil && now.Sub(r.awaySince) >= record.VisitorAddressLife
	if r.expected != nil && (guestsAreLate || hostIsLongGone) {
		r.expected = nil
		r.shell.Progressed()
	}
	r.emptyFor = empty
	r.meter.read()
	r.Publish()
}

// AddHost takes the first host, and tells it the room's code and token.
func (r *Room) AddHost(host *End, open relay.Room) {
	r.host, host.room, r.hostCameAt, r.emptyFor = host, r, r.shell.Now(), 0
	r.shell.Used()
	r.Publish()
	r.tellHost(relay.Frame{Kind: relay.Open, Body: open.Append(nil)})
}

// ReplaceHost takes a host back, even if its last connection has died without a word.
func (r *Room) ReplaceHost(host *End, open relay.Room) {
	if r.host != nil {
		r.loseHost(room.ErrReplaced)
	}
	r.shell.Record(room.Event{Type: "rejoin", Name: hostName, From: host.address})
	r.AddHost(host, open)
}

func (r *Room) loseHost(cause error) {
	r.shell.Record(room.Event{Type: "leave", Name: hostName, Reason: r.disconnect(r.host, cause)})
	r.host, r.awaySince = nil, r.shell.Now()
	for len(r.guests) > 0 {
		r.expected = append(r.expected[max(len(r.expected)-relay.MaxGuests+1, 0):], r.guests[0].share.address)
		r.drop(r.guests[0], errHostAway)
	}
	r.backlog = hostBacklog{}
	r.Publish()
}

// checkEntry returns why a guest may not come in now.
func (r *Room) checkEntry(guest *End) *protocol.Refusal {
	key := address.Key(guest.address)
	switch refusal := r.shell.CheckEntry(bans.Visitor{Address: guest.address, Key: guest.key}); {
	case refusal != nil && (refusal.Reason != protocol.ReasonLocked || !slices.Contains(r.expected, key)):
		return refusal
	case r.host == nil:
		return errHostAway
	case len(r.guests) == relay.MaxGuests:
		return protocol.Refuse(protocol.ReasonFull, "The room has %d guests already.", relay.MaxGuests)
	case r.lastPeer == math.MaxUint16:
		return protocol.Refuse(protocol.ReasonFull, "The room has used up its peer numbers. Its host must make a new one.")
	case r.visits[key] == maxVisits:
		return protocol.Refuse(protocol.ReasonFull, "Your address has joined this room %d times, the limit.", maxVisits)
	}
	r.backlog.forgetSent(r.host.line)
	if r.backlog.mustWait(key) {
		return errOverShare
	}
	return nil
}

// Join lets a guest in, or says why not.
func (r *Room) Join(guest *End) *protocol.Refusal {
	if refusal := r.checkEntry(guest); refusal != nil {
		return refusal
	}
	key := address.Key(guest.address)
	if i := slices.Index(r.expected, key); i >= 0 {
		r.expected = slices.Delete(r.expected, i, i+1)
	}
	guest.share = &share{address: key}
	r.visits[key]++
	r.lastPeer++
	guest.room, guest.number, r.guests = r, r.lastPeer, append(r.guests, guest)
	event := room.Event{Type: "join", Name: guest.number.String(), From: guest.address}
	if guest.watching {
		event.Type = "watch"
	}
	r.shell.Record(event)
	r.Publish()
	r.tellHost(relay.Frame{Kind: relay.Joined, Peer: guest.number, Body: wire.Writer(nil).Bool(guest.watching)})
	return nil
}

func (r *Room) drop(guest *End, cause error) {
	if guest.gone { // the guest was dropped with the host, when a send to the host failed
		return
	}
	r.guests = slices.DeleteFunc(r.guests, func(other *End) bool { return other == guest })
	r.shell.Record(room.Event{Type: "leave", Name: guest.number.String(), Reason: r.disconnect(guest, cause)})
	r.backlog.leave(guest.share)
	// The copy is without the buffers.
	past := &End{address: guest.address, key: guest.key, number: guest.number, gone: true, leftAt: r.shell.Now()}
	r.departed = append(r.departed[max(len(r.departed)-relay.MaxGuests+1, 0):], past)
	r.Publish()
	r.tellHost(relay.Frame{Kind: relay.Left, Peer: guest.number})
}

func (r *Room) tellHost(frame relay.Frame) {
	if r.host == nil {
		return
	}
	if refusal := r.host.line.Send(frame.Append(nil)); refusal != nil {
		r.loseHost(refusal)
	}
}

// Shut implements room.Kind.
func (r *Room) Shut(why *protocol.Refusal) {
	for _, guest := range r.guests {
		r.disconnect(guest, why)
	}
	if r.host != nil {
		r.disconnect(r.host, why)
	}
	r.host, r.guests = nil, nil
}
