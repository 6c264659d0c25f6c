package lobby

import (
	"cmp"
	"errors"
	"maps"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/secrets"
	"sallyport/lobby/internal/settings"
	"sallyport/match/view"
	"sallyport/protocol"
)

var errHostsOnly = protocol.Refuse(protocol.ReasonForbidden,
	"On this server, rooms are made over SSH by the hosts that it lists.")

// Created is a new room, with the secrets that only its maker is told.
type Created struct {
	*view.Room
	HostToken, HostLink string
}

func created(v *view.Room, token string) *Created {
	return &Created{redact(v, rankNone), token, hostLink(v.Invite, token)}
}

// Create makes a private room that by owns.
func (l *Lobby) Create(by Actor, asked Settings) (*Created, error) {
	if node, elsewhere := l.betterPlace(); elsewhere {
		a := l.ask(node.ID, request{By: by, Create: true, Settings: asked})
		if a.Refusal != nil {
			return nil, a.Refusal
		}
		a.Report.Status.Node = node.URL
		return created(a.Report.Status, a.Token), nil
	}
	r, refusal := l.createByCommand(by, asked)
	if refusal != nil {
		return nil, refusal
	}
	return created(r.Status(), r.hostToken()), nil
}

func (l *Lobby) createByCommand(by Actor, asked Settings) (*Room, *protocol.Refusal) {
	r, refusal := l.create(by, asked)
	if refusal == nil {
		l.saver.Save()
	} else if l.remedyOf(refusal) != "" { // a mistyped setting turns nobody away
		l.noteRefusal(by.Address, "", refusal)
	}
	return r, refusal
}

// Check returns what Create would say against the settings themselves.
func (l *Lobby) Check(asked Settings) error {
	_, refusal := settings.Resolve(asked, l.Modes())
	return asError(refusal)
}

// Warnings returns a sentence for each of the settings that is given, and that their mode ignores.
func (l *Lobby) Warnings(given Settings) []string {
	mode, refusal := settings.ChooseMode(given, l.Modes())
	if refusal != nil {
		return nil
	}
	return settings.Warnings(given, l.Modes(), &mode)
}

// CreateBehindRelay makes the room that another server's relay room leads to, with that one's code and invite link. It
// stays until it is closed, and no limit applies, since it runs on its maker's own machine.
func (l *Lobby) CreateBehindRelay(code, invite string, asked Settings) (*Created, error) {
	asked = asked.With(settings.Keep, settings.On)
	resolved, refusal := settings.Resolve(asked, l.Modes())
	if refusal != nil {
		return nil, refusal
	}
	r := l.newOwnedRoom(secrets.NormalizeCode(code), Actor{})
	r.invite = invite
	if refusal := r.startMatch(asked, resolved); refusal != nil {
		return nil, refusal
	}
	l.add(r)
	return created(r.Status(), r.hostToken()), nil
}

func (l *Lobby) startOpenMatch() *protocol.Refusal {
	r := l.newOwnedRoom(OpenCode, Actor{})
	resolved, refusal := settings.Resolve(l.config.Open, l.Modes())
	if refusal == nil {
		refusal = r.startMatch(l.config.Open, resolved)
	}
	if refusal == nil {
		l.add(r)
	}
	return refusal
}

func (l *Lobby) create(by Actor, asked Settings) (*Room, *protocol.Refusal) {
	resolved, unusable := settings.Resolve(asked, l.Modes())
	if refusal := cmp.Or(l.mayCreate(by, asked), unusable, l.hung.bars(resolved.Values[settings.Mode])); refusal != nil {
		return nil, refusal
	}
	return l.makeRoom(by, func(r *Room) *protocol.Refusal { return r.startMatch(asked, resolved) })
}

// makeRoom lists a new private room, if the limits allow, or an empty room gives way. start gives it its kind.
func (l *Lobby) makeRoom(by Actor, start func(*Room) *protocol.Refusal) (*Room, *protocol.Refusal) {
	if refusal := l.spendAction(by); refusal != nil {
		return nil, refusal
	}
	var gaveWay []string
	code, refusal := l.reserve(by, nil)
	for refusal != nil && refusal.Reason == protocol.ReasonRoomLimit {
		serverIsFull := refusal == l.errNoMoreRooms
		closed := l.makeSpace(address.Key(by.Address), serverIsFull)
		if closed == "" {
			break
		}
		gaveWay = append(gaveWay, closed)
		code, refusal = l.reserve(by, gaveWay)
	}
	if refusal != nil {
		return nil, refusal
	}
	defer l.unreserve(code)
	r := l.newOwnedRoom(code, by)
	refusal = start(r)
	if refusal == nil && l.add(r) {
		return r, nil
	}
	refusal = cmp.Or(refusal, peer.ErrStopping)
	r.locked(func() { r.close(refusal) })
	if l.config.Directory != nil {
		l.config.Directory.Release(code)
	}
	return nil, refusal
}

func (l *Lobby) mayCreate(by Actor, asked Settings) *protocol.Refusal {
	switch {
	case l.whileDraining() != nil:
		return errDraining
	case by.Operator:
		return nil
	case asked.IsOn(settings.Keep):
		return protocol.Refuse(protocol.ReasonForbidden, "Only an operator can make a room that stays.")
	case l.config.HostsOnly && !by.Host:
		return errHostsOnly
	}
	return l.networks.Bans.Check(by.Address, l.now.get())
}

// reserve takes a code for a new room of by's, if the limits allow. The rooms that gave way for it do not count,
// although a Directory may not have heard of that yet.
func (l *Lobby) reserve(by Actor, gaveWay []string) (code string, refusal *protocol.Refusal) {
	if l.config.Directory == nil {
		return l.reserveHere(by)
	}
	err := ErrCodeTaken
	for errors.Is(err, ErrCodeTaken) {
		code = l.secrets.Code()
		err = l.config.Directory.Reserve(code, address.Key(by.Address), gaveWay, func(rooms, fromAddress int) error {
			return asError(l.checkLimits(by, rooms, fromAddress))
		})
	}
	if err != nil {
		return "", unavailable(err)
	}
	return code, nil
}

func (l *Lobby) reserveHere(by Actor) (code string, refusal *protocol.Refusal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from, madeFrom := address.Key(by.Address), maps.Clone(l.reserved)
	for _, r := range *l.rooms.Load() {
		if r.private() && !r.Status().Closed {
			madeFrom[r.code] = r.madeFrom
		}
	}
	fromAddress := 0
	for _, other := range madeFrom {
		if other == from {
			fromAddress++
		}
	}
	if refusal := l.checkLimits(by, len(madeFrom), fromAddress); refusal != nil {
		return "", refusal
	}
	for {
		code = l.secrets.Code()
		_, taken := madeFrom[code]
		if _, kept := l.suspended[code]; !taken && !kept {
			l.reserved[code] = from
			return code, nil
		}
	}
}

func (l *Lobby) unreserve(code string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.reserved, code)
}

// checkLimits names the address's limit first, since nobody else's room may give way to an address that is at it.
func (l *Lobby) checkLimits(by Actor, rooms, fromAddress int) *protocol.Refusal {
	switch {
	case fromAddress >= l.config.RoomsPerAddress && !by.Operator && !l.Allows(by.Address):
		return protocol.Refuse(protocol.ReasonRoomLimit,
			"Your address has as many rooms as it may (%d). Use one of those, or leave one empty for a minute.",
			l.config.RoomsPerAddress)
	case rooms >= l.config.MaxRooms:
		return l.errNoMoreRooms
	}
	return nil
}
