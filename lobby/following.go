package lobby

import (
	"slices"

	"sallyport/lobby/address"
	"sallyport/protocol"
)

// StatusFor returns the room's status to somebody who may follow the room.
func (r *Room) StatusFor(by Actor) (*Status, error) {
	if refusal := r.hiddenFrom(by); refusal != nil {
		return nil, refusal
	}
	return r.Status(), nil
}

// Standings returns the totals of the room's matches, the best first, to somebody who may follow the room.
func (r *Room) Standings(by Actor) ([]protocol.Standing, error) {
	if refusal := r.hiddenFrom(by); refusal != nil {
		return nil, refusal
	}
	standings := r.Status().Standings
	if r.Status().Node != "" {
		r.locked(func() {
			if r.mirror != nil {
				standings = r.mirror.Standings()
			}
		})
	}
	return append([]protocol.Standing{}, standings...), nil
}

// hiddenFrom refuses somebody who could not come in and watch: a banned address, or a stranger to a locked room.
func (r *Room) hiddenFrom(by Actor) *protocol.Refusal {
	if by.Operator || r.ownedBy(by) || r.Status().Closed {
		return nil
	}
	if banned := r.banOn(by.Address); banned != nil {
		return banned
	}
	if !r.Status().Locked {
		return nil
	}
	from, isThere := address.Key(by.Address), false
	r.locked(func() {
		if r.mirror != nil {
			isThere = r.mirror.HasVisitorFrom(from)
		} else {
			isThere = slices.ContainsFunc(r.here.Visitors(), func(v Visitor) bool { return address.Key(v.Address) == from })
		}
	})
	if isThere {
		return nil
	}
	return errLocked
}
