package simnet

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/client"
	"sallyport/protocol"
)

// A World is a lobby and its clients, all stepped by the test's goroutine.
type World struct {
	Lobby *lobby.Lobby

	t       testing.TB
	config  lobby.Config
	now     time.Duration
	players []*Player
}

var origin = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// New starts a lobby. Its codes and tokens are the same in every run.
func New(t testing.TB, config lobby.Config) *World {
	t.Helper()
	if config.Random == nil {
		config.Random = rand.NewChaCha8([32]byte{})
	}
	w := &World{t: t, config: config}
	w.Start()
	return w
}

// Start starts another lobby on the same store, after Stop or Kill.
func (w *World) Start() {
	w.t.Helper()
	var err error
	w.Lobby, err = lobby.New(w.config, origin.Add(w.now))
	if err != nil {
		w.t.Fatal(err)
	}
}

// Stop ends the lobby as SIGTERM does. Its players are stepped no more.
func (w *World) Stop() {
	w.t.Helper()
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	if err := w.Lobby.Run(ended); err != nil {
		w.t.Fatal(err)
	}
	w.Kill()
}

// Kill is like Stop, but the lobby saves nothing more.
func (w *World) Kill() { w.Lobby, w.players = nil, nil }

// Now returns how long the world has run.
func (w *World) Now() time.Duration { return w.now }

// Tick steps the lobby once, and then every player.
func (w *World) Tick() {
	w.now += protocol.TickDuration
	w.Lobby.Step(origin.Add(w.now))
	tick := w.now
	for _, p := range w.players {
		w.now = tick + p.Phase // each link has one client, so no client can tell that the clock goes back
		p.step(w.now)
	}
	w.now = tick
}

// Run ticks for d.
func (w *World) Run(d time.Duration) {
	for range d.Round(protocol.TickDuration) / protocol.TickDuration {
		w.Tick()
	}
}

// Skip lets d pass without a tick, and then ticks for a second. It is for long waits in which nobody is connected.
func (w *World) Skip(d time.Duration) {
	w.now += d - time.Second
	w.Run(time.Second)
}

// Until ticks until done, and fails the test if that takes longer than limit.
func (w *World) Until(what string, limit time.Duration, done func() bool) {
	w.t.Helper()
	for end := w.now + limit; !done(); w.Tick() {
		if w.now >= end {
			w.t.Fatalf("waited %v in vain until %s", limit, what)
		}
	}
}

// Dial opens a bare connection to the lobby.
func (w *World) Dial(arrival lobby.Arrival, roundTrip time.Duration) *Link {
	if !arrival.Address.IsValid() {
		arrival.Address = netip.MustParseAddr("192.0.2.1")
	}
	link := NewLink(w.Now, roundTrip)
	w.Lobby.Admit(link, arrival)
	return link
}

// A Visit says how a player comes in.
type Visit struct {
	lobby.Arrival
	Name      string
	Token     []byte
	RoundTrip time.Duration
	Game      client.Game
}

// A Player is a real client at the end of a link.
type Player struct {
	*client.Client
	Link *Link
	// Hidden makes it a tab in the background, which pings but neither draws nor plays.
	Hidden bool
	// Phase is how long after each of the server's ticks it draws a frame, less than a tick.
	Phase time.Duration
	// Drift is how much faster than the server's its clock runs: 0.01 for 1%.
	Drift float64
	// Heard, if set, is called after the client has taken each message.
	Heard func(protocol.Type)
	// Err is what ended it: a *protocol.Refusal from the server, or a message that it could not read.
	Err error
}

// Join connects a player, and ticks until it has been refused or has settled in.
func (w *World) Join(v Visit) *Player {
	w.t.Helper()
	p := w.Connect(v)
	w.Until(v.Name+" is answered", time.Second+v.RoundTrip, func() bool { return p.Err != nil || p.View() > 0 })
	return p
}

// Connect connects a player, and does not tick.
func (w *World) Connect(v Visit) *Player {
	p := &Player{Link: w.Dial(v.Arrival, v.RoundTrip)}
	p.Client = client.New(protocol.Hello{Name: []byte(v.Name), Token: v.Token}, v.Game, p.Link.Write)
	w.players = append(w.players, p)
	return p
}

// Forget stops stepping p, whose link stays as it is.
func (w *World) Forget(p *Player) {
	w.players = slices.DeleteFunc(w.players, func(other *Player) bool { return other == p })
}

// Clock returns what p's own clock reads at a time of the world's.
func (p *Player) Clock(at time.Duration) time.Duration {
	return at + time.Duration(float64(at)*p.Drift)
}

func (p *Player) step(now time.Duration) {
	for p.Err == nil {
		msg, arrived := p.Link.Read()
		if msg == nil {
			break
		}
		p.Err = p.Receive(p.Clock(arrived), msg)
		if p.Err == nil && p.Heard != nil {
			p.Heard(protocol.TypeOf(msg))
		}
	}
	switch {
	case p.Err != nil:
	case p.Hidden:
		p.Ping(p.Clock(now))
	default:
		p.Advance(p.Clock(now))
	}
}
