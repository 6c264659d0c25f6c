package lobby_test

import (
	"encoding/json"
	"io"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/protocol/relay"
	"sallyport/tools/simnet"
)

// A line is one end of a relay, as its client sees it.
type line struct {
	lobby.RelayEnd
	t      *testing.T
	got    []string
	full   bool
	unsent int
	stuck  bool // what is sent stays unsent
	closed bool
	why    error
}

func (l *line) Send(msg []byte) *protocol.Refusal {
	if l.closed {
		l.t.Errorf("%q was sent after Close", msg)
	}
	if l.full || l.unsent > 9<<20 {
		return protocol.Refuse(protocol.ReasonBacklog, "Too slow.")
	}
	l.got = append(l.got, string(msg))
	if l.stuck {
		l.unsent += len(msg)
	}
	return nil
}

func (l *line) Unsent() int { return l.unsent }

func (l *line) Close(why *protocol.Refusal) {
	if l.closed {
		l.t.Error("a line was closed twice")
	}
	l.closed = true
	if why != nil {
		l.why = why
	}
}

func (l *line) say(msg string) { l.Deliver([]byte(msg)) }

// heard checks all that has come since the last call.
func (l *line) heard(want ...string) {
	l.t.Helper()
	if !slices.Equal(l.got, want) || l.closed {
		l.t.Errorf("got %q, want %q; closed: %v, %v", l.got, want, l.closed, l.why)
	}
	l.got = nil
}

type relayHost struct {
	*line
	relay.Room
}

func relayWorld(t *testing.T) world {
	c := config()
	c.Relay = true
	return newWorld(t, c)
}

func (w world) host(from netip.Addr, token string) relayHost {
	w.t.Helper()
	h := relayHost{line: &line{t: w.t}}
	h.RelayEnd = w.Lobby.HostRelay(h.line, from, token)
	if h.RelayEnd != nil {
		body, isOpen := strings.CutPrefix(h.got[0], "\x01\x00\x00")
		if err := h.Decode([]byte(body)); err != nil || !isOpen {
			w.t.Fatalf("the first frame is %q: %v", h.got[0], err)
		}
		h.got = nil
	}
	return h
}

func (w world) guest(arrival lobby.Arrival) *line {
	l := &line{t: w.t}
	l.RelayEnd = w.Lobby.JoinRelay(l, arrival)
	return l
}

func (h relayHost) from(who lobby.Actor) lobby.Arrival {
	return lobby.Arrival{Code: h.Code, Address: who.Address}
}

func (w world) do(h relayHost, verb lobby.Verb, arg string) {
	w.t.Helper()
	if err := simnet.Err(w.find(h.Code).Do(lobby.Actor{Token: h.Token}, simnet.Action(verb, arg))); err != nil {
		w.t.Fatal(err)
	}
}

func TestARelayForwardsWithoutATick(t *testing.T) {
	w := relayWorld(t)
	h := w.host(owner.Address, "")
	ann := w.guest(h.from(stranger))
	bo := w.guest(lobby.Arrival{Code: strings.ToLower(h.Code), Watch: true, Address: stranger.Address})
	ann.say("\x03\x02\x00as bo")
	bo.say("")
	h.heard("\x02\x01\x00\x00", "\x02\x02\x00\x01", "\x03\x01\x00\x03\x02\x00as bo", "\x03\x02\x00")
	h.say("\x03\x00\x00all")
	h.say("\x03\x02\x00bo")
	h.say("\x03\x09\x00nobody")
	h.say("\x04\x09\x00")
	ann.heard("all")
	bo.heard("all", "bo")

	w.Run(1100 * time.Millisecond)
	status := w.find(h.Code).Status()
	got, _ := json.Marshal(status.Relay)
	want := `{"host_connected":true,"peers":[{"peer":1,"watching":false,"bytes_to_host":8,"bytes_from_host":3},` +
		`{"peer":2,"watching":true,"bytes_to_host":0,"bytes_from_host":5}],"bytes_to_host":8,"bytes_from_host":8,` +
		`"per_second":{"bytes_to_host":8,"bytes_from_host":8}}`
	if string(got) != want || status.Mode != "relay" || status.JSON().Spectators != 1 {
		t.Errorf("got %s in %+v", got, status)
	}
	if o, _ := w.Lobby.Overview(operator); o.RelayRooms != 1 || o.RelayGuests != 2 || o.Players != 1 {
		t.Errorf("the overview is %+v", o)
	}

	h.say("\x04\x01\x00")
	wantRefusal(t, "dropped by the host", ann.why, protocol.ReasonKicked)
	ann.say("too late")
	bo.Disconnected(io.EOF)
	w.guest(h.from(stranger))
	h.heard("\x04\x01\x00", "\x04\x02\x00", "\x02\x03\x00\x00")
}

