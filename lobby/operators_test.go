package lobby_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

var (
	dorm = netip.MustParseAddr("2001:db8:1::7")
	// nextDoor is another machine at the same address.
	nextDoor = netip.MustParseAddr("2001:db8:1::8")
)

func (w world) from(address netip.Addr, name, code string, token []byte) *simnet.Player {
	w.t.Helper()
	return w.try(name, lobby.Arrival{Code: code, Address: address}, token)
}

func (w world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func TestARoomsBanSparesNeighboursAndTheOwnerAndEnds(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	code := created.Code
	w.openConsole(room, owner)
	mal, bo := w.from(dorm, "mal", code, nil), w.from(nextDoor, "bo", code, nil)
	w.join("ann", room)
	v, err := room.StatusFor(owner)
	w.must(err)
	if !slices.Equal(v.SameAddress(v.People[0]), []string{"bo"}) || v.SameAddress(v.People[2]) != nil {
		t.Errorf("the people are %+v", v.People)
	}

	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "mal", For: 5 * time.Minute})))
	w.drop(bo)
	wantRefusal(t, "the banned", mal.Err, protocol.ReasonBanned)
	wantRefusal(t, "his token", w.from(dorm, "mal", code, mal.Welcome.Token[:]).Err, protocol.ReasonBanned)
	wantRefusal(t, "another name", w.from(nextDoor, "pal", code, nil).Err, protocol.ReasonBanned)
	hostToken, _ := hex.DecodeString(created.HostToken)
	w.must(w.from(nextDoor, "bo", code, bo.Welcome.Token[:]).Err)
	w.must(w.from(dorm, "owner", code, hostToken).Err)
	w.must(w.from(dorm, "mal", lobby.OpenCode, nil).Err)

	w.Run(5 * time.Minute)
	w.must(w.from(dorm, "mal", code, nil).Err)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "mal"})))
	byAddress := lobby.Action{Verb: lobby.Unban, Name: dorm.String()}
	wantRefusal(t, "an owner's guess at the address", simnet.Err(room.Do(owner, byAddress)), protocol.ReasonSettings)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Unban, Name: "MAL"})))
	w.must(w.from(dorm, "mal", code, nil).Err)
	forEver := lobby.Action{Verb: lobby.Ban, Name: "mal", For: 1 << 62}
	wantRefusal(t, "a ban for ever", simnet.Err(room.Do(owner, forEver)), protocol.ReasonSettings)
}

func TestTokensPutByAndLeavingInTimeAreNoWayPastABan(t *testing.T) {
	for how, ban := range map[string]func(w world, room *lobby.Room, mal *simnet.Player){
		"by name": func(w world, room *lobby.Room, _ *simnet.Player) {
			w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "mal"})))
		},
		"after he has left": func(w world, room *lobby.Room, mal *simnet.Player) {
			w.drop(mal)
			w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "mal"})))
		},
		"from the server, in another room": func(w world, _ *lobby.Room, mal *simnet.Player) {
			w.from(dorm, "mal", lobby.OpenCode, nil)
			w.must(simnet.Err(w.find(lobby.OpenCode).Do(operator, lobby.Action{Verb: lobby.BanEverywhere, Name: "mal"})))
			w.settle()
			wantRefusal(t, "his seat in this room", mal.Err, protocol.ReasonBanned)
		},
		"by address": func(w world, _ *lobby.Room, _ *simnet.Player) {
			_, err := w.Lobby.BanNetwork(operator, dorm.String(), 0, "")
			w.must(err)
		},
	} {
		w := newWorld(t, config())
		room, created := w.create(owner)
		spares := map[string]*simnet.Player{}
		putBy := func(what string, from netip.Addr) { spares[what] = w.from(from, "innocent", created.Code, nil) }
		putBy("a token from before", dorm)
		putBy("a second tab's", dorm)
		putBy("one from another address", stranger.Address)
		putBy("one that is in use there", stranger.Address)
		w.drop(spares["a token from before"])
		mal := w.from(dorm, "mal", created.Code, nil)
		w.drop(spares["a second tab's"])
		w.drop(spares["one from another address"])
		ban(w, room, mal)
		for what, spare := range spares {
			again := w.from(dorm, "mal", created.Code, spare.Welcome.Token[:])
			wantRefusal(t, how+", "+what, again.Err, protocol.ReasonBanned)
		}
	}
}

