package match

import "sallyport/protocol"

// Every client gets a snapshot on each even tick. A client that asks also gets one on each odd tick, while the room
// offers the fast rate.

const (
	// snapshotEvery is the number of ticks between snapshots at the normal rate.
	snapshotEvery = protocol.TickRate / protocol.NormalRate
	// fastNotice is how long the fast rate goes on once the clients have been told that it ends. They need that long to
	// lengthen their view's delay unnoticed.
	fastNotice protocol.Tick = 3 * protocol.TickRate / 2
	// A client that is sent a snapshot of over maxFastBytes keeps the normal rate for largeFor. Twice as many of those
	// could fill its link, or a relay's.
	maxFastBytes               = 512
	largeFor     protocol.Tick = 10 * protocol.TickRate
)

// OfferFast says whether there is time to spare for the fast rate.
func (m *Match) OfferFast(offered bool) {
	m.changed = m.changed || offered != m.fastOffered
	m.fastOffered = offered
	if offered {
		m.fastUntil = m.tick + fastNotice
	}
}

// AskFast says whether p's client wants the fast rate.
func (p *Member) AskFast(wanted bool) { p.wantsFast = wanted }

// rate returns how many snapshots a second p gets at a tick.
func (m *Match) rate(p *Member, tick protocol.Tick) int {
	if p.wantsFast && tick <= m.fastUntil && tick >= p.largeUntil && !m.isDelayed(p) {
		return protocol.FastRate
	}
	return protocol.NormalRate
}

func (m *Match) snapshotDue(p *Member, tick protocol.Tick) bool {
	return tick%snapshotEvery == 0 || m.rate(p, tick) == protocol.FastRate
}
