package lobby

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/room"
	"sallyport/match/view"
	"sallyport/protocol"
)

// MaxReason is how many bytes the reason of a kick or a ban may have. With the rest of its sentence it fits a Reject.
const MaxReason = 160

func checkReason(typed string) (string, *protocol.Refusal) {
	reason := room.OneLine(typed)
	if len(reason) > MaxReason {
		return "", protocol.Refuse(protocol.ReasonSettings, "A reason is at most %d bytes of text.", MaxReason)
	}
	return reason, nil
}

func (c *call) kick() *protocol.Refusal {
	who, unknown := c.here.Identify(c.Name)
	reason, tooLong := checkReason(c.Reason)
	if refusal := cmp.Or(unknown, tooLong); refusal != nil {
		return refusal
	}
	if !who.Present {
		return room.NobodyCalled(c.Name)
	}
	c.done(room.Event{Name: who.Name, Reason: reason})
	who.Expel(protocol.Refuse(protocol.ReasonKicked, "You were removed from the room.%s", bans.Because(reason)))
	return nil
}

// ban keeps the named person's address out of the room or, for BanEverywhere, off the server. The others who are in the
// room from that address stay, and their tokens go on working. All other tokens from there may be the same person's.
func (c *call) ban() *protocol.Refusal {
	who, unknown := c.here.Identify(c.Name)
	until, tooLong := bans.End(c.now, c.For)
	reason, unfit := checkReason(c.Reason)
	if raised := c.banToRaise(); raised != nil && !who.Present {
		who, unknown = room.Target{Name: raised.Name, Address: raised.Address, Expel: func(*protocol.Refusal) {}}, nil
		if reason = cmp.Or(reason, raised.Reason); c.For == 0 && raised.Until.After(until) {
			until = raised.Until
		}
	}
	if refusal := cmp.Or(unknown, tooLong, unfit); refusal != nil {
		return refusal
	}
	if !who.Present && !who.Address.IsValid() {
		return protocol.Refuse(protocol.ReasonSettings,
			"%s left long ago, and the server has forgotten their address.", who.Name)
	}
	ban := Banned{
		Name: who.Name, Address: who.Address, Room: c.code, By: c.by(), ByName: c.actor.Label, Until: until, Reason: reason,
	}
	list, limit := &c.bans, bans.MaxOfRoom
	if c.Verb == BanEverywhere {
		ban.Room, list, limit = "", &c.lobby.networks.Bans, bans.MaxOfServer
	}
	if refusal := list.Add(ban, c.now, limit); refusal != nil {
		return refusal
	}
	c.record(Event{
		Type: string(Ban), By: ban.By, ByName: ban.ByName, Name: ban.Name, Until: until, Everywhere: ban.Room == "",
		Reason: reason,
	})
	who.Expel(bans.Refusal(ban))
	c.here.Evict(ban.Address, ban.Name, bans.Refusal(ban))
	c.result.Ban, c.result.Sharing = new(banShownTo(ban, c.actor)), othersFrom(c.Status(), ban)
	if !who.Owner {
		return nil
	}
	c.Verb = Rekey // the host token would get them past the ban, and let them lift it
	refusal := c.rekey()
	c.result.NewToken = c.hostToken()
	return refusal
}

// othersFrom returns the names of those in a room who come from a banned network, but for whom the ban was meant.
func othersFrom(v *view.Room, ban Banned) (others []string) {
	for _, p := range v.People {
		if !p.Bot && ban.Address.Overlaps(address.Key(p.Address)) && !bans.IsFor(ban, p.Name) {
			others = append(others, p.Name)
		}
	}
	return others
}

// peopleFrom is othersFrom for the whole server.
func (l *Lobby) peopleFrom(ban Banned) (others []string) {
	for _, r := range *l.rooms.Load() {
		for _, name := range othersFrom(r.Status(), ban) {
			others = append(others, name+" in "+r.code)
		}
	}
	slices.Sort(others)
	return others
}

