package match

import (
	"slices"

	"sallyport/protocol"
)

const (
	// snapshotEvery is the number of ticks between snapshots.
	snapshotEvery = 2
	// maxUnacknowledged is a second of snapshots. Kernel buffers would hide fifteen, and a client that had stalled
	// would sit through them all; this way it resumes at the present.
	maxUnacknowledged = 30
	// viewAllowance is how much older than its link's delay a client's view may be: up to ten ticks of
	// interpolation, two between snapshots, and four for jitter.
	viewAllowance protocol.Tick = 16
	// delayWindow is how long the shortest delay is remembered: for between one and two windows.
	delayWindow protocol.Tick = protocol.TickRate
)

// pacing follows the snapshots sent to one connection and its acknowledgements. From them it knows when to hold back,
// and how long the connection's round trip is, whatever its client claims.
type pacing struct {
	unacknowledged [maxUnacknowledged]protocol.Tick
	count          int
	sent, acked    protocol.Tick

	// delay is the least age of an acknowledgement, in this window and in the previous window. Only the least counts,
	// so that a client gains nothing by holding an acknowledgement back just before a shot.
	delay       [2]protocol.Tick
	windowStart protocol.Tick
}

// send reports whether a snapshot may be sent now, and counts it if so.
func (p *pacing) send(now protocol.Tick) bool {
	if p.count == maxUnacknowledged {
		return false
	}
	p.unacknowledged[p.count], p.sent = now, now
	p.count++
	return true
}

// allowOne makes sure that the next snapshot is sent.
func (p *pacing) allowOne() { p.count = min(p.count, maxUnacknowledged-1) }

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
	oldest := due.Moment() - (min(p.delay[0], p.delay[1]) + viewAllowance).Moment()
	return min(max(in.View(p.acked), oldest, 0), p.sent.Moment())
}
