package host_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"go.uber.org/goleak"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
	"sallyport/wsgate"
	"sallyport/wsgate/dial"
	"sallyport/wsgate/internal/host"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is how long a test waits for what should come at once.
const patience = 30 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A party is a relay server, and the host command connected to it.
type party struct {
	t       *testing.T
	server  *lobby.Lobby
	link    dial.Link
	printed map[string]string
	uplink  net.Conn // the server's end of the host's first connection
	ctrlC   func()
	ended   chan error
}

// firstNoted is a listener that hands over the first connection that it accepts.
type firstNoted struct {
	net.Listener
	first chan net.Conn
}

func (l firstNoted) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	select {
	case l.first <- conn:
	default:
	}
	return conn, err
}

func start(t *testing.T) *party {
	t.Helper()
	modes := []match.Mode{shooter.Deathmatch(arenas.Builtin())}
	rooms, err := lobby.New(lobby.Config{Modes: modes, Relay: true, MaxRooms: 1, RoomsPerAddress: 1}, time.Now())
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	flags := &wsgate.Flags{PublicURL: "https://play.example", PortableSockets: true}
	gate := wsgate.New(flags, &server.Server{Lobby: rooms})
	program := &server.Program{Builtin: modes, Modes: func([]*arenas.Arena) []match.Mode { return modes }}
	flags.Offer(program)
	_, err = kong.Must(program.Host).Parse([]string{listener.Addr().String()})
	must(t, err)
	noted := firstNoted{listener, make(chan net.Conn, 1)}
	ctx, ctrlC := context.WithCancel(t.Context())
	p := &party{t: t, server: rooms, ctrlC: ctrlC, ended: make(chan error, 1), printed: map[string]string{}}
	output, out := io.Pipe()

	var parts sync.WaitGroup
	parts.Go(func() { _ = gate.Serve(noted) }) // a failure shows in every dial
	parts.Go(func() {
		_ = rooms.Run(t.Context())
		_ = gate.Shutdown(t.Context()) // which has ended, so this cuts everybody off
	})
	parts.Go(func() {
		defer out.Close()
		p.ended <- program.Host.(*host.Flags).Host(ctx, out, slog.New(slog.DiscardHandler))
	})
	t.Cleanup(parts.Wait)
	for lines := bufio.NewScanner(output); lines.Scan() && lines.Text() != ""; {
		label, value, _ := strings.Cut(lines.Text(), ": ")
		p.printed[label] = value
	}
	output.Close()
	p.link, p.uplink = dial.Link{Host: listener.Addr().String(), Code: p.printed["code"]}, <-noted.first
	return p
}

type guest struct {
	*dial.Conn
	t       *testing.T
	welcome protocol.Welcome
}

func (p *party) try(name string, token []byte) (*guest, error) {
	p.t.Helper()
	conn, err := p.link.Dial(p.t.Context(), p.link.Path(), dial.Options{})
	must(p.t, err)
	giveUp := time.AfterFunc(patience, func() { conn.Close() })
	p.t.Cleanup(func() { giveUp.Reset(0) })
	g := &guest{Conn: conn, t: p.t}
	g.say(&protocol.Hello{Name: []byte(name), Token: token})
	msg, err := g.until(protocol.TypeWelcome)
	if err == nil {
		err = g.welcome.Decode(msg)
	}
	return g, err
}

func (p *party) join(name string, token []byte) *guest {
	p.t.Helper()
	g, err := p.try(name, token)
	must(p.t, err)
	return g
}

func (g *guest) say(msg interface{ Append([]byte) []byte }) {
	_ = g.Write(msg.Append(nil)) // the next read says why not
}

// until skips to the next message of a type. A Reject is an error.
func (g *guest) until(want protocol.Type) ([]byte, error) {
	for {
		msg, err := g.Read()
		if err != nil || protocol.TypeOf(msg) == want {
			return msg, err
		}
		if reject := new(protocol.Reject); reject.Decode(msg) == nil {
			return nil, protocol.Refuse(reject.Reason, "%s", reject.Text)
		}
	}
}

func (g *guest) await(want protocol.Type) []byte {
	g.t.Helper()
	msg, err := g.until(want)
	must(g.t, err)
	return msg
}

func (g *guest) isSentAway(want protocol.Reason) {
	g.t.Helper()
	_, err := g.until(0)
	wantRefusal(g.t, err, want)
}

func wantRefusal(t *testing.T, err error, want protocol.Reason) {
	t.Helper()
	if refusal, ok := errors.AsType[*protocol.Refusal](err); !ok || refusal.Reason != want {
		t.Errorf("got %v, want a refusal for %v", err, want)
	}
}

func TestPlayersGetTheirSeatsBackAfterTheLinkDrops(t *testing.T) {
	p := start(t)
	p.join("ann", nil)
	bo := p.join("bo", nil)
	var room protocol.Room
	must(t, room.Decode(bo.await(protocol.TypeRoom)))
	invite := "https://play.example/room/" + p.link.Code
	if string(room.Invite) != invite || p.printed["invite"] != invite {
		t.Errorf("players are told %s, and the host %v", room.Invite, p.printed)
	}

	p.uplink.Close()
	bo.isSentAway(protocol.ReasonSilent)
	relayed, err := p.server.Find(lobby.Actor{}, p.link.Code)
	must(t, err)
	for began := time.Now(); !relayed.Status().Relay.HostConnected; time.Sleep(time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatal("the host did not come back")
		}
	}
	back := p.join("whoever", bo.welcome.Token[:])
	if back.welcome.Seat != 1 || string(back.welcome.Name) != "bo" {
		t.Errorf("bo came back as %s in seat %d", back.welcome.Name, back.welcome.Seat)
	}

	p.ctrlC()
	back.isSentAway(protocol.ReasonClosed)
	if must(t, <-p.ended); !relayed.Status().Closed {
		t.Error("the relay's room is still open")
	}
}

func TestWhatOneGuestDoesTouchesNoOther(t *testing.T) {
	p := start(t)
	ann, guesser := p.join("ann", nil), p.join("guesser", nil)
	for range 12 {
		guesser.say(&protocol.Control{Action: protocol.ActionPresentToken, Argument: []byte("00")})
		guesser.await(protocol.TypeNotice)
	}
	must(t, guesser.Write(make([]byte, protocol.MaxClientMessage+1)))
	guesser.isSentAway(protocol.ReasonMalformed)
	guesser.isSentAway(protocol.ReasonKicked) // the relay's close, after the Reject

	ann.say(&protocol.Ping{})
	ann.await(protocol.TypePong)
	link, err := dial.Parse(p.printed["host link"])
	must(t, err)
	owner := p.join("bo", nil)
	owner.say(&protocol.Control{Action: protocol.ActionPresentToken, Argument: []byte(link.HostToken)})
	owner.await(protocol.TypeOwner)
}

func TestTheCommandEndsWithItsRelayRoom(t *testing.T) {
	p := start(t)
	room, err := p.server.Find(lobby.Actor{}, p.link.Code)
	must(t, err)
	must(t, simnet.Err(room.Do(lobby.Actor{Token: p.printed["relay token"]}, lobby.Action{Verb: lobby.Close})))
	wantRefusal(t, <-p.ended, protocol.ReasonClosed)
}
