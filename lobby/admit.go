package lobby

import (
	"net/netip"
	"slices"

	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/mirror"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/pending"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/secrets"
	"sallyport/protocol"
)

// An Arrival is what a client asked for by the way it came in.
type Arrival struct {
	Code    string    // as typed; OpenCode for the open match
	Watch   bool      // without a seat
	Create  *Settings // a new room, in place of Code
	Placed  bool      // another node has sent it here to Create
	Replay  string    // the ID of a past match to watch, in place of Code
	Address netip.Addr
}

// Admit takes a peer over, from its Hello to its Close. With a Directory it can block, for as long as that takes to
// answer.
func (l *Lobby) Admit(p Peer, arrival Arrival) {
	c := pending.Conn{Conn: peer.Conn{Peer: p, Address: arrival.Address}, Since: l.now.getRunning()}
	c.Refuse = func(cause error) { l.refuse(c.Conn, arrival.Code, cause) }
	c.Greet = func(hello protocol.Hello) *protocol.Refusal { return l.greet(c.Conn, arrival, hello) }
	refusal := l.look(arrival.Code, arrival.Address)
	if refusal == nil {
		c.OverGuessLimit, refusal = l.checkCodeEarly(arrival)
	}
	if refusal == nil {
		refusal = l.pending.Add(c)
	}
	if refusal != nil {
		c.Refuse(refusal)
	}
}

// checkCodeEarly judges a code ahead of the Hello, where there are relay rooms. Their guests send none, so a wrong code
// would otherwise be neither told nor counted.
func (l *Lobby) checkCodeEarly(a Arrival) (overGuessLimit bool, refusal *protocol.Refusal) {
	if !l.config.Relay || a.Create != nil || a.Replay != "" || secrets.NormalizeCode(a.Code) == OpenCode {
		return false, nil
	}
	// An address over the guess limit is delayed even for a right code, so that timing does not reveal which codes exist.
	if l.overGuessLimit(a.Address) {
		return true, nil
	}
	_, refusal = l.find(a.Code, a.Address, nobodyBelongs)
	return false, refusal
}

// greet shows a client that has said Hello to its room.
func (l *Lobby) greet(c peer.Conn, arrival Arrival, hello protocol.Hello) *protocol.Refusal {
	switch {
	case arrival.Replay != "" && l.overGuessLimit(c.Address):
		return limits.ErrGuessing
	case arrival.Replay != "":
		return l.viewers.Add(c, string(hello.Name), arrival.Replay)
	case arrival.Create != nil:
		return l.greetMaker(c, arrival, hello)
	}
	r, refusal := l.find(arrival.Code, c.Address, func(r *Room) bool { return r.knows(hello.Token) })
	if refusal != nil {
		return refusal
	}
	return r.admit(c, arrival, hello)
}

func (l *Lobby) greetMaker(c peer.Conn, arrival Arrival, hello protocol.Hello) *protocol.Refusal {
	create := func() *protocol.Refusal {
		r, refusal := l.create(Actor{Address: c.Address}, *arrival.Create, matchroom.EmptyWait)
		if refusal != nil {
			return refusal
		}
		hello.Token = r.ownership.Load().token[:]
		return r.admit(c, arrival, hello)
	}
	if l.config.Directory == nil {
		return create()
	}
	if !arrival.Placed {
		if node, elsewhere := l.betterPlace(); elsewhere {
			return mirror.MovedTo(node.URL)
		}
	}
	hello.Name = slices.Clone(hello.Name)
	l.making.Go(func() { // the clock cannot wait for a code
		if refusal := create(); refusal != nil {
			l.refuse(c, "", refusal)
		}
	})
	return nil
}

// knows reports whether token is one of this room's.
func (r *Room) knows(token []byte) (known bool) {
	r.locked(func() {
		known = r.isHostToken(token) ||
			r.match != nil && r.match.HasSeatToken(token) || r.mirror != nil && r.mirror.HasSeatToken(token)
	})
	return known
}

func (r *Room) admit(c peer.Conn, arrival Arrival, hello protocol.Hello) *protocol.Refusal {
	refusal := room.ErrClosed
	r.locked(func() {
		switch {
		case r.match != nil:
			refusal = r.match.Admit(c, hello, arrival.Watch, arrival.Create != nil)
		case r.mirror != nil:
			refusal = r.mirror.Directions(false)
		default:
			refusal = protocol.Refuse(protocol.ReasonForbidden, "A player hosts this room. Join it by its link: %s", r.invite)
		}
	})
	return refusal
}
