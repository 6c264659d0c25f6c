package lobby_test

import (
	"slices"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/protocol"
)

// breakArena restarts the machine with a first mode whose Make panics on an arena.
func (m *machine) breakArena(name string) {
	m.config.Modes = slices.Clone(m.config.Modes)
	plain := m.config.Modes[0]
	m.config.Modes[0].Make = func(p match.Params) match.Game {
		if p.Arena.Name == name {
			panic("a bug in the mode")
		}
		return plain.Start(p)
	}
	m.crash()
}

func TestAModeThatPanicsInNewCostsOnlyTheRoomBeingMade(t *testing.T) {
	m := newMachine(t)
	m.breakArena("bazaar")
	bystander, broken := m.join("ann", m.find(lobby.OpenCode)), lobby.Settings{"arena": "bazaar"}
	for range m.config.RoomsPerAddress + 1 {
		_, err := m.Lobby.Create(owner, broken)
		wantRefusal(t, "over SSH", err, protocol.ReasonClosed)
		maker := m.try("bo", lobby.Arrival{Create: &broken, Address: owner.Address}, nil)
		wantRefusal(t, "from a browser", maker.Err, protocol.ReasonClosed)
	}
	_, err := m.Lobby.CreateBehindRelay("K7QX2", "", broken)
	wantRefusal(t, "behind a relay", err, protocol.ReasonClosed)

	seen := bystander.View()
	m.Run(3 * time.Second)
	stored, _, _ := m.disk.Load()
	if rooms := m.Lobby.Rooms(operator); len(rooms) != 1 || len(stored) != 1 {
		t.Errorf("%d rooms are stored, and these are listed: %+v", len(stored), rooms)
	}
	if bystander.Err != nil || bystander.View() <= seen {
		t.Errorf("the open match has stopped: %v", bystander.Err)
	}
	for range m.config.RoomsPerAddress {
		m.open(lobby.Settings{})
	}
}

func TestAModeThatPanicsInNewCostsOnlyTheRoomBeingRestored(t *testing.T) {
	m := newMachine(t)
	lost, sound := m.open(lobby.Settings{"arena": "bazaar"}).Code, m.open(lobby.Settings{}).Code
	mended := m.config.Modes
	m.breakArena("bazaar")
	_, err := m.Lobby.Find(owner, lost)
	wantRefusal(t, "the room that could not be restored", err, protocol.ReasonNoRoom)
	m.join("ann", m.find(sound))
	m.open(lobby.Settings{}) // the address's second

	m.config.Modes = mended
	m.crash()
	m.join("bo", m.find(lost))
}

func TestAnUnreadableMatchStopsNeitherSavingNorTheHistory(t *testing.T) {
	for name, use := range map[string]func(*machine){
		"a plain store": func(*machine) {}, "an indexed store": func(m *machine) { m.countWork() },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			use(m)
			created := m.open(lobby.Settings{})
			m.playMatches(created.Code, 3)
			damaged := m.history(owner)[0].ID
			m.must(m.config.Store.Save(&lobby.Changes{Matches: lobby.Records{damaged: []byte(`{"id":`)}}))

			_, err := m.Lobby.Claim(stranger, created.HostToken) // which reads the room's matches, to hand them over
			m.must(err)
			m.act(created.Code, lobby.Close, "")
			later := m.open(lobby.Settings{}).Code
			if trouble := m.Lobby.SaveTrouble(); trouble != "" {
				t.Errorf("nothing is saved: %s", trouble)
			}
			m.crash()
			m.find(later)
			for _, by := range []lobby.Actor{owner, stranger, operator} {
				if history := m.history(by); len(history) != 2 {
					t.Errorf("%s has %+v", by.ID, history)
				}
			}
		})
	}
}

func TestANodeThatWasCutOffDoesNotUndoARekey(t *testing.T) {
	m := newMachine(t)
	created := m.open(lobby.Settings{})
	m.playMatches(created.Code, 2)
	m.crash()
	cutOff := m.Lobby.Member()
	m.crash() // as another node that takes the room over
	m.act(created.Code, lobby.Rekey, "")
	m.act(created.Code, lobby.Close, "")

	cutOff.Forget(created.Code)
	(*lobby.Lobby)(cutOff).SaveAll()
	if history, _ := m.Lobby.History(lobby.Actor{Token: created.HostToken}); len(history) != 0 {
		t.Errorf("the token that was replaced lists %+v", history)
	}
}
