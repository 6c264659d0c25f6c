package client

import (
	"time"

	"sallyport/protocol"
)

const (
	// A snapshot this late shows a link that has lost a packet, or is full.
	unsteadyLate = 3 * protocol.MomentsPerTick
	// The fast rate is asked for again once the link has been steady for a while, which doubles each time.
	firstCalm, longestCalm = 10 * time.Second, 160 * time.Second
	// A link that has kept the fast rate for this long starts again from firstCalm.
	forgivenAfter = time.Minute
)

// steadiness says whether a link is fit for the fast rate. On a lossy link, twice the packets are twice the stalls.
type steadiness struct {
	steadyAt time.Duration
	calm     time.Duration
}

// observe takes how late a snapshot was, and reports whether the link counts as steady.
func (s *steadiness) observe(now time.Duration, late protocol.Moment) bool {
	if late >= unsteadyLate {
		if now >= s.steadyAt+forgivenAfter {
			s.calm = 0
		}
		if now >= s.steadyAt {
			s.calm = min(max(2*s.calm, firstCalm), longestCalm)
		}
		s.steadyAt = now + s.calm
	}
	return now >= s.steadyAt
}
