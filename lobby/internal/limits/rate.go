package limits

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"sallyport/protocol"
)

// maxRated bounds the addresses that a Rate remembers. Past it, a new one is refused until others have been forgotten.
const maxRated = 1 << 14

// ErrTooFast is what somebody over a rate is told.
var ErrTooFast = protocol.Refuse(protocol.ReasonFlood, "That was too fast. Try again in a moment.")

// A Rate limits how often each address may do something that is costly. It is safe for concurrent use.
type Rate struct {
	Every time.Duration
	Burst int
	table[bucket]
}

type bucket struct{ *rate.Limiter }

func (b bucket) spent(now time.Time) bool { return b.TokensAt(now) >= float64(b.Burst()) }

// Allow reports whether the address with a key may do it now, and counts it if so.
func (r *Rate) Allow(key netip.Prefix, now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sweep(now)
	if _, known := r.byKey[key]; !known {
		if len(r.byKey) == maxRated {
			return false
		}
		r.byKey[key] = bucket{rate.NewLimiter(rate.Every(r.Every), r.Burst)}
	}
	return r.byKey[key].AllowN(now, 1)
}
