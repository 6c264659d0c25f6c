package limits

import (
	"maps"
	"net/netip"
	"sync"
	"time"
)

// An entry is what a limit remembers of one address.
type entry interface {
	// expired reports whether forgetting the entry would change nothing.
	expired(now time.Time) bool
}

// A table holds a limit's entries by address.
type table[E entry] struct {
	// Lifted, if set, reports whether an operator has lifted the limits for an address.
	Lifted func(netip.Prefix) bool

	mu      sync.Mutex
	byKey   map[netip.Prefix]E
	sweptAt time.Time
}

func (t *table[E]) lifted(key netip.Prefix) bool { return t.Lifted != nil && t.Lifted(key) }

// sweep readies the table for use, and once a minute forgets the entries that are expired. mu must be held.
func (t *table[E]) sweep(now time.Time) {
	if t.byKey == nil {
		t.byKey = map[netip.Prefix]E{}
	}
	if now.Sub(t.sweptAt) >= time.Minute {
		t.sweptAt = now
		maps.DeleteFunc(t.byKey, func(_ netip.Prefix, e E) bool { return e.expired(now) })
	}
}
