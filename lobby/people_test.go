package lobby_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

func TestWhatEndsAConnectionEndsNoOther(t *testing.T) {
	hello := (&protocol.Hello{Name: []byte("mal")}).Append(nil)
	for name, c := range map[string]struct {
		sends [][]byte
		after time.Duration
		want  protocol.Reason
	}{
		"bytes that are no message": {[][]byte{{0xde, 0xad}}, 0, protocol.ReasonMalformed},
		"the same after Hello":      {[][]byte{hello, {0xde, 0xad}}, 0, protocol.ReasonMalformed},
		"an empty message":          {[][]byte{hello, {}}, 0, protocol.ReasonMalformed},
		"a cut Hello":               {[][]byte{hello[:5]}, 0, protocol.ReasonMalformed},
		"a cut Input":               {[][]byte{hello, {4, 1}}, 0, protocol.ReasonMalformed},
		"a cut Ping":                {[][]byte{hello, {8, 1}}, 0, protocol.ReasonMalformed},
		"an unknown Control":        {[][]byte{hello, {12, 99, 0}}, 0, protocol.ReasonMalformed},
		"a server's message":        {[][]byte{hello, new(protocol.Pong).Append(nil)}, 0, protocol.ReasonMalformed},
		"another version":           {[][]byte{{1, 2, 0}}, 0, protocol.ReasonVersion},
		"a bad name":                {[][]byte{(&protocol.Hello{Name: []byte("a\nb")}).Append(nil)}, 0, protocol.ReasonName},
		"a Ping before Hello":       {[][]byte{new(protocol.Ping).Append(nil)}, 0, protocol.ReasonOrder},
		"a second Hello":            {[][]byte{hello, hello}, 0, protocol.ReasonOrder},
		"no Hello":                  {nil, 10 * time.Second, protocol.ReasonSilent},
		"silence":                   {[][]byte{hello}, 30 * time.Second, protocol.ReasonSilent},
	} {
		w := newWorld(t, config())
		open := w.find(lobby.OpenCode)
		ann, link := w.join("ann", open), w.Dial(lobby.Arrival{Code: lobby.OpenCode}, 0)
		for _, msg := range c.sends {
			link.Write(msg)
		}
		w.Run(c.after - time.Second)
		if link.Closed {
			t.Errorf("%s: closed early", name)
		}
		seen := ann.View()
		w.Run(1100 * time.Millisecond)
		var last []byte
		for msg, _ := link.Read(); msg != nil; msg, _ = link.Read() {
			last = msg
		}
		var reject protocol.Reject
		if err := reject.Decode(last); err != nil || reject.Reason != c.want || !link.Closed {
			t.Errorf("%s: the last message is % x, want a Reject for %v", name, last, c.want)
		}
		if o, _ := w.Lobby.Overview(operator); len(o.Refusals) != 1 || o.Refusals[c.want.String()] != 1 {
			t.Errorf("%s was counted as %v", name, o.Refusals)
		}
		if ann.Err != nil || ann.View()-seen < protocol.Tick(60).Moment() || len(open.Status().JSON().Players) != 1 {
			t.Errorf("%s: the match did not go on: %v, %+v", name, ann.Err, open.Status())
		}
	}
}

func fill(w world, room *lobby.Room) (players []*simnet.Player) {
	for range protocol.MaxSeats {
		players = append(players, w.join("Sixteen letters!", room))
	}
	return players
}

func TestAFullRoom(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	players := fill(w, room)
	if got := string(players[7].Welcome.Name); got != "Sixteen letter-8" {
		t.Errorf("the eighth of one name is called %q", got)
	}
	wantRefusal(t, "a ninth", w.try("ann", lobby.Arrival{Code: created.Code}, nil).Err, protocol.ReasonFull)
	for range 32 {
		if p := w.try("ann", lobby.Arrival{Code: created.Code, Watch: true}, nil); p.Welcome.Seat != protocol.NoSeat {
			t.Fatalf("a spectator has seat %d: %v", p.Welcome.Seat, p.Err)
		}
	}
	wantRefusal(t, "a 33rd", w.try("ann", lobby.Arrival{Code: created.Code, Watch: true}, nil).Err, protocol.ReasonFull)
}

func TestAPlayerWhoIsAwayKeepsTheSeatForTwoMinutes(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	absent := fill(w, room)[3]
	absent.Hidden = true
	w.Run(118 * time.Second)
	wantRefusal(t, "early", w.try("ann", lobby.Arrival{Code: created.Code}, nil).Err, protocol.ReasonFull)
	w.Run(5 * time.Second)
	if !room.Status().JSON().Players[3].Away || absent.Welcome.Seat != 3 {
		t.Fatalf("while nobody wants the seat: %+v", room.Status().JSON().Players[3])
	}
	if ann := w.join("ann", room); ann.Welcome.Seat != 3 || absent.Welcome.Seat != protocol.NoSeat || absent.Err != nil {
		t.Errorf("the newcomer has seat %d, the absentee %d: %v", ann.Welcome.Seat, absent.Welcome.Seat, absent.Err)
	}
}

