package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"sallyport/protocol"
	"sallyport/tools/browser"
)

// keepSockets lists the page's WebSockets in window.sockets.
const keepSockets = `window.sockets = [];
	WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } }`

// sayHello returns JavaScript that joins by a bare socket, with a token that is given in JavaScript, in hex.
func sayHello(path, token string) string {
	return fmt.Sprintf(`new Promise((welcomed) => {
		const token = (%s.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
		const socket = new WebSocket(location.origin.replace('http', 'ws') + %q);
		socket.onopen = () => socket.send(Uint8Array.of(1, 1, 0, 1, 120, token.length, ...token));
		socket.onmessage = ({ data }) => {
			// A Ping for each Scores keeps the seat, however slow the test.
			if (new Uint8Array(data)[0] === 7) socket.send(Uint8Array.of(8, 0, 0, 0, 0, 0, 0));
			welcomed();
		};
	})`, token, path)
}

func ninthPlayer(t *testing.T, s *site) {
	t.Helper()
	code := s.createRoom().Code
	crowd := s.open("/health", keepSockets)
	crowd.ExpectError("favicon")
	for range protocol.MaxSeats {
		browser.Eval[any](crowd, sayHello("/room/"+code, "''"))
	}
	page := s.open("/room/"+code, keepSockets)
	page.Type("#name", "ninth")
	page.Click("#play")
	page.WaitText("#start-error", "seats are taken")
	page.Click("#watch-instead")
	waitAt(page, s.url+"/watch/"+code)
	page.Reload()
	page.Wait("sallyport.seat === 255")
	page.Press("Enter")
	page.WaitText("#take-seat", "Number 1 in line")
	page.KeyDown("Tab")
	page.WaitText("#watchers", "ninth")

	browser.Eval[any](crowd, "sockets[0].send(Uint8Array.of(12, 6, 0))") // gives up the seat
	waitAt(page, s.url+"/room/"+code)
	page.Reload()
	page.Wait("sallyport.seat === 0")

	page.Press("Escape")
	page.Click("#change-role")
	waitAt(page, s.url+"/watch/"+code)
	browser.Eval[any](page, "sockets[0].close()")
	page.Wait("sockets.length === 2 && sallyport.seat === 255")
	page.Click("#take-seat")
	page.Wait("sallyport.self")
}

func otherVersion(t *testing.T, s *site) {
	t.Helper()
	page := s.open("/", keepSockets, `{
		const { send } = WebSocket.prototype;
		WebSocket.prototype.send = function (hello) { send.call(this, hello.with(1, 99)); };
	}`)
	page.Type("#name", "ann")
	page.Click("#play")
	page.WaitText("#start-error", "version")
	if tries := browser.Eval[int](page, "sockets.length"); tries != 1 {
		t.Errorf("%d tries", tries)
	}
}

func replacedThenStopped(t *testing.T, s *site) {
	t.Helper()
	page := s.enter("/", "ann", "#play")
	browser.Eval[any](page, sayHello("/", "sessionStorage[`sallyport ${location.origin} OPEN seat token`]"))
	page.WaitText("#ended", "somewhere else")
	page.Click("#retry")
	page.Wait("sallyport.seat === 1")

	page.ExpectError("WebSocket")
	s.stop()
	page.WaitText("#reconnecting", "stopping")
}

func refusedUpgrade(t *testing.T, s *site) {
	t.Helper()
	for status, cause := range map[int]string{
		http.StatusForbidden:          "Not from <b>that</b> page.",
		http.StatusTooManyRequests:    "Too many from your address.",
		http.StatusServiceUnavailable: "The server is stopping.",
	} {
		refuser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			http.Error(w, cause, status)
		}))
		t.Cleanup(refuser.Close)
		page := s.open("/play/?server="+refuser.URL, keepSockets)
		page.ExpectError(fmt.Sprint(status))
		page.WaitText("#start-error", cause)
		if tries := browser.Eval[int](page, "sockets.length"); tries != 1 {
			t.Errorf("%d tries after %d", tries, status)
		}
	}
}
