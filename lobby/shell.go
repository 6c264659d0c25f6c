package lobby

import (
	"net/netip"
	"time"

	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/room"
	"sallyport/match/view"
	"sallyport/protocol"
)

var errLocked = protocol.Refuse(protocol.ReasonLocked, "The room is locked. Ask its owner to unlock it.")

// shell is a Room as its kind sees it. Each kind's package has a Shell interface that documents the methods that the
// kind uses.
type shell Room

func (r *Room) shell() *shell { return (*shell)(r) }

func (s *shell) room() *Room { return (*Room)(s) }

func (s *shell) Now() time.Time { return s.running }

func (s *shell) Date() time.Time { return s.now }

func (s *shell) Locked() bool { return s.isLocked }

func (s *shell) WithLock(f func()) { s.room().lockedUnwatched(f) }

func (s *shell) Used() { s.use.latest = s.running }

func (s *shell) Describe(v *view.Room) {
	v.Code, v.Invite, v.Locked = s.code, s.room().invite(), s.isLocked
	if !s.resting.Load() {
		v.BehindMs, v.SlowMs = s.lag.BehindMs(), int(s.pace.slowMs.Load())
	}
	if v.Node == "" && closesByItself(v) {
		v.EmptySince = s.use.emptyDate.Truncate(time.Second)
	}
	room.NumberAddressGroups(v)
	for _, list := range [][]view.Person{v.People, v.Left} {
		for i := range list {
			list[i].Allowed = !list[i].Bot && s.lobby.Allows(list[i].Address)
		}
	}
}

func (s *shell) SetStatus(v *view.Room) {
	s.room().replaceStatus(func(*view.Room) *view.Room { return v })
}

func (s *shell) ChooseMode(name string) *protocol.Refusal {
	refusal := s.lobby.checkMode(name)
	if refusal == nil {
		s.mode.Store(&name)
	}
	return refusal
}

func (s *shell) SetSketch(sketch *Sketch) { s.sketch.Store(sketch) }

func (s *shell) HasTimeToSpare() bool { return s.lobby.spare.Has() && s.pace.ownTicks.Load() == nil }

func (s *shell) Record(e room.Event) { s.room().record(Event(e)) }

func (s *shell) Progressed() { s.lobby.saver.Progressed(s.code) }

func (s *shell) Close(why *protocol.Refusal) { s.room().close(why) }

func (s *shell) Draining() *protocol.Refusal { return s.lobby.whileDraining() }

func (s *shell) CheckEntry(who bans.Visitor) *protocol.Refusal {
	switch banned := s.room().banOn(who); {
	case banned != nil:
		return banned
	case s.isLocked:
		return errLocked
	case !s.room().Status().Running():
		return s.Draining()
	}
	return nil
}

func (s *shell) Ended(from netip.Addr, why *protocol.Refusal) string {
	return s.lobby.noteEnd(from, why)
}

func (s *shell) Consoles() (all, owners int) {
	_, everywhere := s.consoles.count(s.now)
	return everywhere.All, everywhere.Owners
}

func (s *shell) OwnerAttends() bool {
	_, everywhere := s.consoles.count(s.now)
	return everywhere.Owners+everywhere.Attending > 0
}

func (s *shell) IsHostToken(token []byte) bool { return s.room().isHostToken(token) }

func (s *shell) WrongToken(from netip.Addr) *protocol.Refusal { return s.room().wrongToken(from) }

func (s *shell) Secrets() protocol.Owner {
	token := s.room().hostToken()
	secrets := protocol.Owner{HostToken: []byte(token), HostLink: []byte(hostLink(s.room().invite(), token))}
	if ssh := s.lobby.config.SSHCommand; ssh != "" {
		secrets.Claim = []byte(ssh + " claim " + token)
	}
	return secrets
}

func (s *shell) Act(by matchroom.Sender, control protocol.Action, argument string) ([]string, *protocol.Refusal) {
	action := findKind(func(k ActionKind) bool { return k.control == control }).Parse(argument)
	c := call{Room: s.room(), Action: action, player: by, actor: Actor{Address: by.Address}}
	if by.Owner {
		c.rank = rankOwner
	} else if by.Host {
		c.rank = rankHost
	}
	refusal := c.act()
	if refusal == nil && c.afterwards != nil {
		s.afterStep = append(s.afterStep, c.finishForPlayer)
	}
	return c.result.Warnings, refusal
}

// finishForPlayer does the part of a Control that involves other rooms, and tells its sender what has gone wrong there.
func (c *call) finishForPlayer() {
	c.result.Warnings = nil // they have been told
	refusal := c.afterwards()
	ifKind(c.Room, func(m *matchroom.Room) {
		if refusal != nil {
			m.Tell(c.player.ID, protocol.NoticeRefused, refusal.Text)
		}
		for _, warning := range c.result.Warnings {
			m.Tell(c.player.ID, protocol.NoticeServer, warning)
		}
	})
}

func (s *shell) NodeURL(id string) string {
	for _, node := range s.lobby.Nodes() {
		if node.ID == id {
			return node.URL
		}
	}
	return ""
}
