// Package rejoin says whether and when a client that has lost its connection tries again.
package rejoin

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"sallyport/protocol"
)

// Transient reports whether another try may help. Only the server's own refusal says that it will not: any other error
// may come from the network, or from a proxy.
func Transient(err error) bool {
	refusal, refused := errors.AsType[*protocol.Refusal](err)
	return !refused || refusal.Reason.Transient()
}

// A Schedule gives the pauses before the tries. They double from First to Longest, so that a short outage goes
// unnoticed, and a server that restarts is not flooded.
type Schedule struct {
	First, Longest time.Duration
	// Spread takes up to half off each pause, so that clients which were dropped together do not come back together.
	Spread bool
	// Gentle, if set, is the pause once the outage has lasted for GentleAfter.
	Gentle, GentleAfter time.Duration
}

// Pause returns the pause after some failed tries, in an outage that has lasted for down.
func (s Schedule) Pause(tries int, down time.Duration) time.Duration {
	const maxDoublings = 16 // more could overflow
	pause := min(s.First<<min(tries, maxDoublings), s.Longest)
	if s.Gentle > 0 && down >= s.GentleAfter {
		pause = s.Gentle
	}
	if s.Spread {
		pause -= rand.N(pause / 2)
	}
	return pause
}

// Retry follows the failure err with pauses and tries, for as long as mayPass says that the last failure may pass, and
// ctx lasts. It returns nil once a try succeeds, and otherwise the last failure.
func (s Schedule) Retry(ctx context.Context, err error, mayPass func(error) bool, try func() error) error {
	began := time.Now()
	for tries := 0; err != nil && mayPass(err); tries++ {
		select {
		case <-ctx.Done():
			return err
		case <-time.After(s.Pause(tries, time.Since(began))):
		}
		err = try()
	}
	return err
}
