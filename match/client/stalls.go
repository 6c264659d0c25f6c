package client

import "time"

const (
	// A link has stalled when, for this long, no snapshot has come or none has had a new command applied.
	stallAfter = 100 * time.Millisecond
	// A link is bad while it has stalled badStalls times within badWindow, or is in a stall of longStall. A single
	// short stall does not count, since every Wi-Fi has such stalls.
	badStalls = 3
	badWindow = 10 * time.Second
	longStall = 500 * time.Millisecond
)

// stalls watches a link for the sign that tells the player that it is bad.
type stalls struct {
	movedAt time.Duration // when a snapshot last showed progress
	applied uint32
	counted bool                     // the present stall has been counted
	forget  [badStalls]time.Duration // when each of the latest stalls stops counting, oldest first
	now     time.Duration            // of the last frame
}

// observe takes a snapshot. waiting says whether there are commands that it could have applied.
func (s *stalls) observe(now time.Duration, applied uint32, waiting bool) {
	if applied != s.applied || applied == 0 || !waiting {
		s.movedAt, s.counted = now, false
	}
	s.applied = applied
}

// advance looks at the link once a frame. A long gap between two frames is caused by the player's machine, and does not
// count.
func (s *stalls) advance(now time.Duration) {
	if now-s.now >= stallAfter {
		s.movedAt = now
	}
	s.now = now
	if now-s.movedAt >= stallAfter && !s.counted {
		copy(s.forget[:], s.forget[1:])
		s.forget[badStalls-1], s.counted = now+badWindow, true
	}
}

func (s *stalls) bad() bool { return s.now-s.movedAt >= longStall || s.now < s.forget[0] }