func banShownTo(ban Banned, reader Actor) Banned {
	if !reader.Operator {
		ban.Address = netip.Prefix{}
	}
	return ban
}

// banToRaise returns the room's latest ban on whom BanEverywhere names, by their name or address, or nil.
func (c *call) banToRaise() *Banned {
	network, _ := bans.ParseNetwork(c.Name)
	for _, ban := range slices.Backward(c.bans.InForce(c.now)) {
		if c.Verb == BanEverywhere && (bans.IsFor(ban, c.Name) || ban.Address == network) {
			return &ban
		}
	}
	return nil
}

func (c *call) unban() *protocol.Refusal {
	// By address only for operators: anybody else could use it to guess the one behind a name.
	lifted, refusal := c.bans.Lift(c.Name, c.rank == rankOperator, c.now)
	if refusal == nil {
		c.done(room.Event{Name: lifted.Name})
	}
	return refusal
}

// banOn returns the refusal of an address that is banned from the server or from the room, or nil.
func (r *Room) banOn(from netip.Addr) *protocol.Refusal {
	now := r.lobby.now.get()
	return cmp.Or(r.lobby.networks.Bans.Check(from, now), r.bans.Check(from, now))
}

// Bans returns the room's bans to its owner or an operator.
func (r *Room) Bans(by Actor) ([]Banned, error) {
	if refusal := r.demandOwner(by); refusal != nil {
		return nil, refusal
	}
	list := r.bans.InForce(r.lobby.now.get())
	for i := range list {
		list[i] = banShownTo(list[i], by)
	}
	return list, nil
}

// Bans returns the whole server's bans to an operator.
func (l *Lobby) Bans(by Actor) ([]Banned, error) {
	if !by.Operator {
		return nil, errNotOperator
	}
	return l.networks.Bans.InForce(l.now.get()), nil
}

// BanNetwork keeps an address or a CIDR off the server for length, or by default a day. As it is meant for nobody by
// name, all who are in a room from there are removed, but its owner.
func (l *Lobby) BanNetwork(by Actor, network string, length time.Duration, reason string) (Result, error) {
	if !by.Operator {
		return Result{}, errNotOperator
	}
	now := l.now.get()
	prefix, noNetwork := bans.ParseNetwork(network)
	until, tooLong := bans.End(now, length)
	reason, unfit := checkReason(reason)
	ban := Banned{Address: prefix, By: by.name(), ByName: by.Label, Until: until, Reason: reason}
	refusal := cmp.Or(noNetwork, tooLong, unfit)
	if refusal == nil {
		refusal = l.networks.Bans.Add(ban, now, bans.MaxOfServer)
	}
	if refusal != nil {
		return Result{}, refusal
	}
	l.recordBy(by, Event{Type: string(Ban), Address: prefix, Until: until, Everywhere: true, Reason: reason})
	result := Result{Ban: &ban, Sharing: l.peopleFrom(ban)}
	l.evict(ban)
	return result, l.saveNow()
}

// saveNow is for a change that is to outlast a restart, and belongs to no room.
func (l *Lobby) saveNow() error {
	if !l.saver.Save() {
		return peer.ErrStopping
	}
	return nil
}

func (l *Lobby) evict(ban Banned) {
	for _, r := range *l.rooms.Load() {
		r.ifHere(func(kind room.Kind) {
			kind.Evict(ban.Address, ban.Name, bans.Refusal(ban))
			l.saver.Changed(r.code) // it may have forgotten tokens, which makes no event
		})
	}
}

// Unban lifts the server's bans on an address or a CIDR, or those that were meant for a name.
func (l *Lobby) Unban(by Actor, who string) error {
	if !by.Operator {
		return errNotOperator
	}
	lifted, refusal := l.networks.Bans.Lift(who, true, l.now.get())
	if refusal != nil {
		return refusal
	}
	l.recordBy(by, Event{Type: string(Unban), Name: lifted.Name, Address: lifted.Address, Everywhere: true})
	return l.saveNow()
}