func TestAHostSendsOnlyItsTwoKinds(t *testing.T) {
	for _, msg := range []string{"", "\x03\x01", "\x01\x00\x00", "\x02\x01\x00\x00", "\x04\x01\x00x", "\x05\x01\x00"} {
		h := relayWorld(t).host(owner.Address, "")
		h.say(msg)
		wantRefusal(t, msg, h.why, protocol.ReasonMalformed)
	}
}

func TestARelayRoomHasSoManyGuestsAndNumbers(t *testing.T) {
	w := relayWorld(t)
	h := w.host(owner.Address, "")
	var guests []*line
	for range relay.MaxGuests {
		guests = append(guests, w.guest(h.from(stranger)))
	}
	wantRefusal(t, "one guest too many", w.guest(h.from(stranger)).why, protocol.ReasonFull)
	for _, guest := range guests {
		guest.Disconnected(io.EOF)
	}
	for i := range math.MaxUint16 - relay.MaxGuests {
		h.got = nil
		w.guest(lobby.Arrival{Code: h.Code, Address: netip.AddrFrom4([4]byte{192, 0, 2, byte(i)})}).Disconnected(io.EOF)
	}
	wantRefusal(t, "after the last number", w.guest(h.from(stranger)).why, protocol.ReasonFull)
	h.heard("\x02\xff\xff\x00", "\x04\xff\xff")
}

func TestOneAddressCannotUseUpThePeerNumbers(t *testing.T) {
	w := relayWorld(t)
	h := w.host(owner.Address, "")
	pest := w.guest(h.from(stranger))
	for ; !pest.closed; pest = w.guest(h.from(stranger)) {
		pest.Disconnected(io.EOF)
	}
	wantRefusal(t, "the pest", pest.why, protocol.ReasonFull)
	w.guest(h.from(owner)).heard()
}

func TestNoGuestCanFillTheHostsBacklog(t *testing.T) {
	longest := strings.Repeat("x", relay.MaxMessage)
	for name, perVisit := range map[string]int{"staying": 200, "coming back for a new burst": relay.BurstSeconds} {
		w := relayWorld(t)
		h := w.host(owner.Address, "")
		ann := w.guest(h.from(stranger))
		h.stuck = true
		for range 50 {
			if pest := w.guest(h.from(stranger)); !pest.closed {
				for range perVisit {
					pest.say(longest)
				}
				pest.Disconnected(io.EOF)
			}
		}
		ann.say("hi")
		if h.closed || ann.closed || h.unsent > 1<<20 {
			t.Fatalf("%s: %d bytes wait; the host is told %v, and ann %v", name, h.unsent, h.why, ann.why)
		}
		wantRefusal(t, name, w.guest(h.from(stranger)).why, protocol.ReasonBacklog)
		w.guest(h.from(owner)).heard()

		h.stuck, h.unsent = false, 0
		back := w.guest(h.from(stranger))
		for range 20 {
			back.say(longest)
		}
		back.heard()
	}
}

func TestALockSparesTheGuestsOfAHostThatDropped(t *testing.T) {
	w := relayWorld(t)
	h := w.host(owner.Address, "")
	w.guest(h.from(stranger))
	w.do(h, lobby.Lock, "")
	for range 2 { // the second time, nobody has got back in yet
		h.Disconnected(io.EOF)
		w.Run(50 * time.Second)
		wantRefusal(t, "while the host is away", w.guest(h.from(stranger)).why, protocol.ReasonSilent)
		h = w.host(owner.Address, h.Token)
	}
	wantRefusal(t, "a newcomer", w.guest(h.from(owner)).why, protocol.ReasonLocked)
	w.guest(h.from(stranger)).heard()
	wantRefusal(t, "one more than there were", w.guest(h.from(stranger)).why, protocol.ReasonLocked)

	h = w.host(owner.Address, h.Token)
	w.Run(61 * time.Second)
	wantRefusal(t, "one who is late", w.guest(h.from(stranger)).why, protocol.ReasonLocked)
}

