// Package limits bounds how often an address may do something, and counts what has been refused.
package limits

import (
	"net/netip"
	"time"

	"sallyport/lobby/address"
	"sallyport/protocol"
)

const (
	maxGuesses = 10
	// maxLiftedGuesses is for an office, where many mistype. A search for a code still takes days.
	maxLiftedGuesses = 100
	guessWindow      = time.Minute
	// maxGuessers bounds the addresses remembered. Past it, new addresses displace others at random.
	maxGuessers = 1 << 16
)

// ErrGuessing is what an address over the guess limit is told.
var ErrGuessing = protocol.Refuse(protocol.ReasonGuessing,
	"Too many wrong codes or tokens came from your address. Wait a minute, then try again.")

// Guesses counts wrong codes and tokens by address, so that nobody can search for rooms. The zero value is ready, and
// safe for concurrent use.
type Guesses struct{ table[guessCount] }

type guessCount struct {
	wrong int
	until time.Time
}

func (c guessCount) expired(now time.Time) bool { return !now.Before(c.until) }

func (g *Guesses) limit(from netip.Addr) int {
	if g.lifted(address.Key(from)) {
		return maxLiftedGuesses
	}
	return maxGuesses
}

// OverLimit reports whether an address must wait before it is told anything about a code or a token.
func (g *Guesses) OverLimit(from netip.Addr, now time.Time) bool {
	limit := g.limit(from)
	g.mu.Lock()
	defer g.mu.Unlock()
	count := g.byKey[address.Key(from)]
	return count.wrong > limit && !count.expired(now)
}

// Wrong counts a wrong guess. It returns refusal, or ErrGuessing if the address has had its share.
func (g *Guesses) Wrong(from netip.Addr, now time.Time, refusal *protocol.Refusal) *protocol.Refusal {
	limit := g.limit(from)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sweep(now)
	key := address.Key(from)
	count, known := g.byKey[key]
	for other := range g.byKey {
		if known || len(g.byKey) < maxGuessers {
			break
		}
		delete(g.byKey, other)
	}
	if count.expired(now) {
		count.wrong = 0
	}
	// The window opens with the first wrong guess, and the wait begins with the first guess over the limit. Guessing
	// during the wait does not prolong it.
	count.wrong++
	if count.wrong == 1 || count.wrong == limit+1 {
		count.until = now.Add(guessWindow)
	}
	g.byKey[key] = count
	if count.wrong > limit {
		return ErrGuessing
	}
	return refusal
}
