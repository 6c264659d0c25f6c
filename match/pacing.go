package match

import (
	"slices"

	"sallyport/protocol"
)

const (
	// maxUnacknowledged is a second of snapshots at the fast rate; half as many are a second at the normal rate. Kernel
	// buffers would hide fifteen seconds, and a client that had stalled would sit through them all; this way it resumes
	// at the present.
	maxUnacknowledged = protocol.FastRate
	// viewAllowance is how much older than its link's delay a client's view may be: up to ten ticks of
	// interpolation, two between snapshots, and four for jitter.
	viewAllowance protocol.Tick = 16
	// leadMargin is the time between two snapshots, and a tick for the frame that shows the second.
	leadMargin = snapshotEvery + 1
	// delayWindow is how long the shortest delay is remembered: for between one and two windows.
	delayWindow protocol.Tick = protocol.TickRate
)

// pacing follows the snapshots sent to one connection and its acknowledgements. From them it knows when to hold back,
// and how long the connection's round trip is, whatever its client claims.
type pacing struct {
	unacknowledged [maxUnacknowledged]protocol.Tick
	count          int
	sent, acked    protocol.Tick
	recent         uint64 // bit i: a snapshot was sent i ticks before the last

	// delay is the least age of an acknowledgement, in this window and in the previous window. Only the least counts,
	// so that a client gains nothing by holding an acknowledgement back just before a shot.
	delay       [2]protocol.Tick
	windowStart protocol.Tick
}

// send reports whether a snapshot may be sent now, at a rate, and counts it if so.
func (p *pacing) send(now protocol.Tick, rate int) bool {
	if p.count >= rate {
		return false
	}
	p.unacknowledged[p.count], p.sent, p.recent = now, now, p.recent<<(now-p.sent)|1
	p.count++
	return true
}

// wasSent reports whether the client has been sent the snapshot of a recent tick.
func (p *pacing) wasSent(tick protocol.Tick) bool {
	return tick <= p.sent && p.recent>>(p.sent-tick)&1 != 0
}

// allowOne makes sure that the next snapshot is sent.
func (p *pacing) allowOne() { p.count = min(p.count, protocol.NormalRate-1) }

// roundTrip returns the least that the link has lately taken.
func (p *pacing) roundTrip() protocol.Tick { return min(p.delay[0], p.delay[1]) }

// acknowledge takes an Input's ack. An ack that names no snapshot in flight counts as a repeat of the last ack, which
// is older by now.
func (p *pacing) acknowledge(now protocol.Tick, ack uint16) {
	first := p.acked == 0
	if i := slices.IndexFunc(p.unacknowledged[:p.count], func(t protocol.Tick) bool { return uint16(t) == ack }); i >= 0 {
		p.acked = p.unacknowledged[i]
		p.count = copy(p.unacknowledged[:], p.unacknowledged[i+1:p.count])
	}
	switch age := now - p.acked; {
	case first || now-p.windowStart >= 2*delayWindow:
		p.delay, p.windowStart = [2]protocol.Tick{age, age}, now
	case now-p.windowStart >= delayWindow:
		p.delay, p.windowStart = [2]protocol.Tick{age, p.delay[0]}, now
	default:
		p.delay[0] = min(p.delay[0], age)
	}
}

// view returns the moment nearest to an Input's claim that the client can have had on its screen. due is when the Input
// should have come.
func (p *pacing) view(due protocol.Tick, in *protocol.Input) protocol.Moment {
	oldest := due.Moment() - (p.roundTrip() + viewAllowance).Moment()
	return min(max(in.View(p.acked), oldest, 0), p.sent.Moment())
}
