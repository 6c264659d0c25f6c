package lobby

import (
	"cmp"
	"errors"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/secrets"
	"sallyport/lobby/internal/settings"
	"sallyport/protocol"
)

// firstPlayerWait is how long a room made over SSH waits for one: time to pass the link around.
const firstPlayerWait = 15 * time.Minute

var errHostsOnly = protocol.Refuse(protocol.ReasonForbidden,
	"On this server, rooms are made over SSH by the hosts that it lists.")

// Created is a new room, with the secrets that only its maker is told.
type Created struct {
	*Status
	HostToken string `json:"host_token"`
	HostLink  string `json:"host_link"`
}

func created(status *Status, token string) *Created {
	return &Created{status, token, hostLink(status.Invite, token)}
}

// Create makes a private room that by owns. It waits a while for its first player.
func (l *Lobby) Create(by Actor, asked Settings) (*Created, error) {
	if node, elsewhere := l.betterPlace(); elsewhere {
		a := l.ask(node.ID, request{By: by, Create: &asked})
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
	r, refusal := l.create(by, asked, firstPlayerWait)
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
	asked.Keep = true
	resolved, refusal := settings.Resolve(asked, l.Modes())
	if refusal != nil {
		return nil, refusal
	}
	r := l.newOwnedRoom(secrets.NormalizeCode(code), Actor{})
	r.invite = invite
	if refusal := r.setKind(func() { r.holdMatch(asked, resolved, 0) }); refusal != nil {
		return nil, refusal
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(r)
	return created(r.Status(), r.hostToken()), nil
}

func (l *Lobby) create(by Actor, asked Settings, emptyTimeout time.Duration) (*Room, *protocol.Refusal) {
	modes := l.modes.Load()
	resolved, unusable := settings.Resolve(asked, *modes)
	if refusal := cmp.Or(l.mayCreate(by, asked), unusable); refusal != nil {
		return nil, refusal
	}
	return l.makeRoom(by, func(r *Room) {
		r.holdMatch(asked, resolved, emptyTimeout)
		if latest := l.modes.Load(); latest != modes { // a Reload has come meanwhile, and reached only the listed rooms
			r.match.SetModes(*latest)
		}
	})
}

// makeRoom lists a new private room, if the limits allow. hold gives it its kind.
func (l *Lobby) makeRoom(by Actor, hold func(*Room)) (*Room, *protocol.Refusal) {
	if refusal := l.spendAction(by); refusal != nil {
		return nil, refusal
	}
	code, refusal := l.reserve(by)
	if refusal != nil {
		return nil, refusal
	}
	r, refusal := l.listRoom(code, by, hold)
	if d, ok := l.config.Directory.(interface{ Release(code string) }); ok && refusal != nil {
		d.Release(code)
	}
	return r, refusal
}

// listRoom is makeRoom once the Directory, if there is one, has given a code.
func (l *Lobby) listRoom(code string, by Actor, hold func(*Room)) (*Room, *protocol.Refusal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopped {
		return nil, peer.ErrStopping
	}
	if code == "" {
		rooms, fromAddress := l.count(by)
		if refusal := l.checkLimits(by, rooms, fromAddress); refusal != nil {
			return nil, refusal
		}
		for code == "" || l.room(code) != nil {
			code = l.secrets.Code()
		}
	}
	r := l.newOwnedRoom(code, by)
	if refusal := r.setKind(func() { hold(r) }); refusal != nil {
		return nil, refusal
	}
	l.add(r)
	return r, nil
}

func (l *Lobby) mayCreate(by Actor, asked Settings) *protocol.Refusal {
	switch {
	case l.whileDraining() != nil:
		return errDraining
	case by.Operator:
		return nil
	case asked.Keep:
		return protocol.Refuse(protocol.ReasonForbidden, "Only an operator can make a room that stays.")
	case l.config.HostsOnly && !by.Host:
		return errHostsOnly
	}
	return l.networks.Bans.Check(by.Address, l.now.get())
}

// reserve gets a code from the Directory, if there is one.
func (l *Lobby) reserve(by Actor) (code string, refusal *protocol.Refusal) {
	err := ErrCodeTaken
	for l.config.Directory != nil && errors.Is(err, ErrCodeTaken) {
		code = l.secrets.Code()
		err = l.config.Directory.Reserve(code, address.Key(by.Address), func(rooms, fromAddress int) error {
			return asError(l.checkLimits(by, rooms, fromAddress))
		})
	}
	if code != "" && err != nil {
		return "", unavailable(err)
	}
	return code, nil
}

// count counts private rooms: all, and those made from by's address.
func (l *Lobby) count(by Actor) (rooms, fromAddress int) {
	for _, r := range *l.rooms.Load() {
		if r.private() && !r.Status().Closed {
			rooms++
			if r.madeFrom == address.Key(by.Address) {
				fromAddress++
			}
		}
	}
	return rooms, fromAddress
}

func (l *Lobby) checkLimits(by Actor, rooms, fromAddress int) *protocol.Refusal {
	switch {
	case rooms >= l.config.MaxRooms:
		return l.errNoMoreRooms
	case fromAddress >= l.config.RoomsPerAddress && !by.Operator && !l.Allows(by.Address):
		return protocol.Refuse(protocol.ReasonRoomLimit,
			"Your address has as many rooms as it may (%d). Use one of those, or wait until one closes.",
			l.config.RoomsPerAddress)
	}
	return nil
}
