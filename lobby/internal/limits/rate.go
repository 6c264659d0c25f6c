package limits

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"sallyport/protocol"
)

// maxRated bounds the addresses that a Rate remembers. Past it, a new address is refused until others have been
// forgotten.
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

func (b bucket) expired(now time.Time) bool { return b.TokensAt(now) >= float64(b.Burst()) }

// Allow reports whether the address with a key may act now, and if so counts the act.
func (r *Rate) Allow(key netip.Prefix, now time.Time) bool {
	b, known := r.bucket(key, now)
	return known && b.AllowN(now, 1) || r.lifted(key)
}

// Ready is Allow without the counting, for something whose cost shows only afterwards.
func (r *Rate) Ready(key netip.Prefix, now time.Time) bool {
	b, known := r.bucket(key, now)
	return known && b.TokensAt(now) >= 1 || r.lifted(key)
}

// Spend counts what has been done, as cost times. It can leave the address in debt, by at most one Burst.
func (r *Rate) Spend(key netip.Prefix, cost int, now time.Time) {
	if b, known := r.bucket(key, now); known && !r.lifted(key) {
		b.ReserveN(now, min(cost, r.Burst))
	}
}

func (r *Rate) bucket(key netip.Prefix, now time.Time) (b bucket, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sweep(now)
	if _, known := r.byKey[key]; !known && len(r.byKey) < maxRated {
		r.byKey[key] = bucket{rate.NewLimiter(rate.Every(r.Every), r.Burst)}
	}
	b, known = r.byKey[key]
	return b, known
}
