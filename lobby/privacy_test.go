package lobby_test

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// stores reports whether the record of any room has a text in it.
func (m *machine) stores(text string) bool {
	m.Run(3 * time.Second)
	rooms, _, _ := m.disk.Load()
	for _, record := range rooms {
		if bytes.Contains(record, []byte(text)) {
			return true
		}
	}
	return false
}

func TestEveryStoredAddressHasAShortLife(t *testing.T) {
	for name, meanwhile := range map[string]func(*machine){
		"running": func(*machine) {}, "restored": (*machine).crash,
		"kept for another program": func(m *machine) {
			m.config.Modes, m.config.Relay, m.config.Open = m.config.Modes[1:], false, nil
			m.crash()
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.config.Relay = true
			m.crash()
			made, err := m.Lobby.Create(operator, lobby.Settings{"keep": "on"})
			m.must(err)
			m.try("pest", lobby.Arrival{Code: made.Code, Address: actorAt(1).Address}, nil)
			m.must(simnet.Err(m.find(made.Code).Do(operator, lobby.Action{Verb: lobby.Ban, Name: "pest", For: 2 * time.Hour})))
			m.drop(m.try("ann", lobby.Arrival{Code: made.Code, Address: actorAt(2).Address}, nil))
			m.drop(m.try("bo", lobby.Arrival{Code: lobby.OpenCode, Address: actorAt(3).Address}, nil))
			host := m.host(owner.Address, "")
			m.guest(host.from(actorAt(4)))
			host.Disconnected(io.EOF)
			m.Run(3 * time.Second)
			meanwhile(m)

			all := []lobby.Actor{actorAt(2), actorAt(3), actorAt(4), actorAt(1), operator, owner}
			for _, step := range []struct {
				wait      time.Duration
				forgotten int
			}{{50 * time.Minute, 0}, {10 * time.Minute, 3}, {time.Hour, 4}, {22 * time.Hour, 6}} {
				m.Skip(step.wait)
				m.Run(time.Minute)
				for i, by := range all {
					if m.stores(by.Address.String()+"/") != (i >= step.forgotten) {
						t.Errorf("after %v, %v is stored: %v", m.Now(), by.Address, i < step.forgotten)
					}
				}
			}
		})
	}
}

func TestAfterAnHourAVisitorIsOnlyATokenAndInTheOpenMatchNothing(t *testing.T) {
	m := newMachine(t)
	room := m.find(m.open(lobby.Settings{}).Code)
	ann := m.join("ann", room)
	m.act(room.Status().Code, lobby.Lock, "")
	m.drop(ann)
	m.drop(m.join("passerby", m.find(lobby.OpenCode)))
	m.Skip(time.Hour + time.Second)
	m.Run(time.Minute)
	if m.stores("passerby") {
		t.Error("the open match has kept a name")
	}
	m.crash()
	room = m.find(room.Status().Code)
	wantRefusal(t, "a ban", simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "ann"})),
		protocol.ReasonSettings)
	m.rejoin("ann", room, ann.Welcome.Token[:])
}

func TestABanEndsTokensFromLongAgo(t *testing.T) {
	for name, meanwhile := range map[string]func(*machine){"eva": func(*machine) {}, "eve": (*machine).crash} {
		m := newMachine(t)
		code := m.open(lobby.Settings{}).Code
		first := m.join("eve", m.find(code))
		m.drop(first)
		m.Skip(2 * time.Hour)
		m.Run(time.Minute)
		meanwhile(m)
		m.join(name, m.find(code))
		m.act(code, lobby.Ban, name)
		m.act(code, lobby.Lock, "")
		back := m.try("eve", lobby.Arrival{Code: code, Address: stranger.Address}, first.Welcome.Token[:])
		wantRefusal(t, name, back.Err, protocol.ReasonLocked)
	}
}

func TestOnlyThoseWhoCouldWatchARoomMayFollowIt(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	player, pest, outlaw := actorAt(1), actorAt(2), actorAt(3)
	w.try("ann", lobby.Arrival{Code: created.Code, Address: player.Address}, nil)
	w.try("pest", lobby.Arrival{Code: created.Code, Address: pest.Address}, nil)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "pest"})))
	_, err := w.Lobby.BanNetwork(operator, outlaw.Address.String(), 0, "")
	w.must(err)
	holder := lobby.Actor{Token: created.HostToken, Address: pest.Address}
	check := func(want map[lobby.Actor]protocol.Reason) {
		t.Helper()
		for _, by := range []lobby.Actor{operator, owner, holder, player, stranger, pest, outlaw} {
			_, err := room.StatusFor(by)
			if reason, refused := want[by]; refused {
				wantRefusal(t, by.ID, err, reason)
			} else if err != nil {
				t.Errorf("%+v: %v", by, err)
			}
		}
	}
	refused := map[lobby.Actor]protocol.Reason{pest: protocol.ReasonBanned, outlaw: protocol.ReasonBanned}
	check(refused)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Lock})))
	refused[stranger] = protocol.ReasonLocked
	check(refused)
	expect(t, "the rooms listed to an address that the server has banned", len(w.Lobby.Rooms(outlaw)), "0")
}

func TestChatEndsWithItsRoom(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	hasChat := func(tail *lobby.Tail) bool {
		events, _ := tail.Events()
		return slices.ContainsFunc(events, func(e lobby.Event) bool { return e.Text == "a secret" })
	}
	newTail := func() *lobby.Tail {
		tail, err := w.Lobby.Tail(operator)
		w.must(err)
		return tail
	}
	live := newTail()
	live.Skip()
	w.join("ann", room).Control(protocol.ActionChat, "a secret")
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Say, Text: "a secret"})))
	w.settle()
	expect(t, "while the room is open", hasChat(newTail()), "true")
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Close})))
	expect(t, "afterwards", hasChat(newTail()), "false")
	expect(t, "for a reader who was there", hasChat(live), "true")
}
