package lobby

import (
	"net/netip"
	"slices"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/room"
	"sallyport/protocol/names"
)

// maxListedDepartures is how many of those who have left are listed.
const maxListedDepartures = 8

// Visitors returns the people in the room, bots left out, to its owner or an operator.
func (r *Room) Visitors(by Actor) ([]Visitor, error) { return r.visitors(by, false) }

// RecentVisitors is Visitors, and after them the last few who have left, whom a ban can still name.
func (r *Room) RecentVisitors(by Actor) ([]Visitor, error) { return r.visitors(by, true) }

func (r *Room) visitors(by Actor, departed bool) ([]Visitor, error) {
	if refusal := r.demandOwner(by); refusal != nil {
		return nil, refusal
	}
	if node, elsewhere := r.node(); elsewhere {
		a := r.lobby.ask(node, request{Code: r.code, By: by, Visitors: true, Departed: departed})
		return a.Visitors, asError(a.Refusal)
	}
	var visitors, gone []Visitor
	r.ifHere(func(kind room.Kind) {
		if visitors = kind.Visitors(); departed {
			gone = kind.Departed()
		}
	})
	present := len(visitors)
	for _, v := range gone {
		if len(visitors) < present+maxListedDepartures &&
			!slices.ContainsFunc(visitors, func(listed Visitor) bool { return names.Same(listed.Name, v.Name) }) {
			v.Left = true
			visitors = append(visitors, v)
		}
	}
	for i := range visitors {
		for j, other := range visitors[:present] {
			if i != j && address.Key(other.Address) == address.Key(visitors[i].Address) {
				visitors[i].Neighbours = append(visitors[i].Neighbours, other.Name)
			}
		}
	}
	if !by.Operator {
		for i := range visitors {
			visitors[i].Address = netip.Addr{}
		}
	}
	return visitors, nil
}
