package game_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/game"
	"sallyport/protocol"
	"sallyport/protocol/wire"
	"sallyport/tools/simnet"
	"sallyport/tools/spec"
)

type place struct{ x, y uint16 }

// walked is tag's movement, on a field without edges.
func (p place) walked(command game.Command) place {
	const speed = 7
	return place{p.x + speed*uint16(int8(command[0])), p.y + speed*uint16(int8(command[1]))}
}

// field is what the two ways of writing a game share.
type field struct{ places [game.MaxSeats]place }

func (*field) Join(game.Seat, game.Score) {}
func (*field) Leave(game.Seat)            {}
func (*field) Score(game.Seat) game.Score { return game.Score{} }

func (f *field) AppendState(dst []byte, _ game.Seat) []byte {
	return wire.Writer(dst).U16(f.places[0].x).U16(f.places[0].y)
}

// inMove moves its players as the tutorial teaches.
type inMove struct{ field }

func (g *inMove) Move(seat game.Seat, move *game.Move, _ game.Outbox) {
	g.places[seat] = g.places[seat].walked(move.Command)
}

func (*inMove) Step(*game.Moves, game.Outbox) {}

// inStep has the five methods alone.
type inStep struct{ field }

func (g *inStep) Step(moves *game.Moves, _ game.Outbox) {
	for seat := range moves {
		g.places[seat] = g.places[seat].walked(moves[seat].Command)
	}
}

// A walker changes its way three times a second. It predicts, and counts corrections, as a game's page does.
type walker struct {
	random      *rand.Rand
	command     game.Command
	commands    client.History[game.Command]
	at          place
	corrections int
}

func (*walker) Start(*protocol.Welcome) error     { return nil }
func (*walker) Event(protocol.Tick, []byte) error { return nil }

func (w *walker) Command(number uint32, _ protocol.Moment) game.Command {
	if w.random.IntN(20) == 0 {
		w.command = game.Command{byte(w.random.IntN(3) - 1), byte(w.random.IntN(3) - 1)}
	}
	w.commands.Add(number, w.command)
	w.at = w.at.walked(w.command)
	return w.command
}

func (w *walker) Snapshot(snapshot *protocol.Snapshot) error {
	r := wire.NewReader(snapshot.State)
	at := place{r.U16(), r.U16()}
	for command := range w.commands.After(snapshot.Applied) {
		at = at.walked(*command)
	}
	if at != w.at {
		w.at, w.corrections = at, w.corrections+1
	}
	return r.Done()
}

func correctionsAMinute(t *testing.T, g game.Game, roundTripMs, lossPercent int) float64 {
	t.Helper()
	const minutes = 10
	mode := game.Mode("walk", func(game.Params) game.Game { return g })
	world := simnet.New(t, lobby.Config{Modes: []match.Mode{mode}, Open: lobby.Settings{"minutes": "120"}})
	w := &walker{random: rand.New(rand.NewPCG(1, 2))}
	p := world.Join(simnet.Visit{
		Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "ann", Game: w,
		RoundTrip: time.Duration(roundTripMs) * time.Millisecond,
	})
	p.Link.SetLoss(float64(lossPercent)/100, rand.New(rand.NewPCG(3, 4)))
	world.Run(minutes * time.Minute)
	if p.Err != nil || w.commands.Newest() < 59*game.TickRate*minutes {
		t.Fatalf("after %d commands: %v", w.commands.Newest(), p.Err)
	}
	return float64(w.corrections) / minutes
}

// The table in docs/netcode.md is this test's output, so it cannot go stale.
func TestThePublishedTable(t *testing.T) {
	var table strings.Builder
	for _, link := range [][2]int{{150, 0}, {80, 1}, {80, 2}, {150, 2}} {
		with := correctionsAMinute(t, new(inMove), link[0], link[1])
		without := correctionsAMinute(t, new(inStep), link[0], link[1])
		fmt.Fprintf(&table, "| %d | %d | %.1f | %.1f |\n", link[0], link[1], with, without)
		if with > 2 {
			t.Errorf("at %d ms and %d%% loss, a game with Move is corrected %.1f times a minute", link[0], link[1], with)
		}
	}
	spec.Published(t, "netcode.md", table.String())
}
