package lobby

import (
	"cmp"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/room"
	"sallyport/protocol"
)

// An Action is a verb and its argument.
type Action struct {
	Verb   Verb
	Arg    string
	For    time.Duration // of a ban; 0 for a day
	Reason string        `json:",omitempty"` // of a kick or a ban, which the person is told
}

// A rank is how much somebody may do to a room.
type rank uint8

const (
	rankNone  rank = iota
	rankHost       // runs the match
	rankOwner      // may do everything to the room
	rankOperator
)

// A call is an action that somebody asks of a room that runs here, under its lock.
type call struct {
	*Room
	Action
	rank   rank
	player string // who asks, if they are in the room
	actor  Actor  // otherwise; a player has only its Address
	// banned is set by a ban, which can reach other rooms only once this one's lock has been given up.
	banned *Banned
}

func (c *call) by() string { return cmp.Or(c.player, c.actor.name()) }

// done records the action's event.
func (c *call) done(details room.Event) {
	e := eventOf(details)
	e.Type, e.By, e.ByName = string(c.Verb), c.by(), c.actor.Label
	if c.Verb == Announce {
		e.Type, e.Everywhere = string(Say), true
	}
	c.record(e)
}

// act is where every action passes, whether it came from a key, a command or a Control.
func (c *call) act() *protocol.Refusal {
	entry := kindOf(c.Verb)
	switch {
	case entry.do == nil:
		return protocol.Refuse(protocol.ReasonForbidden, "A room cannot %.32q.", c.Verb)
	case c.rank < entry.needs:
		return c.forbidden(entry.needs)
	case c.overBudget():
		return limits.ErrTooFast
	}
	before := c.matchNumber()
	if refusal := entry.do(c); refusal != nil || c.closed {
		return refusal
	}
	if c.matchNumber() == before {
		c.spend(1)
	} else {
		c.spend(startCost)
		c.match.Recorder.StartedBy(address.Key(c.actor.Address), c.rank == rankOperator)
	}
	c.shell().Used()
	c.here.Publish()
	c.lobby.saver.Changed(c.code)
	return nil
}

func (r *Room) matchNumber() int {
	if r.match == nil {
		return 0
	}
	return r.match.Number()
}

// inMatch makes an action of something that only a match can do.
func inMatch(do func(*matchroom.Room, string, func(room.Event)) *protocol.Refusal) func(*call) *protocol.Refusal {
	return func(c *call) *protocol.Refusal {
		if c.match == nil {
			return protocol.Refuse(protocol.ReasonForbidden,
				"The game of room %s runs on its host's machine. This server only relays it, and cannot %s anything.",
				c.code, c.Verb)
		}
		return do(c.match, c.Arg, c.done)
	}
}

func (c *call) setLock() *protocol.Refusal {
	if locked := c.Verb == Lock; locked != c.isLocked {
		c.isLocked = locked
		c.done(room.Event{})
	}
	return nil
}

func (c *call) closeRoom() *protocol.Refusal {
	if !c.private() {
		return protocol.Refuse(protocol.ReasonForbidden, "The open match stays. To have none, start with --no-open-match.")
	}
	c.closeBy(Event{By: c.by(), ByName: c.actor.Label}, protocol.Refuse(protocol.ReasonClosed, "The room was closed."))
	return nil
}

// Do does action to the room, if by may. By the time it returns, Status shows the result and the store has it.
func (r *Room) Do(by Actor, action Action) error {
	c, refusal := call{Room: r, Action: action, actor: by}, room.ErrClosed
	r.locked(func() {
		c.rank, refusal = r.rankOf(by)
		if refusal == nil && r.here != nil {
			refusal = room.ErrFault // unless act returns
			refusal = c.act()
		}
	})
	if c.banned != nil {
		r.lobby.evict(*c.banned)
	}
	if refusal == nil && r.Status().Node == "" {
		r.lobby.saver.Save() // which may show that the room has gone to another node meanwhile
	}
	if node, elsewhere := r.successor().node(); refusal == nil && elsewhere {
		refusal = r.lobby.ask(node, request{Code: r.code, By: by, Do: &action}).Refusal
	}
	return asError(refusal)
}

var errNotOperator = protocol.Refuse(protocol.ReasonForbidden, "Only an operator can do that.")

func (r *Room) forbidden(needs rank) *protocol.Refusal {
	switch {
	case needs == rankOperator:
		return errNotOperator
	case !r.private():
		return protocol.Refuse(protocol.ReasonForbidden, "The open match has no host. Create a room of your own.")
	case needs == rankHost:
		return protocol.Refuse(protocol.ReasonForbidden, "Only the host of room %s can do that.", r.code)
	}
	return protocol.Refuse(protocol.ReasonForbidden, "Only the owner of room %s can do that.", r.code)
}

func (r *Room) rankOf(a Actor) (rank, *protocol.Refusal) {
	switch {
	case a.Operator:
		return rankOperator, nil
	case r.ownedBy(a):
		return rankOwner, nil
	case a.Token != "":
		return rankNone, r.wrongToken(a.Address)
	}
	return rankNone, nil
}

// demandOwner refuses an actor who is neither the room's owner nor an operator.
func (r *Room) demandOwner(a Actor) *protocol.Refusal {
	has, refusal := r.rankOf(a)
	if refusal == nil && has < rankOwner {
		return r.forbidden(rankOwner)
	}
	return refusal
}
