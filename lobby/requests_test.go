package lobby_test

import (
	"net/netip"
	"testing"

	"sallyport/lobby"
	"sallyport/tools/simnet"
)

// A usurper is the Directory and the Store of a lobby that has lost its room without knowing it. Once armed, the next
// save shows that the heir has the room.
type usurper struct {
	lobby.Directory
	simnet.Store
	stale, heir *lobby.Member
	code        string
	record      []byte
}

func (*usurper) Reserve(string, netip.Prefix, []string, func(int, int) error) error { return nil }

func (*usurper) Look(string) error { return nil }
func (*usurper) Nodes() []lobby.Node {
	return []lobby.Node{{Here: true}, {ID: "heir", URL: "http://heir"}}
}
func (*usurper) Place() lobby.Node { return lobby.Node{Here: true} }

func (u *usurper) Ask(_ string, request []byte) ([]byte, error) { return u.heir.Serve(request), nil }

func (u *usurper) Save(changes *lobby.Changes) error {
	if u.heir != nil {
		u.stale.Mirror(u.code, "heir", u.record)
		return nil
	}
	for code, record := range changes.Rooms {
		u.code, u.record = code, record
	}
	return nil
}

func TestWhatIsDoneToAStaleCopyReachesTheRoom(t *testing.T) {
	do := func(verb lobby.Verb) func(world, *lobby.Created) error {
		return func(w world, made *lobby.Created) error {
			return simnet.Err(w.find(made.Code).Do(owner, lobby.Action{Verb: verb}))
		}
	}
	for name, c := range map[string]struct {
		act  func(world, *lobby.Created) error
		done func(heir world, room *lobby.Room) bool
	}{
		"lock":  {do(lobby.Lock), func(_ world, room *lobby.Room) bool { return room.Status().Locked }},
		"close": {do(lobby.Close), func(_ world, room *lobby.Room) bool { return room.Status().Closed }},
		"claim": {
			func(w world, made *lobby.Created) error {
				_, err := w.Lobby.Claim(stranger, made.HostToken)
				return err
			},
			func(heir world, _ *lobby.Room) bool { return len(heir.Lobby.Rooms(stranger)) == 2 },
		},
	} {
		u, clustered := new(usurper), config()
		clustered.Directory, clustered.Store = u, u
		stale, heir := newWorld(t, clustered), newWorld(t, config())
		_, made := stale.create(owner)
		u.stale, u.heir = stale.Lobby.Member(), heir.Lobby.Member()
		u.heir.Run(u.code, u.record)
		room := heir.find(made.Code)
		if err := c.act(stale, made); err != nil || !c.done(heir, room) {
			t.Errorf("%s was lost: %v", name, err)
		}
	}
}
