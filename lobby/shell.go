package lobby

import (
	"cmp"
	"net/netip"
	"time"

	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/room"
	"sallyport/protocol"
)

// shell is a Room as its kind sees it. Each kind's package says in an interface which of these methods it uses.
type shell Room

func (r *Room) shell() *shell { return (*shell)(r) }

func (s *shell) room() *Room { return (*Room)(s) }

func (s *shell) Now() time.Time { return s.running }

func (s *shell) WithLock(f func()) { s.room().locked(f) }

func (s *shell) Locked() bool { return s.isLocked }

func (s *shell) NewStatus() *Status {
	return &Status{Code: s.code, Invite: s.invite, Locked: s.isLocked, Players: []Player{}, BehindMs: s.lag.behindMs()}
}

func (s *shell) SetStatus(status *Status) {
	if !s.closed { // a kind may finish its step after closing the room
		s.status.Store(status)
	}
}

func (s *shell) SetSketch(sketch *Sketch) { s.sketch.Store(sketch) }

func (s *shell) Record(e room.Event) { s.room().record(eventOf(e)) }

func (s *shell) Progressed() { s.lobby.saver.Progressed(s.code) }

func (s *shell) Close(why *protocol.Refusal) { s.room().close(why) }

func (s *shell) Draining() *protocol.Refusal { return s.lobby.whileDraining() }

func (s *shell) Bars(from netip.Addr) *protocol.Refusal {
	banned := cmp.Or(s.lobby.networks.Bans.Check(from, s.now), s.bans.Check(from, s.now))
	switch {
	case banned != nil:
		return banned
	case s.isLocked:
		return protocol.Refuse(protocol.ReasonLocked, "The room is locked. Ask its owner to unlock it.")
	case !s.room().Status().Running():
		return s.Draining()
	}
	return nil
}

func (s *shell) Ended(from netip.Addr, why *protocol.Refusal) string {
	return s.lobby.noteEnd(from, why)
}

func (s *shell) Consoles() (all, owners int) {
	all, owners = s.consoles.All, s.consoles.Owners
	for _, count := range s.remoteConsoles {
		if s.now.Before(count.until) {
			all, owners = all+count.All, owners+count.Owners
		}
	}
	return all, owners
}

func (s *shell) IsHostToken(token []byte) bool { return s.room().isHostToken(token) }

func (s *shell) WrongToken(from netip.Addr) *protocol.Refusal { return s.room().wrongToken(from) }

func (s *shell) Secrets() protocol.Owner {
	token := s.room().hostToken()
	secrets := protocol.Owner{HostToken: []byte(token), HostLink: []byte(hostLink(s.invite, token))}
	if ssh := s.lobby.config.SSHCommand; ssh != "" {
		secrets.Claim = []byte(ssh + " claim " + token)
	}
	return secrets
}

func (s *shell) Act(by matchroom.Sender, control protocol.Action, argument string) *protocol.Refusal {
	c := call{Room: s.room(), Action: Action{Verb: verbOf(control), Arg: argument}, player: by.Name}
	c.actor.Address = by.Address
	if by.Owner {
		c.rank = rankOwner
	} else if by.Host {
		c.rank = rankHost
	}
	return c.act()
}

func (s *shell) NodeURL(id string) string {
	for _, node := range s.lobby.Nodes() {
		if node.ID == id {
			return node.URL
		}
	}
	return ""
}
