package limits

import (
	"maps"
	"net/netip"
	"sync"
	"time"
)

// An entry is what a limit remembers of one address.
type entry interface {
	// spent reports whether forgetting it would change nothing.
	spent(now time.Time) bool
}

// A table holds an entry for each address that has one.
type table[E entry] struct {
	// Lifted, if set, reports whether an operator has lifted the limits for an address.
	Lifted func(netip.Prefix) bool

	mu      sync.Mutex
	byKey   map[netip.Prefix]E
	sweptAt time.Time
}

func (t *table[E]) lifted(key netip.Prefix) bool { return t.Lifted != nil && t.Lifted(key) }

// sweep readies the table for use, and once a minute forgets the entries that are spent. mu must be held.
func (t *table[E]) sweep(now time.Time) {
	if t.byKey == nil {
		t.byKey = map[netip.Prefix]E{}
	}
	if now.Sub(t.sweptAt) >= time.Minute {
		t.sweptAt = now
		maps.DeleteFunc(t.byKey, func(_ netip.Prefix, e E) bool { return e.spent(now) })
	}
}
