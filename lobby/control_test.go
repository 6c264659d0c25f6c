package lobby_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

func TestWhoMayActFromOutside(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	for by, may := range map[lobby.Actor]bool{
		owner: true, operator: true, {Token: created.HostToken}: true, {Token: strings.ToUpper(created.HostToken)}: true,
		stranger: false, {}: false, {Token: created.HostToken[:30]}: false, {Token: "nonsense"}: false,
	} {
		err := simnet.Err(room.Do(by, lobby.Action{Verb: lobby.Pause}))
		console, openErr := room.OpenConsole(by)
		if room.Status().Paused != may || (err == nil) != may || (openErr == nil) != may {
			t.Errorf("%+v: paused is %v; errors %v and %v", by, room.Status().Paused, err, openErr)
		}
		if may && console.HostToken() != created.HostToken {
			t.Errorf("%+v is given the host token %q", by, console.HostToken())
		}
		if err := simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Resume})); err != nil {
			t.Fatal(err)
		}
	}
	open := w.find(lobby.OpenCode)
	wantRefusal(t, "the open match", simnet.Err(open.Do(owner, lobby.Action{Verb: lobby.Pause})), protocol.ReasonForbidden)
	wantRefusal(t, "an unknown verb", simnet.Err(room.Do(owner, lobby.Action{Verb: "explode"})), protocol.ReasonForbidden)
	wantRefusal(t, "a bad arena", simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Restart, Arena: "moon"})),
		protocol.ReasonSettings)
}

func TestEverybodyFollowsTheHost(t *testing.T) {
	w := newWorld(t, config())
	ann := w.try("ann", lobby.Arrival{Create: &lobby.Settings{}}, nil)
	room := w.find(string(ann.Room.Code))
	bo := w.join("bo", room)
	if len(ann.Owner.HostToken) != 32 || len(bo.Owner.HostToken) != 0 || bo.Room.Host != 0 || bo.Room.Count != 3 {
		t.Fatalf("the maker has token %q, the guest %q and %+v", ann.Owner.HostToken, bo.Owner.HostToken, bo.Room.Host)
	}

	bo.Control(protocol.ActionPause, "")
	w.settle()
	if room.Status().Paused || bo.Notice.Kind != protocol.NoticeRefused || bo.Err != nil {
		t.Fatalf("a guest's pause: paused is %v, notice %q, error %v", room.Status().Paused, bo.Notice.Text, bo.Err)
	}
	ann.Control(protocol.ActionPause, "")
	w.settle()
	if !bo.Room.Paused || !bo.Frozen() {
		t.Fatal("the guest is not paused")
	}
	ann.Control(protocol.ActionRestart, "warehouse")
	w.settle()
	if bo.Frozen() || string(bo.Room.Arena) != "warehouse" || string(bo.Welcome.Arena) != "warehouse" {
		t.Fatalf("the guest is on %s, and frozen is %v", bo.Room.Arena, bo.Frozen())
	}
	ann.Control(protocol.ActionRestart, "")
	w.settle()
	if bo.Welcome.Epoch != 3 || string(bo.Welcome.Arena) != "warehouse" {
		t.Errorf("starting again left the guest in epoch %d on %s", bo.Welcome.Epoch, bo.Welcome.Arena)
	}
	for range 100 {
		ann.Control(protocol.ActionRestart, "")
	}
	w.settle()
	if bo.Welcome.Epoch > 20 || ann.Err != nil {
		t.Errorf("a hundred restarts at once brought the guest to epoch %d; error %v", bo.Welcome.Epoch, ann.Err)
	}
}

func TestWhoIsHost(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	ann, bo, cy := w.join("ann", room), w.join("bo", room), w.join("cy", room)
	want := func(when string, host *simnet.Player) {
		t.Helper()
		seat := protocol.NoSeat
		if host != nil {
			seat = host.Welcome.Seat
		}
		w.settle()
		if cy.Room.Host != seat {
			t.Fatalf("%s: the host is in seat %d, want %d", when, cy.Room.Host, seat)
		}
	}
	want("without the owner", ann)

	console := w.openConsole(room, owner)
	want("with the owner's console open", nil)
	ann.Control(protocol.ActionPause, "")
	w.settle()
	if room.Status().Paused {
		t.Fatal("the former host can still pause")
	}
	console.Close()
	want("once it is closed", ann)

	token, _ := hex.DecodeString(created.HostToken)
	dee := w.rejoin("dee", room, token)
	want("with the owner seated", dee)
	w.drop(bo)
	want("after a guest has left", dee)

	dee.Control(protocol.ActionPause, "")
	w.drop(dee)
	want("after the owner paused and dropped", ann)
	ann.Control(protocol.ActionResume, "")
	w.settle()
	if room.Status().Paused {
		t.Error("nobody can resume")
	}
	dee = w.rejoin("dee", room, dee.Welcome.Token[:])
	want("with the owner back", dee)
	w.drop(dee)

	cy.Control(protocol.ActionPresentToken, strings.Repeat("0", 32))
	want("after a wrong token", ann)
	cy.Control(protocol.ActionPresentToken, created.HostToken)
	want("after the right one", cy)

	if first := w.join("ann", w.find(lobby.OpenCode)); first.Room.Host != protocol.NoSeat {
		t.Error("the open match has a host")
	}
}
