package wsgate

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/protocol/relay"
)

func withRelay(c *lobby.Config) { c.Relay = true }

func (g *gate) open(path string, header ...string) *client {
	g.t.Helper()
	return g.expect(http.StatusSwitchingProtocols, path, header...)
}

// resume comes back as a page does, with the token as text.
func (g *gate) resume(token string) *client {
	g.t.Helper()
	c := g.open("/relay", "Sec-WebSocket-Protocol: resume")
	must(g.t, c.ws.WriteMessage(websocket.TextMessage, []byte(token)))
	return c
}

func (c *client) next() []byte {
	c.t.Helper()
	_, msg, err := c.ws.ReadMessage()
	must(c.t, err)
	return msg
}

func (c *client) hears(want string) {
	c.t.Helper()
	if got := c.next(); string(got) != want {
		c.t.Fatalf("got %.40q, want %.40q", got, want)
	}
}

func (c *client) opened() (room relay.Room) {
	c.t.Helper()
	must(c.t, room.Decode(c.next()[relay.HeaderBytes:]))
	return room
}

// isClosed checks that the next thing to come is a close frame.
func (c *client) isClosed(want protocol.Reason, text string) {
	c.t.Helper()
	_, msg, err := c.ws.ReadMessage()
	closed, ok := errors.AsType[*websocket.CloseError](err)
	if !ok || closed.Code != want.CloseCode() || !strings.Contains(closed.Text, text) {
		c.t.Fatalf("got %x, %v; want close code %d and %q", msg, err, want.CloseCode(), text)
	}
	c.ws.Close()
}

func TestTheRelayFromOpenToClose(t *testing.T) {
	g := startGate(t, setup{}, withRelay)
	host := g.open("/relay")
	room := host.opened()
	ann := g.open("/room/" + room.Code)
	host.hears("\x02\x01\x00\x00")
	bo := g.open("/watch/" + room.Code)
	host.hears("\x02\x02\x00\x01")

	ping := (&protocol.Ping{}).Append(nil) // which the gate would answer, if it read it
	ann.say(ping)
	host.hears("\x03\x01\x00" + string(ping))
	longest := strings.Repeat("x", relay.MaxMessage)
	host.say([]byte("\x03\x00\x00" + longest))
	ann.hears(longest)
	bo.hears(longest)
	bo.ws.Close()
	host.hears("\x04\x02\x00")

	host.ws.Close()
	ann.isClosed(protocol.ReasonSilent, "host has lost its connection")
	g.resume("00").isClosed(protocol.ReasonNoRoom, "host token")
	g.resume("").isClosed(protocol.ReasonMalformed, "host token")
	g.resume(strings.Repeat("0", protocol.MaxClientMessage+1)).isClosed(protocol.ReasonMalformed, "at most")
	host = g.resume(room.Token + "\n")
	if again := host.opened(); again != room || host.ws.Subprotocol() != "resume" {
		t.Fatalf("came back to %v with %q, want %v", again, host.ws.Subprotocol(), room)
	}
	ann = g.open("/room/" + room.Code)
	host.hears("\x02\x03\x00\x00")
	g.open("/room/AAAAA").isRejected(protocol.ReasonNoRoom) // without waiting for a Hello

	g.stopLobby()
	host.isClosed(protocol.ReasonStopping, "stopping")
	ann.isClosed(protocol.ReasonStopping, "stopping")
}

func TestAHostMayComeBackWithItsTokenInTheHandshake(t *testing.T) {
	g := startGate(t, setup{}, withRelay)
	room := g.open("/relay").opened()
	if again := g.open("/relay?token=" + room.Token).opened(); again != room {
		t.Errorf("came back to %v, want %v", again, room)
	}
	if again := g.open("/relay", "Sec-WebSocket-Protocol: resume, "+room.Token).opened(); again != room {
		t.Errorf("came back to %v, want %v", again, room)
	}
	g.open("/relay?token=00").isClosed(protocol.ReasonNoRoom, "host token")
}

func TestAHostThatSendsNoTokenIsToldSo(t *testing.T) {
	g := startGate(t, setup{}, withRelay)
	g.awaitedTokens.Add(maxAwaitedTokens)
	g.resume("00").isClosed(protocol.ReasonUnavailable, "busy")
	g.awaitedTokens.Add(-maxAwaitedTokens)
	silent := g.open("/relay", "Sec-WebSocket-Protocol: resume")
	g.stop() // which ends the wait as its time limit does
	silent.isClosed(protocol.ReasonSilent, "first message")
}

func TestWithTheRelayOffTheRefusalNamesTheFlag(t *testing.T) {
	g := startGate(t, setup{})
	g.open("/relay").isClosed(protocol.ReasonForbidden, "--relay")
	if got := g.get("/relay"); !strings.Contains(got.body, "--relay") {
		t.Errorf("got %+v", got)
	}
}

func TestRelaySocketsPassTheGate(t *testing.T) {
	g := startGate(t, setup{ConnsPerAddress: 2}, withRelay)
	const foreign = "Origin: https://elsewhere.example"
	g.expect(http.StatusForbidden, "/relay", foreign)
	code := g.open("/relay").opened().Code
	g.expect(http.StatusForbidden, "/room/"+code, foreign)
	g.open("/room/" + code)
	g.expect(http.StatusTooManyRequests, "/room/"+code)
	g.expect(http.StatusTooManyRequests, "/relay")
	g.open("/watch/" + code)
}

func TestAGuestWhoDoesNotReadHoldsUpNobody(t *testing.T) {
	g := startGate(t, setup{}, withRelay)
	host := g.open("/relay")
	code := host.opened().Code
	g.open("/room/" + code)
	host.hears("\x02\x01\x00\x00")
	ann := g.open("/room/" + code)
	host.hears("\x02\x02\x00\x00")
	msg := append([]byte{3, 0, 0}, bytes.Repeat([]byte("x"), 60_000)...)
	for range relay.BurstSeconds * relay.HostRate.Bytes / len(msg) {
		host.say(msg)
		ann.hears(string(msg[relay.HeaderBytes:]))
	}
}

func TestAGuestCanAskToBeRefusedByCloseCodesAlone(t *testing.T) {
	g := startGate(t, setup{}, withRelay)
	host := g.open("/relay")
	room := host.opened()
	g.open("/room/ZZZZZ?relay").isClosed(protocol.ReasonNoRoom, "No room has")
	g.open("/room/OPEN?relay").isClosed(protocol.ReasonForbidden, "not relayed")
	g.open("/room/" + room.Code + "?relay")
	if joined := host.next(); relay.Kind(joined[0]) != relay.Joined {
		t.Errorf("with the right code, the host hears %v", joined)
	}
	for range 9 {
		g.open("/room/ZZZZZ?relay").isClosed(protocol.ReasonNoRoom, "No room has")
	}
	g.open("/room/ZZZZZ?relay").isClosed(protocol.ReasonGuessing, "Too many")
}
