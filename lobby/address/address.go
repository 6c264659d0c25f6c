// Package address counts things by the address that they come from, for the lobby and for both doors.
package address

import (
	"net/netip"
	"slices"
)

// Key returns what counts as one address in every limit. For IPv6 that is the /64, since a subscriber gets a whole /64.
func Key(address netip.Addr) netip.Prefix {
	address = address.Unmap().WithZone("")
	return netip.PrefixFrom(address, min(address.BitLen(), 64)).Masked()
}

// A Set holds things, such as connections, each under the Key of its address. It keeps nothing for an address that has
// none. The zero value is empty. It is not safe for concurrent use.
type Set[T comparable] struct {
	byKey map[netip.Prefix][]T
	count int
}

// Add adds an item from an address.
func (s *Set[T]) Add(from netip.Addr, item T) {
	if s.byKey == nil {
		s.byKey = map[netip.Prefix][]T{}
	}
	key := Key(from)
	s.byKey[key] = append(s.byKey[key], item)
	s.count++
}

// Remove removes an item once, and does nothing if it is not there.
func (s *Set[T]) Remove(from netip.Addr, item T) {
	key := Key(from)
	i := slices.Index(s.byKey[key], item)
	if i < 0 {
		return
	}
	s.byKey[key] = slices.Delete(s.byKey[key], i, i+1)
	s.count--
	if len(s.byKey[key]) == 0 {
		delete(s.byKey, key)
	}
}

// From returns the items of an address, oldest first. They are valid until the set changes.
func (s *Set[T]) From(address netip.Addr) []T { return s.byKey[Key(address)] }

// Most returns the number of items from the address that has the most, leaving out exempt addresses.
func (s *Set[T]) Most(exempt func(netip.Addr) bool) (most int) {
	for key, items := range s.byKey {
		if len(items) > most && !exempt(key.Addr()) {
			most = len(items)
		}
	}
	return most
}

// Len returns the number of items from all addresses.
func (s *Set[T]) Len() int { return s.count }
