package sshui_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui"
	"sallyport/sshui/play"
	pongscreen "sallyport/sshui/play/pong"
	shooterscreen "sallyport/sshui/play/shooter"
	"sallyport/tools/terminal"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A world is a server on a real lobby, whose time moves only when the test says so.
type world struct {
	t      *testing.T
	server *sshui.Server
	lobby  *lobby.Lobby
	addr   string
	now    time.Time

	operatorsFile string
}

func newWorld(t *testing.T, adjust ...func(*lobby.Config)) *world {
	t.Helper()
	cfg := lobby.Config{
		Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}, Open: lobby.Settings{},
		MaxRooms: 16, RoomsPerAddress: 2, PublicURL: "http://play.example:8080",
	}
	for _, f := range adjust {
		f(&cfg)
	}
	w := &world{t: t, now: time.Date(2030, 1, 2, 15, 4, 5, 0, time.UTC)}
	var err error
	w.lobby, err = lobby.New(cfg, w.now)
	w.must(err)
	data := t.TempDir()
	w.operatorsFile = filepath.Join(data, "operators")
	w.server, err = sshui.New(&sshui.Flags{
		PublicSSH: "play.example:2222", TerminalPlayers: 3,
		Games: play.Games{shooter.Name: shooterscreen.New, pong.Name: pongscreen.New},
	}, &server.Server{Command: "pongd", Lobby: w.lobby, DataDir: data, DialNode: elsewhere, ConnsPerAddress: 2})
	w.must(err)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.addr = l.Addr().String()
	served := make(chan error, 1)
	go func() { served <- w.server.Serve(l) }()
	t.Cleanup(func() {
		w.must(w.server.Shutdown(context.Background()))
		w.must(<-served)
	})
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) dial(key ssh.Signer) *terminal.Client {
	w.t.Helper()
	return terminal.Dial(w.t, w.addr, terminal.ClientConfig(key))
}

// host returns a visitor with a key of their own.
func (w *world) host() *terminal.Client {
	w.t.Helper()
	return w.dial(terminal.NewKey(w.t))
}

// operator returns a visitor whose new key has been added to the operators file.
func (w *world) operator() *terminal.Client {
	w.t.Helper()
	key := terminal.NewKey(w.t)
	others, _ := os.ReadFile(w.operatorsFile) // there may be none yet
	w.must(os.WriteFile(w.operatorsFile, append(others, ssh.MarshalAuthorizedKey(key.PublicKey())...), 0o600))
	return w.dial(key)
}

// dismissOperators takes every key out of the operators file.
func (w *world) dismissOperators() {
	w.t.Helper()
	w.must(os.WriteFile(w.operatorsFile, nil, 0o600))
}

// tick plays a little over a second, in which every room publishes its status.
func (w *world) tick() { w.play(1100 * time.Millisecond) }

func (w *world) play(d time.Duration) {
	for range d / protocol.TickDuration {
		w.now = w.now.Add(protocol.TickDuration)
		w.lobby.Step(w.now)
	}
}

func (w *world) room(code string) *lobby.Room {
	w.t.Helper()
	room, err := w.lobby.Find(lobby.Actor{}, code)
	w.must(err)
	return room
}

// A player is a client that says what the test gives it to say, and listens to nothing.
type player struct {
	says [][]byte
	gone bool
}

func (p *player) Receive() (msg []byte, err error) {
	if p.gone {
		return nil, io.EOF
	}
	if len(p.says) > 0 {
		msg, p.says = p.says[0], p.says[1:]
	}
	return msg, nil
}

func (*player) Send([]byte)             {}
func (*player) SetWatching(bool)        {}
func (*player) Flush()                  {}
func (*player) Close(*protocol.Refusal) {}

func (p *player) ping(ms uint16) {
	p.says = append(p.says, (&protocol.Ping{RoundTripMs: ms}).Append(nil))
}

func (w *world) join(code, name string, pingMs uint16) *player {
	p := &player{says: [][]byte{(&protocol.Hello{Name: []byte(name)}).Append(nil)}}
	p.ping(pingMs)
	w.lobby.Admit(p, lobby.Arrival{Code: code, Address: netip.MustParseAddr("192.0.2.1")})
	w.tick()
	return p
}

// ask runs a command that must succeed, and decodes its JSON.
func ask[T any](t *testing.T, client *terminal.Client, command string) (answer T) {
	t.Helper()
	got := client.Run(command + " --json")
	if err := json.Unmarshal([]byte(got.Stdout), &answer); err != nil || got.Status != 0 || got.Stderr != "" {
		t.Fatalf("%s: %+v (%v)", command, got, err)
	}
	return answer
}

// newRoom presses the key for a new room, and returns its code.
func newRoom(screen *terminal.Screen) string {
	screen.WaitFor("n new room")
	screen.Send("n")
	return screen.WaitMatch(`Code +([A-Z2-9]{5})`)[1]
}