func TestWhoeverIsTooSlowIsCutOff(t *testing.T) {
	w := relayWorld(t)
	h := w.host(owner.Address, "")
	slow, ann, bo := w.guest(h.from(stranger)), w.guest(h.from(stranger)), w.guest(h.from(stranger))
	h.got, slow.full = nil, true
	h.say("\x03\x00\x00one")
	wantRefusal(t, "the slow guest", slow.why, protocol.ReasonBacklog)
	ann.heard("one")
	bo.heard("one")
	h.heard("\x04\x01\x00")

	ann.full, h.full = true, true // the host overflows as it is told of ann, before bo's turn
	h.say("\x03\x00\x00two")
	wantRefusal(t, "the slow host", h.why, protocol.ReasonBacklog)
	wantRefusal(t, "its guest", bo.why, protocol.ReasonSilent)
}

func TestAHostHasADayToComeBack(t *testing.T) {
	w := relayWorld(t)
	first := w.host(owner.Address, "")
	room, ann := w.find(first.Code), w.guest(first.from(stranger))
	first.Disconnected(io.EOF)
	wantRefusal(t, "a guest of a host that dropped", ann.why, protocol.ReasonSilent)
	w.Skip(day - time.Second)
	wantRefusal(t, "a guest meanwhile", w.guest(first.from(stranger)).why, protocol.ReasonSilent)
	if status := room.Status(); status.Relay.HostConnected || status.SecondsLeft > 3 {
		t.Errorf("the status is %+v", status)
	}
	wantRefusal(t, "a wrong token", w.host(owner.Address, strings.Repeat("0", 32)).why, protocol.ReasonNoRoom)
	_, other := w.create(stranger)
	wantRefusal(t, "a match's token", w.host(owner.Address, other.HostToken).why, protocol.ReasonNoRoom)

	second := w.host(stranger.Address, first.Token)
	w.Run(2 * time.Minute)
	ann = w.guest(first.from(stranger))
	second.heard("\x02\x02\x00\x00")

	third := w.host(owner.Address, first.Token) // while the second seems to be there
	wantRefusal(t, "the half-open host", second.why, protocol.ReasonReplaced)
	wantRefusal(t, "its guest", ann.why, protocol.ReasonSilent)
	second.Disconnected(lobby.ErrFarewell)
	third.heard()
	if third.Room != first.Room {
		t.Errorf("the room was %v, and is %v", first.Room, third.Room)
	}
	tail, err := room.Tail(operator)
	w.must(err)
	third.Disconnected(io.EOF)
	w.Skip(day + time.Second)
	wantRefusal(t, "a host that is late", w.host(owner.Address, first.Token).why, protocol.ReasonNoRoom)
	if events, _ := tail.Events(); !strings.Contains(events[len(events)-1].Reason, "for a day") {
		t.Errorf("the room's last event is %+v", events[len(events)-1])
	}
}

func TestHowARelayRoomCloses(t *testing.T) {
	for text, end := range map[string]func(world, relayHost){
		"host has closed": func(_ world, h relayHost) { h.Disconnected(lobby.ErrFarewell) },
		"was closed":      func(w world, h relayHost) { w.do(h, lobby.Close, "") },
		"for a day": func(w world, _ relayHost) {
			w.Skip(time.Hour + time.Second)
			w.Skip(24*time.Hour + time.Second)
		},
	} {
		c := config()
		c.Relay, c.Open = true, nil
		w := newWorld(t, c)
		h := w.host(owner.Address, "")
		ann := w.guest(h.from(stranger))
		end(w, h)
		wantRefusal(t, text, ann.why, protocol.ReasonClosed)
		if !h.closed || !strings.Contains(ann.why.Error(), text) || len(w.Lobby.Rooms(operator)) > 0 {
			t.Errorf("%s: the guest was told %v", text, ann.why)
		}
	}
}

