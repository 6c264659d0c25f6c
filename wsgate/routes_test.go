package wsgate

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"sallyport/lobby"
	"sallyport/match/game"
	"sallyport/match/script/games"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

func TestPlainRequests(t *testing.T) {
	g := startGate(t, setup{})
	const page = "<!doctype html>"
	for path, want := range map[string]answer{
		"/":                   {status: http.StatusOK, body: page},
		"/room/K7QX2":         {status: http.StatusOK, body: page},
		"/room/K7QX2/":        {status: http.StatusOK, body: page},
		"/watch/OPEN":         {status: http.StatusOK, body: page},
		"/play/?room=K7QX2":   {status: http.StatusOK, body: page},
		"/play?room=K7QX2":    {status: http.StatusOK, body: page},
		"/static/index.html":  {status: http.StatusOK, body: page},
		"/health":             {status: http.StatusOK, body: "ok"},
		"/admission":          {status: http.StatusOK, body: "ok"},
		"/create":             {status: http.StatusUpgradeRequired, body: "this path takes a websocket"},
		"/static/":            {status: http.StatusNotFound},
		"/room/K7QX2/further": {status: http.StatusNotFound},
		"/elsewhere":          {status: http.StatusNotFound},
	} {
		if got := g.get(path); got.status != want.status || !strings.HasPrefix(strings.ToLower(got.body), want.body) {
			t.Errorf("GET %s = %d %.40q, want %d %q", path, got.status, got.body, want.status, want.body)
		}
	}
	if got := g.get("/", "Cookie: "+strings.Repeat("x", 2*maxHeaderBytes)); got.status != 431 {
		t.Errorf("a huge header got %d", got.status)
	}
}

func TestEachPathLeadsToItsRoom(t *testing.T) {
	g := startGate(t, setup{})
	owner := g.join("/create?arena=warehouse")
	code := string(owner.room.Code)
	if code == lobby.OpenCode || string(owner.welcome.Arena) != "warehouse" {
		t.Fatalf("/create made room %s on %s", code, owner.welcome.Arena)
	}
	for _, c := range []struct {
		path, code string
		seat       protocol.Seat
	}{
		{"/", lobby.OpenCode, 0},
		{"/watch/OPEN", lobby.OpenCode, protocol.NoSeat},
		{"/room/" + code, code, 1},
		{"/room/" + strings.ToLower(code[:2]+"-%20"+code[2:]), code, 2},
		{"/watch/" + code, code, protocol.NoSeat},
	} {
		if got := g.join(c.path); string(got.room.Code) != c.code || got.welcome.Seat != c.seat {
			t.Errorf("%s led to seat %d of %s, want %d of %s", c.path, got.welcome.Seat, got.room.Code, c.seat, c.code)
		}
	}
}

func TestTheLobbysRefusalsComeAfterTheUpgrade(t *testing.T) {
	g := startGate(t, setup{})
	g.hello("/room/00000").isRejected(protocol.ReasonNoRoom)
	g.hello("/watch/%ff%0a" + strings.Repeat("é", 300)).isRejected(protocol.ReasonNoRoom)
	g.hello("/create?arena=nowhere").isRejected(protocol.ReasonSettings)
}

func TestBytesThatAreNoMessageCloseOnlyThatConnection(t *testing.T) {
	g := startGate(t, setup{ConnsPerAddress: 100})
	bystander := g.join("/")
	for name, c := range map[string]struct {
		kind int
		msg  []byte
	}{
		"garbage":          {websocket.BinaryMessage, []byte{0xde, 0xad, 0xbe, 0xef}},
		"text":             {websocket.TextMessage, []byte(`{"type":"hello"}`)},
		"oversized":        {websocket.BinaryMessage, make([]byte, 1<<20)},
		"empty":            {websocket.BinaryMessage, nil},
		"server-only type": {websocket.BinaryMessage, (&protocol.Pong{}).Append(nil)},
	} {
		t.Log(name)
		for _, offender := range []*client{g.expect(http.StatusSwitchingProtocols, "/"), g.join("/")} {
			must(t, offender.ws.WriteMessage(c.kind, c.msg))
			offender.isRejected(protocol.ReasonMalformed)
			bystander.keepsPlaying()
		}
	}
}

func TestAFloodClosesOnlyThatConnection(t *testing.T) {
	g := startGate(t, setup{})
	bystander, flooder := g.join("/"), g.join("/")
	input := (&protocol.Input{Epoch: flooder.welcome.Epoch}).Append(nil)
	for range 5000 {
		flooder.say(input)
	}
	flooder.isRejected(protocol.ReasonFlood)
	bystander.keepsPlaying()
}

func TestAStalledReaderHoldsNobodyUpAndCanResume(t *testing.T) {
	g := startGate(t, setup{})
	bystander, stalled := g.join("/"), g.join("/")
	const window = 30 // the snapshots that the server sends without an acknowledgement
	next := func(c *client) (snapshot protocol.Snapshot) {
		must(t, snapshot.Decode(c.await(protocol.TypeSnapshot)))
		return snapshot
	}
	acknowledge := func(c *client, tick protocol.Tick) {
		c.say((&protocol.Input{Epoch: c.welcome.Epoch, Ack: uint16(tick)}).Append(nil))
	}
	var present protocol.Tick
	for played := 0; played < 2*window; {
		present = next(bystander).Tick
		acknowledge(bystander, present)
		if present > stalled.welcome.Tick {
			played++
		}
	}

	var waiting protocol.Tick
	for range window {
		waiting = next(stalled).Tick
	}
	acknowledge(stalled, waiting)
	if resumed := next(stalled).Tick; waiting >= present || resumed <= present {
		t.Errorf("stalled until tick %d, it read up to %d and then %d, and so did not skip to the present",
			present, waiting, resumed)
	}
	bystander.keepsPlaying()
	stalled.keepsPlaying()
}

func TestAReplayThatIsNotThereIsNotFound(t *testing.T) {
	if got := startGate(t, setup{}).get("/replay/nonsense/file"); got.status != http.StatusNotFound {
		t.Errorf("got %d %q", got.status, got.body)
	}
}

func TestAReplayFileWithAHostsTextIsOnlyForTheOwner(t *testing.T) {
	w := simnet.New(t, lobby.Config{Modes: games.Modes(), Store: new(simnet.Store), MaxRooms: 2, RoomsPerAddress: 2})
	door, owner := setup{}.open(w.Lobby, slog.New(slog.DiscardHandler)), lobby.Actor{ID: "owner"}
	idle := game.Bot(func(*game.View) protocol.Command { return protocol.Command{} })
	for words, want := range map[string]int{"": http.StatusOK, "heron, anvil, kettle": http.StatusForbidden} {
		created, err := w.Lobby.Create(owner, lobby.Settings{"mode": "sketch", "words": words})
		must(t, err)
		room, err := w.Lobby.Find(owner, created.Code)
		must(t, err)
		w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: "ann", Game: idle(0, 0, nil)})
		w.Run(time.Minute) // a short match is not kept
		id := room.Status().MatchID
		must(t, simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Close})))

		file, err := w.Lobby.Replay(owner, id)
		must(t, err)
		got := httptest.NewRecorder()
		door.ServeHTTP(got, httptest.NewRequest(http.MethodGet, "/replay/"+id+"/file", nil))
		if hasFile := strings.Contains(got.Body.String(), string(file)); got.Code != want || hasFile != (words == "") {
			t.Errorf("with the words %q, a stranger got %d %.60q", words, got.Code, got.Body)
		}
	}
}
