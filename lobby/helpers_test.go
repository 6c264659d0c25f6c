package lobby_test

import (
	"errors"
	"net/netip"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

var (
	owner    = lobby.Actor{ID: "SHA256:owner", Address: netip.MustParseAddr("192.0.2.10")}
	stranger = lobby.Actor{ID: "SHA256:stranger", Address: netip.MustParseAddr("192.0.2.20")}
	operator = lobby.Actor{ID: "SHA256:operator", Operator: true, Address: netip.MustParseAddr("192.0.2.30")}
)

func config() lobby.Config {
	return lobby.Config{
		Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}, Open: lobby.Settings{},
		MaxRooms: 16, RoomsPerAddress: 2, PublicURL: "http://play.example/", SSHCommand: "ssh play.example",
	}
}

type world struct {
	*simnet.World
	t *testing.T
}

func newWorld(t *testing.T, config lobby.Config) world {
	t.Helper()
	return world{simnet.New(t, config), t}
}

// create makes a room as over SSH.
func (w world) create(by lobby.Actor) (*lobby.Room, *lobby.Created) {
	w.t.Helper()
	created, err := w.Lobby.Create(by, lobby.Settings{})
	if err != nil {
		w.t.Fatal(err)
	}
	return w.find(created.Code), created
}

func (w world) find(code string) *lobby.Room {
	w.t.Helper()
	room, err := w.Lobby.Find(operator, code)
	if err != nil {
		w.t.Fatal(err)
	}
	return room
}

func (w world) openConsole(room *lobby.Room, by lobby.Actor) *lobby.Console {
	w.t.Helper()
	console, err := room.OpenConsole(by)
	if err != nil {
		w.t.Fatal(err)
	}
	return console
}

func (w world) try(name string, arrival lobby.Arrival, token []byte) *simnet.Player {
	w.t.Helper()
	return w.Join(simnet.Visit{Arrival: arrival, Name: name, Token: token, Game: new(shooter.Predictor)})
}

func (w world) join(name string, room *lobby.Room) *simnet.Player {
	w.t.Helper()
	return w.rejoin(name, room, nil)
}

func (w world) rejoin(name string, room *lobby.Room, token []byte) *simnet.Player {
	w.t.Helper()
	p := w.try(name, lobby.Arrival{Code: room.Status().Code}, token)
	if p.Err != nil {
		w.t.Fatal(p.Err)
	}
	return p
}

// settle lets what was just done reach everybody.
func (w world) settle() { w.Run(100 * time.Millisecond) }

func (w world) drop(p *simnet.Player) {
	p.Link.Hangup()
	w.settle()
}

func wantRefusal(t *testing.T, what string, err error, want protocol.Reason) {
	t.Helper()
	if refusal, ok := errors.AsType[*protocol.Refusal](err); !ok || refusal.Reason != want || refusal.Text == "" {
		t.Errorf("%s: got %v, want a refusal for %v", what, err, want)
	}
}

// scripted is a game whose Step is the test's to add to.
type scripted struct {
	*match.Runner
	before func(moves *match.Moves)
}

func (g scripted) Step(moves *match.Moves, out match.Outbox) {
	g.before(moves)
	g.Runner.Step(moves, out)
}

func withGame(wrap func(*match.Runner) match.Game) lobby.Config {
	c := config()
	plain := c.Modes[0]
	c.Modes[0].Make = func(p match.Params) match.Game { return wrap(plain.Start(p)) }
	return c
}

// strafer runs in circles.
func strafer() *shooter.Predictor {
	return &shooter.Predictor{Steer: func(view protocol.Moment) shooter.Command {
		return shooter.Command{Strafe: 1, Yaw: shooter.Angle(view * 4)}
	}}
}
