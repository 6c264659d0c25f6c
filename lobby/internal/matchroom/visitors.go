package matchroom

import (
	"net/netip"
	"slices"
	"strings"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/room"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

// Visitors implements room.Kind.
func (r *Room) Visitors() (all []room.Visitor) {
	for _, p := range r.people {
		if !p.Bot {
			all = append(all, room.Visitor{
				Name: p.Name, Alias: p.Alias, Watching: p.Seat() == protocol.NoSeat, Muted: p.muted, Line: r.placeInLine(p),
				Address: p.Address,
			})
		}
	}
	return all
}

// Departed implements room.Kind.
func (r *Room) Departed() (all []room.Visitor) {
	for _, d := range slices.Backward(r.departed) {
		if !r.longGone(d) {
			all = append(all, room.Visitor{Name: d.name, Watching: d.watched, Muted: d.muted, Address: d.address.Addr()})
		}
	}
	return all
}

// Identify implements room.Kind.
func (r *Room) Identify(name string) (room.Target, *protocol.Refusal) {
	refusal := room.NobodyCalled(name)
	switch p := r.named(name); {
	case p == nil:
	case p.Bot:
		refusal = protocol.Refuse(protocol.ReasonSettings, "%s is a bot. Set fewer bots instead.", p.Name)
	default:
		expel := func(why *protocol.Refusal) { r.expel(p, why) }
		return room.Target{Name: p.Name, Address: address.Key(p.Address), Present: true, Owner: p.owner, Expel: expel}, nil
	}
	for _, d := range slices.Backward(r.departed) {
		if names.Same(d.name, name) || strings.EqualFold(names.Alias(d.name, int(d.id)), strings.TrimSpace(name)) {
			expel := func(*protocol.Refusal) { r.forget(func(other departure) bool { return other.token == d.token }) }
			return room.Target{Name: d.name, Address: d.address, Owner: d.owner, Expel: expel}, nil
		}
	}
	return room.Target{}, refusal
}

// expel removes p and forgets p's tokens, which would otherwise get past a lock: the present one, and any that p had
// under the same name. Those of others at the address stay, since a household or an office shares one.
func (r *Room) expel(p *person, why *protocol.Refusal) {
	r.leave(p, why)
	r.forget(func(d departure) bool {
		mayBeFromThere := d.address == address.Key(p.Address) || !d.address.IsValid()
		return d.token == p.tokenHash || mayBeFromThere && names.Same(d.name, p.Name) && !d.owner
	})
}

// Evict implements room.Kind.
func (r *Room) Evict(from netip.Prefix, name string, why *protocol.Refusal) {
	for _, p := range slices.Clone(r.people) {
		meant := name == "" && !p.owner || name != "" && names.Same(p.Name, name)
		if meant && !p.Bot && from.Overlaps(address.Key(p.Address)) {
			r.expel(p, why)
		}
	}
	r.forget(func(d departure) bool { return from.Overlaps(d.address) && !d.owner })
}

// forget keeps nothing of some departures but what a ban needs to name them, and a mute, which a kick must not lift.
func (r *Room) forget(which func(departure) bool) {
	for i, d := range r.departed {
		if which(d) {
			r.departed[i] = departure{
				standing: standing{id: d.id, muted: d.muted}, lastPlace: lastPlace{seat: protocol.NoSeat},
				name: d.name, at: d.at, address: d.address, watched: true, scoreClaimed: true,
			}
		}
	}
}

// Disown implements room.Kind.
func (r *Room) Disown(except string) {
	for i := range r.departed {
		r.departed[i].owner = false
	}
	for _, p := range r.people {
		if p.owner {
			p.owner = p.Name == except
			r.sendOwner(p)
		}
	}
}
