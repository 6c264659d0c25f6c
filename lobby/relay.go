package lobby

import (
	"net/netip"

	"sallyport/lobby/internal/mirror"
	"sallyport/lobby/internal/relayroom"
	"sallyport/lobby/internal/secrets"
	"sallyport/protocol"
	"sallyport/protocol/relay"
)

var errNoRelay = protocol.Refuse(protocol.ReasonForbidden,
	"This server relays no games. Its operator can allow that with --relay.")

// HostRelay makes line the host of a new relay room or, with a token, of the one that has that host token. If it is
// refused, the line is closed and the RelayEnd is nil.
func (l *Lobby) HostRelay(line Line, address netip.Addr, token string) RelayEnd {
	host, refusal := relayroom.NewEnd(line, address, false), errNoRelay
	if l.config.Relay && token == "" {
		refusal = l.seatHost(host, Actor{Address: address})
	} else if l.config.Relay {
		refusal = l.reseatHost(host, address, token)
	}
	if refusal != nil {
		return l.refuseLine(line, Arrival{Address: address}, refusal)
	}
	return host
}

func (l *Lobby) seatHost(host *relayroom.End, by Actor) *protocol.Refusal {
	if refusal := l.mayCreate(by, Settings{}); refusal != nil {
		return refusal
	}
	_, refusal := l.makeRoom(by, func(r *Room) *protocol.Refusal {
		return r.setKind(func() {
			r.startRelay(nil)
			r.relay.Seat(host, relay.Room{Code: r.code, Token: r.hostToken()})
		})
	})
	return refusal
}

// reseatHost lets a host past locks, bans and the wait after wrong guesses, as any owner is.
func (l *Lobby) reseatHost(host *relayroom.End, from netip.Addr, token string) *protocol.Refusal {
	r, parsed, seated := l.roomOf(token), secrets.ParseToken(token), false
	if r != nil {
		r.locked(func() {
			seated = r.relay != nil && r.isHostToken(parsed) // it may have been replaced meanwhile
			if seated {
				r.relay.Reseat(host, relay.Room{Code: r.code, Token: secrets.FormatToken(protocol.Token(parsed))})
			}
		})
	}
	switch {
	case seated:
		return nil
	case r != nil && r.Status().Node != "":
		return mirror.ErrMoving
	}
	return l.wrongGuess(from, errNoSuchToken)
}

// Relays reports whether an arrival is for JoinRelay, and not for Admit.
func (l *Lobby) Relays(arrival Arrival) bool {
	r := l.room(arrival.Code)
	return r != nil && r.Status().Relay != nil && !l.overGuessLimit(arrival.Address)
}

// JoinRelay makes line a guest of a relay room. If it is refused, the line is closed and the RelayEnd is nil.
func (l *Lobby) JoinRelay(line Line, arrival Arrival) RelayEnd {
	guest := relayroom.NewEnd(line, arrival.Address, arrival.Watch)
	var r *Room
	refusal := l.look(arrival.Code, arrival.Address)
	if refusal == nil {
		r, refusal = l.find(arrival.Code, arrival.Address, nobodyBelongs)
	}
	if refusal == nil {
		refusal = mirror.ErrMoving
		r.locked(func() {
			if r.relay != nil {
				refusal = r.relay.Join(guest)
			} else if r.Status().Relay == nil {
				refusal = protocol.Refuse(protocol.ReasonForbidden, "Room %s is not relayed: this server runs its game.", r.code)
			}
		})
	}
	if refusal != nil {
		return l.refuseLine(line, arrival, refusal)
	}
	return guest
}

func (l *Lobby) refuseLine(line Line, arrival Arrival, why *protocol.Refusal) RelayEnd {
	line.Close(why)
	l.noteRefusal(arrival.Address, arrival.Code, why)
	return nil
}

// RelayedAt returns the URL of the node that has the relay room with a code or a host token, if that is another.
func (l *Lobby) RelayedAt(code, token string, address netip.Addr) (url string) {
	r := l.roomOf(token)
	if token == "" && l.look(code, address) == nil && !l.overGuessLimit(address) {
		r = l.room(code)
	}
	if r != nil {
		r.locked(func() {
			if r.mirror != nil {
				url = r.mirror.RelayURL()
			}
		})
	}
	return url
}
