package relayroom

import (
	"math"
	"time"

	"sallyport/lobby/internal/room"
	"sallyport/protocol/relay"
)

// A trafficMeter has a room's traffic in all, and in the last full second.
type trafficMeter struct {
	total, perSecond, before room.Traffic
	readAt                   time.Time
}

// read brings perSecond up to date, and reports whether it was time to.
func (m *trafficMeter) read(now time.Time) bool {
	if now.Sub(m.readAt) < time.Second {
		return false
	}
	m.perSecond = room.Traffic{ToHost: m.total.ToHost - m.before.ToHost, FromHost: m.total.FromHost - m.before.FromHost}
	m.before, m.readAt = m.total, now
	return true
}

// Publish implements room.Kind.
func (r *Room) Publish() {
	status := r.shell.NewStatus()
	status.Mode = room.RelayMode
	status.Relay = &room.RelayStatus{
		HostConnected: r.host != nil, Peers: []room.RelayPeer{}, Traffic: r.meter.total, PerSecond: r.meter.perSecond,
	}
	if r.host == nil {
		status.SecondsLeft = int(math.Ceil((relay.HostWait - r.shell.Now().Sub(r.awaySince)).Seconds()))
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
