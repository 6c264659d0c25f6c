package relayroom

import (
	"math"
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/match/view"
	"sallyport/protocol"
)

// A trafficMeter has a room's traffic in all, and in the last full second.
type trafficMeter struct {
	total, perSecond, before view.Traffic
}

// read brings perSecond up to date. It is to be called once a second.
func (m *trafficMeter) read() {
	m.perSecond = view.Traffic{ToHost: m.total.ToHost - m.before.ToHost, FromHost: m.total.FromHost - m.before.FromHost}
	m.before = m.total
}

// Publish implements room.Kind.
func (r *Room) Publish() {
	v := &view.Room{Mode: view.RelayMode, Relay: &view.Relay{
		HostConnected: r.host != nil, Traffic: r.meter.total, PerSecond: r.meter.perSecond,
	}}
	if r.host == nil {
		v.SecondsLeft = int(math.Ceil((room.MaxEmpty - r.emptyFor).Seconds()))
	}
	for _, guest := range r.guests {
		v.People = append(v.People, guest.person())
		v.Relay.Peers = append(v.Relay.Peers,
			view.RelayPeer{Peer: guest.number, Watching: guest.watching, Traffic: guest.traffic})
	}
	for _, guest := range slices.Backward(r.departed) {
		room.AddLeft(v, guest.person())
	}
	r.shell.Describe(v)
	r.shell.SetStatus(v)
}

func (e *End) person() view.Person {
	p := protocol.Person{ID: uint16(e.number), Seat: protocol.NoSeat, Name: e.number.String(), Alias: e.number.String()}
	return view.Person{Person: p, Watching: e.watching, Address: e.address}
}
