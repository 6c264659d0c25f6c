package relayroom

import (
	"math"

	"sallyport/lobby/internal/room"
)

// A trafficMeter has a room's traffic in all, and in the last full second.
type trafficMeter struct {
	total, perSecond, before room.Traffic
}

// read brings perSecond up to date. It is to be called once a second.
func (m *trafficMeter) read() {
	m.perSecond = room.Traffic{ToHost: m.total.ToHost - m.before.ToHost, FromHost: m.total.FromHost - m.before.FromHost}
	m.before = m.total
}

// Publish implements room.Kind.
func (r *Room) Publish() {
	status := r.shell.NewStatus()
	status.Mode = room.RelayMode
	status.Relay = &room.RelayStatus{
		HostConnected: r.host != nil, Peers: []room.RelayPeer{}, Traffic: r.meter.total, PerSecond: r.meter.perSecond,
	}
	if r.host == nil {
		status.SecondsLeft = int(math.Ceil((room.MaxEmpty - r.emptyFor).Seconds()))
	}
	for _, guest := range r.guests {
		status.Relay.Peers = append(status.Relay.Peers, room.RelayPeer{
			Peer: guest.number, Watching: guest.watching, Traffic: guest.traffic,
		})
		if guest.watching {
			status.Spectators++
		}
	}
	r.shell.SetStatus(status)
}
