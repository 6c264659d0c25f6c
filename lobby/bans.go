package lobby

import (
	"cmp"
	"time"

	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/room"
	"sallyport/protocol"
)

const (
	maxRoomBans   = 64
	maxServerBans = 4096
)

// ban keeps the named person's address out of the room or, for BanEverywhere, off the server. The others who are in the
// room from that address stay, and their tokens go on working. All other tokens from there may be the same person's.
func (c *call) ban() *protocol.Refusal {
	who, unknown := c.here.Identify(c.Arg)
	until, tooLong := bans.End(c.now, c.For)
	if refusal := cmp.Or(unknown, tooLong); refusal != nil {
		return refusal
	}
	ban := Banned{Name: who.Name, Address: who.Address, Room: c.code, By: c.by(), Until: until}
	list, limit := &c.bans, maxRoomBans
	if c.Verb == BanEverywhere {
		ban.Room, list, limit = "", &c.lobby.bans, maxServerBans
	}
	if refusal := list.Add(ban, c.now, limit); refusal != nil {
		return refusal
	}
	c.record(Event{Type: string(Ban), By: ban.By, Name: ban.Name, Until: until, Everywhere: ban.Room == ""})
	who.Expel(bans.Refusal(ban))
	c.here.Evict(ban.Address, ban.Name, bans.Refusal(ban))
	if c.Verb == BanEverywhere {
		c.banned = &ban
	}
	if who.Owner { // the host token would get them past the ban, and let them lift it
		c.Verb = Rekey
		return c.rekey()
	}
	return nil
}

func (c *call) unban() *protocol.Refusal {
	// By address only for operators: anybody else could use it to guess the one behind a name.
	lifted, refusal := c.bans.Lift(c.Arg, c.rank == rankOperator, c.now)
	if refusal == nil {
		c.done(room.Event{Name: lifted.Name})
	}
	return refusal
}

// Bans returns the room's bans to its owner or an operator.
func (r *Room) Bans(by Actor) ([]Banned, error) {
	if refusal := r.demandOwner(by); refusal != nil {
		return nil, refusal
	}
	return r.bans.InForce(r.lobby.now.get(), by.Operator), nil
}

// Bans returns the whole server's bans to an operator.
func (l *Lobby) Bans(by Actor) ([]Banned, error) {
	if !by.Operator {
		return nil, errNotOperator
	}
	return l.bans.InForce(l.now.get(), true), nil
}

// Ban keeps an address off the server for length, or by default a day. As it is meant for nobody by name,
// all who are in a room from there are removed, but its owner.
func (l *Lobby) Ban(by Actor, address string, length time.Duration) (Banned, error) {
	if !by.Operator {
		return Banned{}, errNotOperator
	}
	now := l.now.get()
	key, noAddress := bans.ParseAddress(address)
	until, tooLong := bans.End(now, length)
	ban, refusal := Banned{Address: key, By: by.name(), Until: until}, cmp.Or(noAddress, tooLong)
	if refusal == nil {
		refusal = l.bans.Add(ban, now, maxServerBans)
	}
	if refusal != nil {
		return Banned{}, refusal
	}
	l.record(Event{Time: now, Type: string(Ban), By: ban.By, Address: key, Until: until, Everywhere: true})
	l.evict(ban)
	if !l.saver.Save() {
		return Banned{}, peer.ErrStopping
	}
	return ban, nil
}

func (l *Lobby) evict(ban Banned) {
	for _, r := range *l.rooms.Load() {
		r.ifHere(func(kind room.Kind) {
			kind.Evict(ban.Address, ban.Name, bans.Refusal(ban))
			l.saver.Changed(r.code) // it may have forgotten tokens, which makes no event
		})
	}
}

// Unban lifts the server's bans on an address, or those that were meant for a name.
func (l *Lobby) Unban(by Actor, who string) error {
	if !by.Operator {
		return errNotOperator
	}
	now := l.now.get()
	lifted, refusal := l.bans.Lift(who, true, now)
	if refusal != nil {
		return refusal
	}
	l.record(Event{
		Time: now, Type: string(Unban), By: by.name(), Name: lifted.Name, Address: lifted.Address, Everywhere: true,
	})
	if !l.saver.Save() {
		return peer.ErrStopping
	}
	return nil
}