// generous gives five points to whoever joins it with none, the first time only.
type generous struct {
	*match.Runner
	given *bool
}

func (g generous) Join(seat protocol.Seat, score match.Score) {
	if !*g.given {
		score.Points, *g.given = 5, true
	}
	g.Runner.Join(seat, score)
}

func TestComingBack(t *testing.T) {
	type back struct {
		Seat, Score int
		Name        string
		Host        bool
	}
	drop := func(w world, _ *lobby.Room, p *simnet.Player) { w.drop(p) }
	nothing := func(world, *lobby.Room, *simnet.Player) {}
	for name, c := range map[string]struct {
		meanwhile func(w world, room *lobby.Room, ann *simnet.Player)
		token     bool
		want      back
	}{
		"by token": {drop, true, back{0, 5, "ann", true}},
		"by token, past a newcomer": {func(w world, r *lobby.Room, p *simnet.Player) {
			w.drop(p)
			w.join("cy", r)
		}, true, back{0, 5, "ann", true}},
		"by token, into the next match": {func(w world, r *lobby.Room, p *simnet.Player) {
			w.drop(p)
			_ = simnet.Err(r.Do(owner, lobby.Action{Verb: lobby.Restart}))
		}, true, back{0, 0, "ann", true}},
		"by token, while connected": {nothing, true, back{0, 5, "ann", true}},
		"by name":                   {drop, false, back{0, 5, "ann", false}},
		"by a name that has had its score": {func(w world, r *lobby.Room, p *simnet.Player) {
			w.drop(p)
			w.join("ann", r)
		}, false, back{2, 0, "ann-2", false}},
		"by name, after the hold": {func(w world, _ *lobby.Room, p *simnet.Player) {
			w.drop(p)
			w.Run(time.Minute)
		}, false, back{0, 5, "ann", false}},
		"by name, while connected": {nothing, false, back{2, 0, "ann-2", false}},
	} {
		given := new(true)
		w := newWorld(t, withGame(func(g *match.Runner) match.Game { return generous{g, given} }))
		room, _ := w.create(owner)
		*given = false
		ann := w.join("ann", room)
		w.join("bo", room)
		c.meanwhile(w, room, ann)
		var token []byte
		if c.token {
			token = ann.Welcome.Token[:]
		}
		wasConnected := !ann.Link.Closed
		again := w.rejoin("ann", room, token)
		var got back
		for _, p := range room.Status().JSON().Players {
			if p.Seat == int(again.Welcome.Seat) {
				got = back{p.Seat, p.Score, p.Name, p.Host}
			}
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
		if wasConnected && c.token {
			wantRefusal(t, name, ann.Err, protocol.ReasonReplaced)
		}
	}
}

func TestRejoiningIsNoWayOutOfAFight(t *testing.T) {
	w := newWorld(t, withBots())
	room, created := w.create(owner)
	w.set(room, "bots 8") // one of whom keeps her seat warm
	before, after := new(shooter.Predictor), new(shooter.Predictor)
	before.Steer = func(protocol.Moment) shooter.Command { return shooter.Command{Forward: 1} }
	ann := w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: "ann", Game: before})
	w.join("bo", room)
	w.Run(3 * time.Second)
	w.drop(ann)
	w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: "ann", Token: ann.Welcome.Token[:], Game: after})
	if was, is := before.Self(), after.Self(); is.Place != was.Place || is.Shield {
		t.Errorf("left as %+v, and came back as %+v", was, is)
	}
}

func TestComingAndGoingCostsNobodyElseTheirToken(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	w.openConsole(room, owner)
	ann := w.join("ann", room)
	w.drop(ann)
	for range 50 {
		w.drop(w.from(dorm, "mal", created.Code, nil))
	}
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Lock})))
	w.rejoin("ann", room, ann.Welcome.Token[:])
}

func TestTimeSpentWatchingMakesNobodyHost(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	ann := w.join("ann", room)
	ann.Control(protocol.ActionWatch, "")
	w.settle()
	bo := w.join("bo", room)
	w.rejoin("ann", room, ann.Welcome.Token[:])
	if bo.Room.Host != bo.Welcome.Seat {
		t.Errorf("the host is in seat %d", bo.Room.Host)
	}
}

