package wsgate

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is how long a test waits for what should come at once. Only a failing test waits it out.
const patience = 30 * time.Second

// A gate is a Server with a running lobby, on a loopback port.
type gate struct {
	*Server
	t         *testing.T
	address   string
	logged    lockedBuffer
	stopLobby func()
}

// A setup is how a test's gate differs from the usual.
type setup struct {
	ConnsPerAddress int
	TrustedProxies  []netip.Prefix
	Origins         []string
	PublicURL       string
}

func (s setup) open(rooms *lobby.Lobby, log *slog.Logger) *Server {
	return New(&Flags{PublicURL: s.PublicURL, Origins: s.Origins, proxies: s.TrustedProxies},
		&server.Server{Lobby: rooms, ConnsPerAddress: s.ConnsPerAddress, Config: lobby.Config{Log: log}})
}

func startGate(t *testing.T, cfg setup, adjust ...func(*lobby.Config)) *gate {
	t.Helper()
	g := &gate{t: t}
	config := lobby.Config{
		Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}, Open: lobby.Settings{},
		MaxRooms: 16, RoomsPerAddress: 2,
	}
	for _, f := range adjust {
		f(&config)
	}
	rooms, err := lobby.New(config, time.Now())
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	g.Server, g.address = cfg.open(rooms, slog.New(slog.NewTextHandler(&g.logged, nil))), listener.Addr().String()

	var running, serving sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	running.Go(func() { _ = rooms.Run(ctx) })
	serving.Go(func() {
		if err := g.Serve(listener); err != nil {
			t.Errorf("Serve: %v", err)
		}
	})
	g.stopLobby = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(func() {
		g.stopLobby()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		must(t, g.Shutdown(ctx))
		serving.Wait()
		if len(g.roster.all)+g.roster.counted.Len() > 0 {
			t.Errorf("the roster still holds %v", g.roster.all)
		}
	})
	return g
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// An answer is an HTTP response, read to its end.
type answer struct {
	status int
	header http.Header
	body   string
}

// headers makes a header of "Name: value" lines.
func headers(lines ...string) http.Header {
	header := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ": ")
		header.Add(name, value)
	}
	return header
}

func (g *gate) read(response *http.Response) answer {
	g.t.Helper()
	body, err := io.ReadAll(response.Body)
	must(g.t, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

func (g *gate) get(path string, header ...string) answer {
	g.t.Helper()
	request, err := http.NewRequestWithContext(g.t.Context(), http.MethodGet, "http://"+g.address+path, nil)
	must(g.t, err)
	request.Header, request.Close = headers(header...), true
	response, err := http.DefaultClient.Do(request)
	must(g.t, err)
	defer response.Body.Close()
	return g.read(response)
}

// knock asks for a WebSocket. The client is nil if it was refused.
func (g *gate) knock(path string, header ...string) (*client, answer) {
	g.t.Helper()
	ws, response, err := new(websocket.Dialer).Dial("ws://"+g.address+path, headers(header...))
	if !errors.Is(err, websocket.ErrBadHandshake) {
		must(g.t, err)
	}
	defer response.Body.Close()
	if ws == nil {
		return nil, g.read(response)
	}
	g.t.Cleanup(func() { ws.Close() })
	must(g.t, ws.NetConn().SetDeadline(time.Now().Add(patience)))
	return &client{t: g.t, ws: ws}, g.read(response)
}

// expect knocks, and checks the status of the answer.
func (g *gate) expect(status int, path string, header ...string) *client {
	g.t.Helper()
	c, got := g.knock(path, header...)
	if got.status != status {
		g.t.Fatalf("%s with %q: got %d %s, want %d", path, header, got.status, got.body, status)
	}
	return c
}

func (g *gate) hello(path string, header ...string) *client {
	g.t.Helper()
	c := g.expect(http.StatusSwitchingProtocols, path, header...)
	c.say((&protocol.Hello{Name: []byte("ann")}).Append(nil))
	return c
}

func (g *gate) join(path string, header ...string) *client {
	g.t.Helper()
	c := g.hello(path, header...)
	must(g.t, c.welcome.Decode(c.await(protocol.TypeWelcome)))
	must(g.t, c.room.Decode(c.await(protocol.TypeRoom)))
	return c
}

type client struct {
	t       *testing.T
	ws      *websocket.Conn
	welcome protocol.Welcome
	room    protocol.Room
}

func (c *client) say(msg []byte) {
	c.t.Helper()
	must(c.t, c.ws.WriteMessage(websocket.BinaryMessage, msg))
}

// await skips to the next message of a type.
func (c *client) await(want protocol.Type) []byte {
	c.t.Helper()
	for {
		_, msg, err := c.ws.ReadMessage()
		must(c.t, err)
		if protocol.TypeOf(msg) == want {
			return msg
		}
	}
}

// keepsPlaying waits for snapshots that were made after this call, and acknowledges all on the way.
func (c *client) keepsPlaying() {
	c.t.Helper()
	c.say((&protocol.Ping{}).Append(nil))
	for ponged, fresh := false, 0; fresh < 3; {
		_, msg, err := c.ws.ReadMessage()
		must(c.t, err)
		ponged = ponged || protocol.TypeOf(msg) == protocol.TypePong
		var snapshot protocol.Snapshot
		if snapshot.Decode(msg) == nil {
			c.say((&protocol.Input{Epoch: c.welcome.Epoch, Ack: uint16(snapshot.Tick)}).Append(nil))
			if ponged {
				fresh++
			}
		}
	}
}

// isRejected checks that the connection ends with a Reject and a close frame that say the same.
func (c *client) isRejected(want protocol.Reason) {
	c.t.Helper()
	var reject protocol.Reject
	must(c.t, reject.Decode(c.await(protocol.TypeReject)))
	if reject.Reason != want || len(reject.Text) == 0 {
		c.t.Fatalf("rejected as %v, %q; want %v", reject.Reason, reject.Text, want)
	}
	_, msg, err := c.ws.ReadMessage()
	closed, ok := errors.AsType[*websocket.CloseError](err)
	if !ok || closed.Code != want.CloseCode() || closed.Text == "" || !bytes.HasPrefix(reject.Text, []byte(closed.Text)) {
		c.t.Fatalf("after the Reject %q came %x, %v; want close code %d", reject.Text, msg, err, want.CloseCode())
	}
	c.ws.Close()
}
