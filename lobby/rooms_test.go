package lobby_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

func TestACreatedRoomAsJSON(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	w.join("ann", room)
	status, err := room.StatusFor(owner)
	w.must(err)
	shown := status.JSON()
	shown.HostToken, shown.HostLink = created.HostToken, created.HostLink
	got, err := json.Marshal(shown)
	want := strings.NewReplacer("CODE", created.Code, "TOKEN", created.HostToken, "\n", "").Replace(`
{"code":"CODE","mode":"deathmatch","arena":"courtyard","paused":false,"locked":false,
"invite":"http://play.example/room/CODE","seconds_left":600,"spectators":0,
"players":[{"seat":0,"name":"ann","score":0,"deaths":0,"ping_ms":0,"bot":false,"host":true,"away":false,
"ready":false,"place":1,"jitter_ms":0,"rate":30,"late_percent":0}],
"goal":20,"objective":"first to 20","frags":20,"minutes":10,"bots":0,"skill":"normal","over":false,
"settings":{"chat":"on","delay":"0","handover":"on","rotate":"off","warmup":"off"},"rate":60,
"host_token":"TOKEN","host_link":"http://play.example/room/CODE#host=TOKEN"}`)
	if err != nil || string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCodesAreEasyToReadAndToType(t *testing.T) {
	c := config()
	c.MaxRooms = 200
	w := newWorld(t, c)
	for range c.MaxRooms {
		room, created := w.create(operator)
		if !regexp.MustCompile(`^[^BGILOSUZ01a-z\W_]{5}$`).MatchString(created.Code) {
			t.Fatalf("the code is %q", created.Code)
		}
		if typed := " " + strings.ToLower(created.Code[:2]) + " – " + created.Code[2:] + "-"; w.find(typed) != room {
			t.Fatalf("%q finds another room", typed)
		}
	}
}

func TestRoomLimitsCountBothDoors(t *testing.T) {
	c := config()
	c.MaxRooms = 5
	w := newWorld(t, c)
	home := lobby.Actor{Address: netip.MustParseAddr("2001:db8::1")}
	sameNetwork := lobby.Arrival{Create: &lobby.Settings{}, Address: netip.MustParseAddr("2001:db8::ffff")}
	w.create(home)
	first := w.try("ann", sameNetwork, nil)
	if first.Err != nil {
		t.Fatal(first.Err)
	}
	wantRefusal(t, "a third by WebSocket", w.try("bo", sameNetwork, nil).Err, protocol.ReasonRoomLimit)
	_, err := w.Lobby.Create(home, lobby.Settings{})
	wantRefusal(t, "a third by SSH", err, protocol.ReasonRoomLimit)

	for range 3 {
		w.create(operator)
	}
	_, err = w.Lobby.Create(operator, lobby.Settings{})
	wantRefusal(t, "a sixth", err, protocol.ReasonRoomLimit)

}

func TestBadSettingsAreNamed(t *testing.T) {
	w := newWorld(t, config())
	for query, want := range map[string]string{
		"mode=chess":      `no mode "chess". Choose from: deathmatch`,
		"arena=%1b%5b2J":  `no arena "\x1b[2J". Choose from: courtyard, bazaar, warehouse`,
		"frags=0":         "Frags must be",
		"frags=1000":      "Frags must be",
		"minutes=forever": "Minutes must be",
	} {
		values, _ := url.ParseQuery(query)
		settings := w.Lobby.SettingsFromQuery(values)
		err := w.try("ann", lobby.Arrival{Create: &settings}, nil).Err
		wantRefusal(t, query, err, protocol.ReasonSettings)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q, want %q in it", query, err, want)
		}
	}
	p := w.try("ann", lobby.Arrival{Create: &lobby.Settings{"arena": "Bazaar", "frags": "3", "minutes": "2"}}, nil)
	if string(p.Room.Arena) != "bazaar" || p.Scores.Goal != 3 || p.Scores.Seconds != 120 {
		t.Errorf("good settings gave %s, %+v", p.Room.Arena, p.Scores)
	}
}

func TestRoomsListsOnlyYourOwn(t *testing.T) {
	w := newWorld(t, config())
	_, created := w.create(owner)
	w.try("ann", lobby.Arrival{Create: &lobby.Settings{}}, nil)
	for by, want := range map[lobby.Actor]int{owner: 2, stranger: 1, {}: 1, operator: 3, {Token: created.HostToken}: 2} {
		if got := w.Lobby.Rooms(by); len(got) != want || got[0].Code != lobby.OpenCode {
			t.Errorf("%+v sees %d rooms, want %d", by, len(got), want)
		}
	}
}

func TestWithoutAnOpenMatch(t *testing.T) {
	c := config()
	c.Open = nil
	wantRefusal(t, "joining it", newWorld(t, c).try("ann", lobby.Arrival{Code: "open"}, nil).Err, protocol.ReasonNoRoom)
}

func TestAPanicClosesOneRoom(t *testing.T) {
	var log bytes.Buffer
	c := withGame(func(g *match.Runner) match.Game {
		return scripted{g, func(moves *match.Moves) {
			if moves[1].Active {
				panic("two are too many")
			}
		}}
	})
	c.Log = slog.New(slog.NewTextHandler(&log, nil))
	w := newWorld(t, c)
	room, _ := w.create(owner)
	elsewhere, ann := w.join("cy", w.find(lobby.OpenCode)), w.join("ann", room)
	w.try("bo", lobby.Arrival{Code: room.Status().Code}, nil)
	seen := elsewhere.View()
	w.settle()
	wantRefusal(t, "in the room", ann.Err, protocol.ReasonClosed)
	if elsewhere.Err != nil || elsewhere.View() <= seen {
		t.Errorf("the other room stopped: %v", elsewhere.Err)
	}
	if !regexp.MustCompile(`two are too many.*scripted.Step`).Match(log.Bytes()) {
		t.Errorf("the log has no stack:\n%s", &log)
	}
}

func TestTheFeedTellsAReaderWhatItMissed(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	console := w.openConsole(room, owner)
	w.drop(w.join("ann", room))
	events, missed := console.Events()
	got := fmt.Sprint(events)
	if got != "[created by SHA256:owner ann joined a match started on courtyard ann left]" || missed != 0 {
		t.Errorf("got %s, and missed %d", got, missed)
	}
	for range 200 {
		if err := simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Restart})); err != nil {
			t.Fatal(err)
		}
	}
	events, missed = console.Events()
	if len(events)+missed != 200 || missed == 0 || events[0].By != operator.ID {
		t.Errorf("got %d from %+v on, and missed %d", len(events), events[0], missed)
	}
}