func TestATokenComesBackByTheRulesOfTheWayIn(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	player := w.join("ann", room)
	watcher := w.try("ann", lobby.Arrival{Code: created.Code, Watch: true}, player.Welcome.Token[:])
	wantRefusal(t, "the player", player.Err, protocol.ReasonReplaced)
	again := w.rejoin("ann", room, watcher.Welcome.Token[:])
	if watcher.Welcome.Seat != protocol.NoSeat || again.Welcome.Seat == protocol.NoSeat ||
		room.Status().JSON().Spectators != 0 {
		t.Errorf("the watcher had seat %d, and the player has %d", watcher.Welcome.Seat, again.Welcome.Seat)
	}
}

func TestGuessingMakesAnAddressWaitButNotThoseWhoBelong(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	ann := w.join("ann", room)
	from := func(code string) lobby.Arrival { return lobby.Arrival{Code: code, Address: owner.Address} }
	neighbour := lobby.Actor{ID: "SHA256:neighbour", Address: owner.Address}
	for i := range 5 {
		wantRefusal(t, "by WebSocket", w.try("mal", from(fmt.Sprint("AAAA", i)), nil).Err, protocol.ReasonNoRoom)
		_, err := w.Lobby.Find(neighbour, "nope")
		wantRefusal(t, "by SSH", err, protocol.ReasonNoRoom)
	}
	neighbour.Token = strings.Repeat("0", 32)
	wantRefusal(t, "the eleventh", simnet.Err(room.Do(neighbour, lobby.Action{Verb: lobby.Pause})),
		protocol.ReasonGuessing)
	wantRefusal(t, "a right code", w.try("mal", from(created.Code), nil).Err, protocol.ReasonGuessing)

	if _, err := w.Lobby.Find(owner, created.Code); err != nil {
		t.Errorf("the owner: %v", err)
	}
	if err := w.try("ann", from(created.Code), ann.Welcome.Token[:]).Err; err != nil {
		t.Errorf("a player with a token: %v", err)
	}
	if err := w.try("bo", from(lobby.OpenCode), nil).Err; err != nil {
		t.Errorf("the open match: %v", err)
	}
	w.Run(time.Minute)
	if err := w.try("mal", from(created.Code), nil).Err; err != nil {
		t.Errorf("a minute later: %v", err)
	}
}

func TestStrangersCannotFillTheLogNorCrowdOutAControl(t *testing.T) {
	var log bytes.Buffer
	c := config()
	c.Log = slog.New(slog.NewTextHandler(&log, nil))
	w := newWorld(t, c)
	room, _ := w.create(owner)
	for range 60 {
		for range 100 {
			w.Dial(lobby.Arrival{}, 0).Write([]byte("nonsense"))
		}
		w.Tick()
	}
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Pause})))
	w.Tick()
	text := log.String()
	if n := strings.Count(text, "msg=refuse"); n > 2010 || !strings.Contains(text, "left out") ||
		!strings.Contains(text, "msg=pause") {
		t.Errorf("6000 refusals made %d lines, and the log ends in %s", n, text[len(text)-300:])
	}
}

func TestTheLogSaysWhoDidWhatAndKeepsNoSecret(t *testing.T) {
	var log bytes.Buffer
	c := config()
	c.Log = slog.New(slog.NewTextHandler(&log, nil))
	w := newWorld(t, c)
	room, created := w.create(owner)
	ann := w.join("ann", room)
	ann.Control(protocol.ActionPresentToken, created.HostToken)
	ann.Control(protocol.ActionPause, "")
	w.try("mal", lobby.Arrival{Code: "a\n\x1b[2J"}, nil)
	for _, want := range []string{"msg=pause room=" + created.Code + " by=ann", "reason=no-room"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q:\n%s", want, &log)
		}
	}
	for _, secret := range []string{created.HostToken, fmt.Sprintf("%x", ann.Welcome.Token), "\x1b", "a\n"} {
		if strings.Contains(log.String(), secret) {
			t.Errorf("the log has %q:\n%s", secret, &log)
		}
	}
}

func TestNobodyPassesForABot(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	for asked, want := range map[string]string{
		"Sprocket [bot]": "Sprocket", "Cog  ( BOT )": "Cog", "[[bot]bot] Al": "Al", "[b0t]": "Player",
		"robot [x]": "robot [x]", " two  words ": "two words",
	} {
		if got := string(w.join(asked, room).Welcome.Name); got != want {
			t.Errorf("%q is called %q, want %q", asked, got, want)
		}
	}
}

func TestWhatIsSaidKeepsItsJoiners(t *testing.T) {
	const persian, family = "می\u200cخواهم", "👩\u200d👧"
	w := newWorld(t, config())
	room, _ := w.create(owner)
	ann := w.join("ann", room)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Say, Text: persian + "\u202e\n" + family})))
	w.settle()
	if string(ann.Notice.Text) != persian+" "+family {
		t.Errorf("ann read %+q", ann.Notice.Text)
	}
}
