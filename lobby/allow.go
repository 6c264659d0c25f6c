package lobby

import (
	"net/netip"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/bans"
	"sallyport/protocol"
)

// Allow lifts the limits by address for an address or a CIDR, such as an office's: for length or, if that is 0, until
// Disallow. Bans still hold there.
func (l *Lobby) Allow(by Actor, network string, length time.Duration) (Allowance, error) {
	prefix, refusal := bans.ParseNetwork(network)
	now := l.now.get()
	a := Allowance{Address: prefix, By: by.name(), ByName: by.Label}
	if length > 0 {
		a.Until = now.Add(length)
	}
	switch {
	case !by.Operator:
		refusal = errNotOperator
	case length < 0:
		refusal = protocol.Refuse(protocol.ReasonSettings, "An allowance lasts for more than no time.")
	case refusal == nil:
		refusal = l.networks.Allowances.Add(a, now)
	}
	if refusal != nil {
		return Allowance{}, refusal
	}
	l.recordBy(by, Event{Type: "allow", Address: prefix, Until: a.Until})
	return a, l.saveNow()
}

// Disallow ends what Allow began. Those who are connected from there stay.
func (l *Lobby) Disallow(by Actor, network string) error {
	if !by.Operator {
		return errNotOperator
	}
	prefix, refusal := bans.ParseNetwork(network)
	if refusal == nil {
		refusal = l.networks.Allowances.Remove(prefix, l.now.get())
	}
	if refusal != nil {
		return refusal
	}
	l.recordBy(by, Event{Type: "disallow", Address: prefix})
	return l.saveNow()
}

// Allowances returns the networks whose limits are lifted, to an operator.
func (l *Lobby) Allowances(by Actor) ([]Allowance, error) {
	if !by.Operator {
		return nil, errNotOperator
	}
	return l.networks.Allowances.InForce(l.now.get()), nil
}

// Allows reports whether the limits by address are lifted for an address. A door asks before it applies its own.
func (l *Lobby) Allows(from netip.Addr) bool { return l.allowsKey(address.Key(from)) }

func (l *Lobby) allowsKey(key netip.Prefix) bool {
	return l.networks.Allowances.Cover(key, l.now.get())
}