func TestABanTakesTheHostTokenFromSomebodyWhoHasIt(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	token, _ := hex.DecodeString(created.HostToken)
	w.from(dorm, "mal", created.Code, token)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "mal"})))
	wantRefusal(t, "coming back", w.from(dorm, "mal", created.Code, token).Err, protocol.ReasonBanned)
	unban := lobby.Action{Verb: lobby.Unban, Name: "mal"}
	wantRefusal(t, "lifting it", simnet.Err(room.Do(lobby.Actor{Token: created.HostToken}, unban)),
		protocol.ReasonForbidden)
	w.must(simnet.Err(room.Do(owner, unban)))
}

func TestTheServersBans(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	mal, pal := w.from(dorm, "mal", created.Code, nil), w.from(nextDoor, "pal", lobby.OpenCode, nil)
	everywhere := lobby.Action{Verb: lobby.BanEverywhere, Name: "mal"}
	wantRefusal(t, "by an owner", simnet.Err(room.Do(owner, everywhere)), protocol.ReasonForbidden)
	_, err := w.Lobby.BanNetwork(owner, dorm.String(), 0, "")
	wantRefusal(t, "of an address by an owner", err, protocol.ReasonForbidden)
	wantRefusal(t, "lifted by an owner", w.Lobby.Unban(owner, "mal"), protocol.ReasonForbidden)

	w.must(simnet.Err(room.Do(operator, everywhere)))
	wantRefusal(t, "the open match", w.from(dorm, "mal", lobby.OpenCode, nil).Err, protocol.ReasonBanned)
	wantRefusal(t, "the banned", mal.Err, protocol.ReasonBanned)
	_, err = w.Lobby.Create(lobby.Actor{Address: dorm}, lobby.Settings{})
	wantRefusal(t, "a room of his own", err, protocol.ReasonBanned)
	w.must(pal.Err)
	w.must(w.Lobby.Unban(operator, "mal"))

	for _, wrong := range []string{"mal", "0.0.0.0/0", ""} {
		_, err = w.Lobby.BanNetwork(operator, wrong, 0, "")
		wantRefusal(t, wrong, err, protocol.ReasonSettings)
	}
	ban, err := w.Lobby.BanNetwork(operator, dorm.String(), 0, "")
	w.must(err)
	w.settle()
	wantRefusal(t, "everybody at the address", pal.Err, protocol.ReasonBanned)
	w.must(w.Lobby.Unban(operator, ban.Ban.Address.String()))
	if bans, _ := w.Lobby.Bans(operator); len(bans) != 0 {
		t.Errorf("still banned: %v", bans)
	}
}

func TestAddressesShowToOperatorsOnly(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	w.from(dorm, "mal", created.Code, nil)
	w.from(dorm, "bo", created.Code, nil)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Ban, Name: "mal"})))
	for by, shown := range map[lobby.Actor]int{owner: 0, operator: 3} {
		bans, _ := room.Bans(by)
		status, _ := room.StatusFor(by)
		events, _ := w.openConsole(room, by).Events()
		all, err := json.Marshal([]any{bans, status, events, fmt.Sprint(events), w.Lobby.Rooms(by)})
		w.must(err)
		if strings.Count(string(all), "2001:db8") != shown || len(bans) != 1 {
			t.Errorf("%s sees %s", by.ID, all)
		}
	}
	_, bans := room.Bans(stranger)
	_, tail := room.Tail(stranger)
	_, serverBans := w.Lobby.Bans(owner)
	_, serverTail := w.Lobby.Tail(owner)
	_, overview := w.Lobby.Overview(owner)
	for i, err := range []error{bans, tail, serverBans, serverTail, overview} {
		wantRefusal(t, fmt.Sprint("question ", i), err, protocol.ReasonForbidden)
	}
}

