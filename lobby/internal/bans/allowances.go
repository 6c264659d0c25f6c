package bans

import (
	"net/netip"
	"time"

	"sallyport/protocol"
)

// MaxAllowances bounds a list that is searched for every connection.
const MaxAllowances = 256

// allowancePrefix sets the keys of stored allowances apart from the keys of bans, which begin with an address.
const allowancePrefix = "allow "

// An Allowance is a network to which the limits by address do not apply.
type Allowance struct {
	Address netip.Prefix `json:"address"`
	By      string       `json:"by"`
	ByName  string       `json:"by_name,omitempty"` // the comment of the SSH key in By
	Until   time.Time    `json:"until,omitzero"`    // zero if it does not end
}

func (a Allowance) key() string           { return allowancePrefix + a.Address.String() }
func (a Allowance) network() netip.Prefix { return a.Address }
func (a Allowance) end() time.Time        { return a.Until }

// Allowances are safe for concurrent use. The zero value is empty.
type Allowances struct{ list[Allowance] }

// Add adds an allowance, in place of any allowance for the same network.
func (l *Allowances) Add(a Allowance, now time.Time) *protocol.Refusal {
	added := l.add(a, now, MaxAllowances)
	if !added {
		return protocol.Refuse(protocol.ReasonSettings, "%d networks are allowed already. Disallow one first.", MaxAllowances)
	}
	return nil
}

// Remove ends the allowance for a network.
func (l *Allowances) Remove(network netip.Prefix, now time.Time) *protocol.Refusal {
	_, found := l.remove(now, func(a Allowance) bool { return a.Address == network })
	if !found {
		return protocol.Refuse(protocol.ReasonSettings, "%v is not on the list.%s", network, l.partOf(network, now))
	}
	return nil
}

// Cover reports whether the limits are lifted for a network.
func (l *Allowances) Cover(network netip.Prefix, now time.Time) bool {
	_, covered := l.covering(network, now)
	return covered
}
