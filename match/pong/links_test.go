package pong_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/protocol"
	"sallyport/tools/simnet"
	"sallyport/tools/spec"
)

// A rally is a game that counts what happens to the ball at the players' sides.
type rally struct {
	*match.Runner
	t   *testing.T
	eye pong.Predictor // a spectator who is told every tick
	now protocol.Tick

	crossings, held, heldTicks int
	saved                      map[protocol.Tick]bool // on a screen, by the ball's time
	missed                     []protocol.Tick        // on the server
}

func (r *rally) Step(moves *match.Moves, out match.Outbox) {
	before := r.eye.Latest().Ball
	r.Runner.Step(moves, out)
	r.now++
	if err := r.eye.Snapshot(&protocol.Snapshot{Tick: r.now, State: r.AppendState(nil, protocol.NoSeat)}); err != nil {
		r.t.Fatal(err)
	}
	state := r.eye.Latest()
	switch side, atSide := state.Ball.Touch.Side(); {
	case !atSide || !state.Guarded(side):
	case state.Ball.Open:
		r.heldTicks++
	default:
		r.crossings++
		if before.Open {
			r.held++
		}
		if state.Ball.Out {
			r.missed = append(r.missed, state.Ball.Time)
		}
	}
}

func (r *rally) savesLost() (lost int) {
	for _, time := range r.missed {
		if r.saved[time] {
			lost++
		}
	}
	return lost
}

// A saver follows the ball, not quite well enough, and notes the saves on its screen.
type saver struct {
	pong.Predictor
	rally  *rally
	random *rand.Rand
	slip   int64
}

func (s *saver) steer(view protocol.Moment) int64 {
	if s.random.IntN(20) == 0 {
		s.slip = s.random.Int64N(2400) - 1200
	}
	if picture := s.Picture(view); picture.Side >= 0 {
		return picture.Court[picture.Side].Along(picture.Ball.At) + s.slip - s.Paddle()
	}
	return 0
}

func (s *saver) Command(number uint32, view protocol.Moment) protocol.Command {
	command, picture := s.Predictor.Command(number, view), s.Picture(view)
	side, atSide := picture.Ball.Touch.Side()
	if atSide && side == picture.Side && !picture.Ball.Open && !picture.Ball.Out {
		s.rally.saved[picture.Ball.Time] = true
	}
	return command
}

// playOn has players, each on a link of their own, warm up for ten minutes, so that nobody is out.
func playOn(t *testing.T, players int, roundTrip time.Duration, lossPercent int, change func(*match.Mode)) *rally {
	t.Helper()
	r, mode := &rally{t: t, saved: map[protocol.Tick]bool{}}, pong.Mode(arenas.Builtin())
	start := mode
	mode.Make = func(p match.Params) match.Game {
		r.Runner = start.Start(p)
		return r
	}
	change(&mode)
	w := simnet.New(t, lobby.Config{Modes: []match.Mode{mode}, MaxRooms: 1, RoomsPerAddress: 1})
	created, err := w.Lobby.Create(host, lobby.Settings{"arena": "open"})
	if err == nil {
		err = r.eye.Start(&protocol.Welcome{Game: []byte(pong.Name), Seat: protocol.NoSeat, Setup: r.AppendSetup(nil)})
	}
	if err != nil {
		t.Fatal(err)
	}
	random, savers := rand.New(rand.NewPCG(1, 2)), make([]saver, players)
	for i := range savers {
		s := &savers[i]
		s.rally, s.random, s.Steer = r, random, s.steer
		p := w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: "ann", RoundTrip: roundTrip, Game: s})
		p.Link.SetLoss(float64(lossPercent)/100, random)
	}
	r.crossings, r.held, r.heldTicks, r.missed = 0, 0, 0, nil // the court has been changing
	w.Run(10 * time.Minute)
	for i := range savers {
		if savers[i].Corrections() > players { // the court changes with each who comes
			t.Errorf("paddle %d was corrected %d times", i, savers[i].Corrections())
		}
	}
	return r
}

// The table in docs/netcode.md is this test's output, so it cannot go stale.
func TestThePublishedTable(t *testing.T) {
	var table strings.Builder
	for _, link := range [][2]int{{80, 0}, {80, 1}, {80, 2}, {150, 2}} {
		for _, players := range []int{2, 4, 8} {
			roundTrip := time.Duration(link[0]) * time.Millisecond
			ours := playOn(t, players, roundTrip, link[1], func(*match.Mode) {})
			textbook := playOn(t, players, roundTrip, link[1], func(m *match.Mode) { *m = simnet.WithoutCatchUp(*m) })
			both := func(format string, figure func(*rally) float64) {
				fmt.Fprintf(&table, "| "+format+" ("+format+") ", figure(ours), figure(textbook))
			}
			fmt.Fprintf(&table, "| %d | %d | %d ", link[0], link[1], players)
			both("%.1f", func(r *rally) float64 { return 100 * float64(r.held) / float64(r.crossings) })
			both("%.0f", func(r *rally) float64 { return float64(r.heldTicks) * 1000 / protocol.TickRate / 10 })
			both("%.0f", func(r *rally) float64 { return float64(r.savesLost()) })
			table.WriteString("|\n")
			if ours.savesLost() > 0 || len(ours.saved) < 200 {
				t.Errorf("%d players on %v: %d of %d saves did not count", players, link, ours.savesLost(), len(ours.saved))
			}
		}
	}
	spec.Published(t, "netcode.md", table.String())
}