func TestAServerAmongFriends(t *testing.T) {
	c := config()
	c.HostsOnly = true
	w := newWorld(t, c)
	wantRefusal(t, "a browser", w.try("ann", lobby.Arrival{Create: &lobby.Settings{}}, nil).Err, protocol.ReasonForbidden)
	_, err := w.Lobby.Create(stranger, lobby.Settings{})
	wantRefusal(t, "another key", err, protocol.ReasonForbidden)
	w.create(operator)
	room, _ := w.create(lobby.Actor{ID: "SHA256:friend", Host: true})
	w.join("ann", room)
}

func TestARoomThatIsKeptStaysUntilItIsClosed(t *testing.T) {
	w := newWorld(t, config())
	_, err := w.Lobby.Create(owner, lobby.Settings{"keep": "on"})
	wantRefusal(t, "by an owner", err, protocol.ReasonForbidden)
	created, err := w.Lobby.Create(operator, lobby.Settings{"keep": "on"})
	w.must(err)
	w.Run(61 * time.Minute)
	room := w.find(created.Code)
	ann := w.join("ann", room)
	tail, err := w.Lobby.Tail(operator)
	w.must(err)
	tail.Events()

	w.must(simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Close})))
	w.settle()
	wantRefusal(t, "the player", ann.Err, protocol.ReasonClosed)
	if events, _ := tail.Events(); fmt.Sprint(events) != "[closed by SHA256:operator]" || events[0].Room != created.Code {
		t.Errorf("the server's tail has %v", events)
	}
	open := w.find(lobby.OpenCode)
	wantRefusal(t, "the open match", simnet.Err(open.Do(operator, lobby.Action{Verb: lobby.Close})),
		protocol.ReasonForbidden)
}

func TestTheOverviewAndTheSketch(t *testing.T) {
	w := newWorld(t, withBots())
	w.Run(time.Minute)
	room, created := w.create(owner)
	w.set(room, "bots 3")
	w.Join(simnet.Visit{
		Arrival: lobby.Arrival{Code: created.Code}, Name: "ann", RoundTrip: 100 * time.Millisecond, Game: strafer(),
	})
	w.try("bo", lobby.Arrival{Code: lobby.OpenCode, Watch: true}, nil)
	w.Run(3 * time.Second)
	o, err := w.Lobby.Overview(operator)
	w.must(err)
	if got := o.Rooms[1]; o.Players != 1 || o.Bots != 2 || o.Spectators != 1 || got.WorstPingMs != 100 ||
		got.Age.Round(time.Second) != 3*time.Second || got.People[0].Pings[14] != 100 {
		t.Errorf("the overview is %+v", o)
	}

	console := w.openConsole(room, owner)
	place := func() match.Mark {
		marks := console.Sketch().Marks
		return marks[slices.IndexFunc(marks, func(m match.Mark) bool { return m.Kind == match.MarkPlayer && m.Seat == 0 })]
	}
	before := place()
	w.Run(200 * time.Millisecond)
	if place() == before || console.Sketch().Ground.Name != "courtyard" {
		t.Errorf("the sketch stands still at %+v", before)
	}
}

func TestANewHostTokenEndsATail(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	thief := w.openConsole(room, lobby.Actor{Token: created.HostToken})
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Rekey})))
	if events, _ := thief.Events(); !thief.Revoked() || len(events) > 0 || thief.HostToken() != "" {
		t.Errorf("the old token still gets %v and %q", events, thief.HostToken())
	}
}
