package lobby_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/lobby/address"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// eventsOf returns those of a type that a reader of a room's feed is given first.
func (w world) eventsOf(room *lobby.Room, by lobby.Actor, kind string) []lobby.Event {
	w.t.Helper()
	tail, err := room.Tail(by)
	w.must(err)
	events, _ := tail.Events()
	return slices.DeleteFunc(events, func(e lobby.Event) bool { return e.Type != kind })
}

func TestRefusalsAreGatheredAndOnlyOperatorsSeeTheirAddress(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	w.openConsole(room, owner)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Lock})))
	for range 30 {
		w.from(dorm, "ann", created.Code, nil)
	}
	first := w.eventsOf(room, owner, "refuse")
	if len(first) != 1 || first[0].Count != 1 || first[0].Reason != "locked" ||
		!strings.Contains(first[0].Remedy, "unlock") {
		t.Fatalf("at once, the owner sees %+v", first)
	}
	w.Run(time.Minute)
	if all := w.eventsOf(room, owner, "refuse"); len(all) != 2 || all[1].Count != 29 || all[1].Address.IsValid() {
		t.Errorf("after a minute, the owner sees %+v", all)
	}
	if all := w.eventsOf(room, operator, "refuse"); all[0].Address != address.Key(dorm) {
		t.Errorf("an operator sees %+v", all)
	}
}

func TestRefusalsFromManyAddressesCannotFloodAFeed(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	for i := range 2000 {
		from := netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)})
		w.Lobby.ReportRefusal(lobby.Refused{Address: from, Code: created.Code, Reason: "address-limit", Remedy: "allow"})
		w.Tick()
	}
	w.Run(time.Minute)
	events, counted := w.eventsOf(room, owner, "refuse"), 0
	for _, e := range events {
		counted += e.Count
	}
	if len(events) > 20 || counted != 2000 {
		t.Errorf("%d events tell of %d refusals", len(events), counted)
	}
}

func TestAllowLiftsTheLimitsForANetworkAcrossARestartUntilItEnds(t *testing.T) {
	c := config()
	c.Store, c.RoomsPerAddress = new(simnet.Store), 0
	w := newWorld(t, c)
	mayCreate := func(by lobby.Actor) bool {
		_, err := w.Lobby.Create(by, lobby.Settings{})
		w.Tick()
		return err == nil
	}
	if mayCreate(owner) || w.Lobby.RecentLimitRefusal(operator).Address != address.Key(owner.Address) ||
		w.Lobby.RecentLimitRefusal(owner) != nil {
		t.Fatal("the refusal should be the operator's to see")
	}
	_, err := w.Lobby.Allow(owner, "192.0.2.0/28", 0)
	wantRefusal(t, "an owner's allowance", err, protocol.ReasonForbidden)
	_, err = w.Lobby.Allow(operator, "192.0.2.0/28", time.Minute)
	w.must(err)
	if w.Lobby.RecentLimitRefusal(operator) != nil || !mayCreate(owner) || mayCreate(stranger) {
		t.Error("the limit should be lifted for that network alone")
	}
	_, err = w.Lobby.Allow(operator, stranger.Address.String(), 0)
	w.must(err)

	w = newWorld(t, c)
	if !mayCreate(owner) {
		t.Error("the allowance has not outlasted the restart")
	}
	if err := w.Lobby.Disallow(operator, owner.Address.String()); !strings.Contains(fmt.Sprint(err), "192.0.2.0/28") {
		t.Errorf("disallowing a part of the network: %v", err)
	}
	w.Run(61 * time.Second)
	if mayCreate(owner) || !mayCreate(stranger) {
		t.Error("only the allowance with an end should have ended")
	}
	_, err = w.Lobby.BanNetwork(operator, stranger.Address.String(), 0, "")
	w.must(err)
	if mayCreate(stranger) {
		t.Error("an allowance has lifted a ban")
	}
	w.must(w.Lobby.Disallow(operator, stranger.Address.String()))
	if list, _ := newWorld(t, c).Lobby.Allowances(operator); slices.ContainsFunc(list, func(a lobby.Allowance) bool {
		return a.Address.Contains(stranger.Address)
	}) {
		t.Errorf("after disallow and a restart, there are %+v", list)
	}
}

func TestABanOnANetworkRemovesAllInItAndTellsThemWhy(t *testing.T) {
	w := newWorld(t, config())
	inside, outside := w.from(dorm, "mal", lobby.OpenCode, nil), w.from(owner.Address, "ann", lobby.OpenCode, nil)
	reason := strings.Repeat("伟", lobby.MaxReason/3)
	_, err := w.Lobby.BanNetwork(operator, "2001:db8::/32", 0, reason+"no")
	wantRefusal(t, "a long reason", err, protocol.ReasonSettings)
	_, err = w.Lobby.BanNetwork(operator, "2001:db8::/32", 0, reason)
	w.must(err)
	w.settle()
	later := w.from(netip.MustParseAddr("2001:db8:ffff::1"), "pal", lobby.OpenCode, nil)
	for _, p := range []*simnet.Player{inside, later} {
		if !strings.HasSuffix(fmt.Sprint(p.Err), reason) {
			t.Errorf("somebody from there was told: %v", p.Err)
		}
	}
	w.must(outside.Err)
}

func TestAKickIsNoRefusal(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	mal := w.join("mal", room)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Kick, Name: "mal", Reason: "be\x1b[2J\nnice"})))
	w.settle()
	if o, _ := w.Lobby.Overview(operator); len(o.Refusals) > 0 || o.Closes["kicked"] != 1 {
		t.Errorf("refused %v, and closed %v", o.Refusals, o.Closes)
	}
	if !strings.HasSuffix(mal.Err.Error(), "The reason: be [2J nice") {
		t.Errorf("they were told %q", mal.Err)
	}
}

func TestAMatchStartsInTheFeedOnlyWhenSomebodyPlaysIt(t *testing.T) {
	c := config()
	c.Store = new(simnet.Store)
	w := newWorld(t, c)
	room, created := w.create(owner)
	wantStarts := func(when string, want int) {
		t.Helper()
		w.settle()
		if len(w.eventsOf(room, owner, "start")) != want {
			t.Errorf("%s: %v, want %d", when, w.eventsOf(room, owner, "start"), want)
		}
	}
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Restart})))
	wantStarts("in an empty room", 0)
	ann := w.join("ann", room)
	w.Run(5 * time.Second)
	wantStarts("with a player", 1)

	w = newWorld(t, c)
	room = w.find(created.Code)
	w.rejoin("ann", room, ann.Welcome.Token[:])
	wantStarts("after a restore", 0)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Restart})))
	wantStarts("after a restart", 1)
}

func TestADrainThatIsCalledOffLetsTheNextMatchStart(t *testing.T) {
	w := newWorld(t, config())
	created, err := w.Lobby.Create(owner, lobby.Settings{"minutes": "1"})
	w.must(err)
	room := w.find(created.Code)
	ann := w.join("ann", room)
	_, err = w.Lobby.Drain(operator, time.Hour)
	w.must(err)
	w.Run(75 * time.Second)
	if !room.Status().Over {
		t.Fatal("a match has started during the drain")
	}
	_, err = w.Lobby.CancelDrain(owner)
	wantRefusal(t, "an owner", err, protocol.ReasonForbidden)
	_, err = w.Lobby.CancelDrain(operator)
	w.must(err)
	w.settle()
	if room.Status().Over || !strings.Contains(string(ann.Notice.Text), "called off") {
		t.Errorf("the room is %+v, and its player was told %q", room.Status(), ann.Notice.Text)
	}
}