func TestWhoMayMakeARelayRoom(t *testing.T) {
	if why := newWorld(t, config()).host(owner.Address, "").why; why == nil || !strings.Contains(why.Error(), "--relay") {
		t.Errorf("with the relay off: %v", why)
	}
	c := config()
	c.Relay, c.HostsOnly = true, true
	wantRefusal(t, "with a list of hosts", newWorld(t, c).host(owner.Address, "").why, protocol.ReasonForbidden)

	c.HostsOnly, c.MaxRooms = false, 3
	w := newWorld(t, c)
	w.create(owner)
	h := w.host(owner.Address, "")
	wantRefusal(t, "a third from an address", w.host(owner.Address, "").why, protocol.ReasonRoomLimit)
	w.host(stranger.Address, "").heard()
	_, err := w.Lobby.Create(stranger, lobby.Settings{})
	wantRefusal(t, "a fourth on the server", err, protocol.ReasonRoomLimit)

	ann := w.guest(h.from(owner))
	if _, err := w.Lobby.BanNetwork(operator, owner.Address.String(), 0, ""); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "a guest at a banned address", ann.why, protocol.ReasonBanned)
	wantRefusal(t, "another", w.guest(h.from(owner)).why, protocol.ReasonBanned)
	wantRefusal(t, "a new host there", w.host(owner.Address, "").why, protocol.ReasonBanned)
	h.heard("\x02\x01\x00\x00", "\x04\x01\x00")
	w.host(owner.Address, h.Token).heard() // the owner is spared
}

func TestWhatAnOwnerCanDoToARelayRoom(t *testing.T) {
	w := relayWorld(t)
	h := w.host(owner.Address, "")
	room, err := w.Lobby.Claim(owner, h.Token)
	if err != nil {
		t.Fatal(err)
	}
	console := w.openConsole(room, owner)
	defer console.Close()
	wantRefusal(t, "a stranger's lock", simnet.Err(room.Do(stranger, lobby.Action{Verb: lobby.Lock})),
		protocol.ReasonForbidden)
	for _, verb := range []lobby.Verb{lobby.Pause, lobby.Resume, lobby.Restart, lobby.Set, lobby.Say} {
		wantRefusal(t, string(verb), simnet.Err(room.Do(owner, simnet.Action(verb, "bots 1"))), protocol.ReasonForbidden)
	}
	wantRefusal(t, "a Peer", w.try("ann", h.from(stranger), nil).Err, protocol.ReasonForbidden)

	ann := w.guest(h.from(stranger))
	w.do(h, lobby.Lock, "")
	wantRefusal(t, "when locked", w.guest(h.from(stranger)).why, protocol.ReasonLocked)
	w.do(h, lobby.Unlock, "")
	w.do(h, lobby.Kick, "1")
	wantRefusal(t, "kicked", ann.why, protocol.ReasonKicked)
	wantRefusal(t, "a second kick", simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Kick, Name: "1"})),
		protocol.ReasonSettings)
	w.do(h, lobby.Ban, "Peer 1") // who has left
	wantRefusal(t, "when banned", w.guest(h.from(stranger)).why, protocol.ReasonBanned)
	w.do(h, lobby.Unban, "peer 1")
	w.guest(h.from(stranger)).heard()

	if err := simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Rekey})); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "the host with the old token", h.why, protocol.ReasonForbidden)
	wantRefusal(t, "its return", w.host(owner.Address, h.Token).why, protocol.ReasonNoRoom)
	w.host(owner.Address, console.HostToken()).heard()

	events, _ := console.Events()
	var types []string
	for _, event := range events {
		types = append(types, event.Type)
	}
	const want = "create claim join lock unlock kick leave ban unban join rekey leave leave rejoin"
	if got := strings.Join(types, " "); got != want {
		t.Errorf("the events are %s", got)
	}
}

func TestGuessingCountsWithoutAHello(t *testing.T) {
	w := relayWorld(t)
	h := w.host(owner.Address, "")
	_, created := w.create(owner)
	wrong := lobby.Arrival{Code: "AAAAA", Address: stranger.Address}
	refused := func(reason string) int {
		o, _ := w.Lobby.Overview(operator)
		return o.Refusals[reason]
	}
	for range 11 {
		w.Dial(wrong, 0)
	}
	if refused("no-room") != 10 || refused("guessing") != 1 || w.Lobby.Relays(h.from(stranger)) {
		t.Fatal("the guesses were not counted")
	}
	// From here on, no code can be told from another.
	for _, code := range []string{wrong.Code, h.Code, created.Code} {
		w.Dial(lobby.Arrival{Code: code, Address: stranger.Address}, 0)
	}
	w.Run(1900 * time.Millisecond)
	if refused("guessing") != 1 {
		t.Error("some code was refused sooner than the others")
	}
	w.Run(200 * time.Millisecond)
	if refused("guessing") != 4 {
		t.Error("some code was not refused")
	}
	w.host(stranger.Address, h.Token).heard() // a token is no guess
}
