// Package bans keeps a list of the addresses that may not come in, for a room or for the server.
package bans

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"sallyport/lobby/address"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

const (
	// defaultLength outlasts an evening. Addresses change hands, so no ban is for ever.
	defaultLength = 24 * time.Hour
	maxLength     = 365 * 24 * time.Hour
)

// A Ban is an address that may not come in.
type Ban struct {
	Name    string       `json:"name,omitempty"`   // of the player that it was meant for
	Address netip.Prefix `json:"address,omitzero"` // shown to operators only
	Room    string       `json:"room,omitempty"`   // empty if it is the whole server's
	By      string       `json:"by"`
	Until   time.Time    `json:"until"`
}

// Key returns what a ban is stored under. A list has one ban for each.
func Key(b Ban) string { return b.Address.String() + " " + b.Name }

// Refusal returns what somebody who comes from a banned address is told.
func Refusal(b Ban) *protocol.Refusal {
	from := "room"
	if b.Room == "" {
		from = "server"
	}
	return protocol.Refuse(protocol.ReasonBanned, "Your address is banned from this %s until %s.",
		from, b.Until.UTC().Format("2 Jan 2006 15:04 MST"))
}

// End returns when a ban of some length ends, which by default is a day.
func End(now time.Time, length time.Duration) (time.Time, *protocol.Refusal) {
	if length < 0 || length > maxLength {
		return now, protocol.Refuse(protocol.ReasonSettings, "A ban lasts for more than no time, and at most a year.")
	}
	return now.Add(cmp.Or(length, defaultLength)), nil
}

// ParseAddress reads an address as bans are listed, or as it is logged.
func ParseAddress(text string) (netip.Prefix, *protocol.Refusal) {
	text = strings.TrimSpace(text)
	if prefix, err := netip.ParsePrefix(text); err == nil && prefix.Masked() == address.Key(prefix.Addr()) {
		return prefix.Masked(), nil
	}
	one, err := netip.ParseAddr(text)
	if err != nil {
		return netip.Prefix{}, protocol.Refuse(protocol.ReasonSettings, "%.48q is not one IP address.", text)
	}
	return address.Key(one), nil
}

// A List is safe for concurrent use. The zero value is empty.
type List struct {
	mu         sync.Mutex
	list       []Ban
	changed    bool      // since the last TakeChange
	nextExpiry time.Time // when the first ban ends that was in force then; zero if there was none
}

// Add adds a ban, in place of any with the same Key, unless limit others are in force.
func (l *List) Add(ban Ban, now time.Time, limit int) *protocol.Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.list = slices.DeleteFunc(l.list, func(old Ban) bool {
		return !now.Before(old.Until) || old.Address == ban.Address && old.Name == ban.Name
	})
	if len(l.list) >= limit {
		return protocol.Refuse(protocol.ReasonSettings, "There are %d bans already. Lift one first.", limit)
	}
	l.list, l.changed = append(l.list, ban), true
	return nil
}

// Lift lifts the bans that were meant for a name or, if byAddress, that are on an address. It returns one of them.
func (l *List) Lift(who string, byAddress bool, now time.Time) (Ban, *protocol.Refusal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key, _ := ParseAddress(who) // a name matches no address
	matches := func(ban Ban) bool {
		named := ban.Name != "" && names.Same(ban.Name, who)
		return now.Before(ban.Until) && (named || byAddress && ban.Address == key)
	}
	i := slices.IndexFunc(l.list, matches)
	if i < 0 {
		return Ban{}, protocol.Refuse(protocol.ReasonSettings, "There is no ban on %.48q.", who)
	}
	lifted := l.list[i]
	l.list, l.changed = slices.DeleteFunc(l.list, matches), true
	return lifted, nil
}

// Drop removes the ban with a Key.
func (l *List) Drop(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.list, l.changed = slices.DeleteFunc(l.list, func(ban Ban) bool { return Key(ban) == key }), true
}

// Set replaces all the bans.
func (l *List) Set(list []Ban) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.list, l.changed = slices.Clone(list), true
}

// InForce returns the bans that have not ended.
func (l *List) InForce(now time.Time, withAddresses bool) []Ban {
	l.mu.Lock()
	defer l.mu.Unlock()
	list := []Ban{}
	for _, ban := range l.list {
		if !withAddresses {
			ban.Address = netip.Prefix{}
		}
		if now.Before(ban.Until) {
			list = append(list, ban)
		}
	}
	return list
}

// TakeChange reports whether a ban has been added, lifted or has ended since the last call.
func (l *List) TakeChange(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.changed && (l.nextExpiry.IsZero() || now.Before(l.nextExpiry)) {
		return false
	}
	l.changed, l.nextExpiry = false, time.Time{}
	for _, ban := range l.list {
		if now.Before(ban.Until) && (l.nextExpiry.IsZero() || ban.Until.Before(l.nextExpiry)) {
			l.nextExpiry = ban.Until
		}
	}
	return true
}

// Check returns the refusal of an address that is banned, or nil.
func (l *List) Check(from netip.Addr, now time.Time) *protocol.Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := address.Key(from)
	for _, ban := range l.list {
		if ban.Address == key && now.Before(ban.Until) {
			return Refusal(ban)
		}
	}
	return nil
}
