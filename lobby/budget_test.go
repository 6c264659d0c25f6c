package lobby_test

import (
	"encoding/hex"
	"errors"
	"net/netip"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// counter returns a function that counts the events of a type since its last call.
func (w world) counter(kind string) func() int {
	tail, err := w.Lobby.Tail(operator)
	w.must(err)
	return func() (n int) {
		events, _ := tail.Events()
		for _, e := range events {
			if e.Type == kind {
				n++
			}
		}
		return n
	}
}

func TestNeitherANewConnectionNorTheOtherDoorRenewsARoomsActions(t *testing.T) {
	for _, c := range []struct {
		verb      lobby.Verb
		control   protocol.Action
		arg       string
		burst, in int // and in each second after it
	}{{lobby.Say, protocol.ActionSay, "hi", 40, 4}, {lobby.Restart, protocol.ActionRestart, "", 10, 1}} {
		w := newWorld(t, config())
		room, created := w.create(owner)
		token, _ := hex.DecodeString(created.HostToken)
		done, began := w.counter(string(c.verb)), w.Now()
		for i := range 30 {
			mal := w.from(netip.AddrFrom4([4]byte{203, 0, 113, byte(i)}), "mal", created.Code, token)
			for range 8 {
				mal.Control(c.control, c.arg)
				_ = simnet.Err(room.Do(owner, simnet.Action(c.verb, c.arg)))
			}
			w.settle()
			w.drop(mal)
		}
		want := c.burst + int(float64(c.in)*(w.Now()-began).Seconds())
		if got := done(); got > want+1 || got < want-c.in-1 {
			t.Errorf("%s was done %d times in %v, want %d", c.verb, got, w.Now()-began, want)
		}
		w.must(simnet.Err(room.Do(operator, simnet.Action(c.verb, c.arg))))
	}
}

func TestAGuestWhoHostsCannotUseUpTheOwnersActions(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	mal := w.from(owner.Address, "mal", created.Code, nil)
	for range 16 {
		mal.Control(protocol.ActionRestart, "")
	}
	w.settle()
	if mal.Notice.Kind != protocol.NoticeRefused {
		t.Errorf("the guest was told %q", mal.Notice.Text)
	}
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Kick, Name: "mal"})))
}

func TestANewRoomDoesNotRenewAnAddresssActions(t *testing.T) {
	w := newWorld(t, config())
	said := w.counter("say")
	var err error
	for range 10 {
		var created *lobby.Created
		created, err = w.Lobby.Create(owner, lobby.Settings{})
		if err != nil {
			break
		}
		room := w.find(created.Code)
		for range 50 {
			_ = simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Say, Text: "hi"}))
		}
		w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Close})))
	}
	wantRefusal(t, "another room", err, protocol.ReasonFlood)
	if n := said(); n > 120 {
		t.Errorf("%d messages were said at once", n)
	}
	w.create(stranger)
}

func TestANewConnectionDoesNotRenewAnAddresssRequests(t *testing.T) {
	w := newWorld(t, config())
	moves, began := w.counter("play"), w.Now()
	for range 30 {
		mal := w.from(dorm, "mal", lobby.OpenCode, nil)
		for range 7 {
			mal.Control(protocol.ActionWatch, "")
			mal.Control(protocol.ActionPlay, "")
		}
		w.Tick()
		w.Tick()
		mal.Link.Hangup()
	}
	if got, most := 2*moves(), 64+int(16*(w.Now()-began).Seconds()); got > most || got < 64 {
		t.Errorf("it changed places %d times in %v", got, w.Now()-began)
	}
}

func (m *machine) restartOften(p *simnet.Player, times int, every time.Duration) {
	for range times {
		m.Run(every)
		p.Control(protocol.ActionRestart, "")
	}
	m.settle()
}

func TestAMatchOfNoLengthIsNotRecorded(t *testing.T) {
	m := newMachine(t)
	started := m.counter("start")
	m.restartOften(m.join("ann", m.find(m.open(lobby.Settings{}).Code)), 8, 500*time.Millisecond)
	if history := m.history(operator); len(history) != 0 || started() < 8 {
		t.Errorf("the history is %+v", history)
	}
}

func TestAGuestWhoRestartsUsesUpOnlyTheirOwnShortRecordings(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{}).Code
	mal := m.from(dorm, "mal", code, nil)
	m.restartOften(mal, 100, 1100*time.Millisecond)
	short := len(m.history(owner))
	if short < 40 || short > 50 {
		t.Errorf("%d of 100 short matches were recorded", short)
	}
	m.restartOften(mal, 1, 31*time.Second)
	m.act(code, lobby.Restart, "")
	m.Run(2 * time.Second)
	m.act(code, lobby.Restart, "")
	if history := m.history(owner); len(history) != short+2 || history[0].Seconds != 2 || history[1].Seconds != 31 {
		t.Errorf("after a real match and a short one of the owner's, the history begins %+v", history[:2])
	}
}

func TestWhatAFormerIDOwnsStaysTheActors(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{}).Code
	m.playMatches(code, 1)
	renamed := lobby.Actor{ID: "SHA256:key", FormerID: owner.ID}
	err := simnet.Err(m.find(code).Do(renamed, lobby.Action{Verb: lobby.Close}))
	if history, failed := m.Lobby.History(renamed); errors.Join(err, failed) != nil || len(history) != 1 {
		t.Errorf("closing: %v; the history: %+v, %v", err, history, failed)
	}
}
