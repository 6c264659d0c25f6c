package dial_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"sallyport/protocol"
	"sallyport/protocol/rejoin"
	"sallyport/wsgate/dial"
)

func TestParseReadsWhatPeoplePaste(t *testing.T) {
	for text, want := range map[string]dial.Link{
		"localhost:8080":                      {Host: "localhost:8080"},
		"[::1]:8080/":                         {Host: "[::1]:8080"},
		"WSS://a.example/relay":               {Host: "a.example", Secure: true},
		"ws://a.example/room/K7QX2/":          {Host: "a.example", Code: "K7QX2"},
		"a.example/watch/k7-qx2":              {Host: "a.example", Code: "k7-qx2", Watch: true},
		"a.example/replay/abc2":               {Host: "a.example", Code: "abc2", Watch: true, Replay: true},
		"https://a.example/room/K7#host=00ff": {Host: "a.example", Secure: true, Code: "K7", HostToken: "00ff"},
		"a.example/game/":                     {Host: "a.example", Base: "/game"},
		"a.example/my/games/room/K7.":         {Host: "a.example", Base: "/my/games", Code: "K7"},

		"a.example/x/play/?server=b.example/y&room=K7":          {Host: "b.example", Base: "/y", Code: "K7"},
		"http://a.example/play/?server=wss://b.example&room=K7": {Host: "b.example", Secure: true, Code: "K7"},
	} {
		got, err := dial.Parse(" " + text + "\n")
		if err != nil || got != want {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
		want.HostToken = ""
		if again, err := dial.Parse(got.Server() + got.Path()); err != nil || again != want {
			t.Errorf("%q: written and read again, it is %+v, %v", text, again, err)
		}
	}
	for _, text := range []string{
		"", ":8080", "ftp://a.example", "a b", "a.example/room/", "a/replay", "a.example/x y#host=secret", "a/../room/K7",
	} {
		if got, err := dial.Parse(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestRefusalsCanBeShown(t *testing.T) {
	const said, shown = "Not\x1b[2J\nnow.", "Not [2J now."
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/busy" {
			http.Error(w, said, http.StatusTooManyRequests)
		} else if ws, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			_ = ws.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(4007, said)) // the client checks
			ws.Close()
		}
	}))
	defer server.Close()
	link, _ := dial.Parse(server.URL)

	_, err := link.Dial(t.Context(), "/busy", dial.Options{})
	if err == nil || err.Error() != shown+" (HTTP 429)" {
		t.Errorf("before the upgrade: %v", err)
	}
	conn, err := link.Dial(t.Context(), "/", dial.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_, err = conn.Read()
	want := protocol.Refusal{Reason: protocol.ReasonLocked, Text: shown}
	if refusal, ok := errors.AsType[*protocol.Refusal](err); !ok || *refusal != want || rejoin.Transient(err) {
		t.Errorf("after it: %v", err)
	}
}
