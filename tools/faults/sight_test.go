package faults

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// AppendKnown notes what the state would have been with every player in it.
func (g *referee) AppendKnown(dst []byte, viewer protocol.Seat, lead protocol.Tick) []byte {
	msg := g.Runner.AppendKnown(dst, viewer, lead)
	if g.whole != nil {
		g.whole[string(msg[len(dst):])] = g.AppendState(nil, viewer)
	}
	return msg
}

// A twin is a brawler's client as it would be if it were sent every player.
type twin struct {
	shooter.Predictor
	inSight, hidden int // opponents, summed over frames
}

func (w *brawler) Start(welcome *protocol.Welcome) error {
	if w.twin != nil {
		_ = w.twin.Start(welcome) // it fails as the brawler does
	}
	return w.Predictor.Start(welcome)
}

func (w *brawler) Snapshot(s *protocol.Snapshot) error {
	if w.twin != nil {
		err := w.twin.Snapshot(&protocol.Snapshot{Tick: s.Tick, State: w.user.run.whole[string(s.State)]})
		w.user.run.check(err == nil, "%s's twin: %v", w.user.name, err)
	}
	return w.Predictor.Snapshot(s)
}

// checkDrawn fails if the twin would show any of a player whom the brawler lacks.
func (w *brawler) checkDrawn(view protocol.Moment) {
	drawn := w.Figures(view)
	for seat, f := range w.twin.Figures(view) {
		gone := f.Life != w.twin.Latest().Figures[seat].Life // a body that is about to vanish cannot pop into view
		shows := f.Present && !gone && protocol.Seat(seat) != w.Seat() && showsAny(w.Setup(), w.Camera(), f.Place)
		switch {
		case shows && !drawn[seat].Present:
			w.user.run.fail("%s, at %v, was not sent seat %d, at %v", w.user.name, w.Camera(), seat, f.Place)
		case shows:
			w.twin.inSight++
		case f.Present && !drawn[seat].Present:
			w.twin.hidden++
		}
	}
}

func showsAny(setup *shooter.Setup, camera, figure shooter.Place) bool {
	sin, cos := math.Sincos(math.Atan2(float64(figure.Y-camera.Y), float64(figure.X-camera.X)))
	for _, aside := range []float64{-1, 0, 1} {
		by := aside * float64(setup.Tuning.Radius)
		if setup.Sees(camera, shooter.Place{X: figure.X - shooter.Length(by*sin), Y: figure.Y + shooter.Length(by*cos)}) {
			return true
		}
	}
	return false
}

func TestNobodyPopsIntoViewOnAnyLinkOfTheTable(t *testing.T) {
	arenas := []string{"bazaar", "warehouse", "courtyard"}
	for i := range max(*seeds/defaultSeeds, 2) * len(simnet.TableOfLinks) {
		link, arena := simnet.TableOfLinks[i%len(simnet.TableOfLinks)], arenas[i%len(arenas)]
		t.Run(fmt.Sprint(i, link, arena), func(t *testing.T) {
			r := &run{t: t, seed: uint64(i), random: rand.New(rand.NewPCG(uint64(i), 1)), totals: new(totals)}
			r.whole, r.roundTrip = map[string][]byte{}, time.Millisecond
			r.open(lobby.Settings{"arena": arena, "frags": "999"})
			for range protocol.MaxSeats {
				r.arrive()
				u := r.users[len(r.users)-1]
				u.roundTrip, u.jitter, u.lossPercent, u.Drift = link.RoundTrip, link.Jitter, link.LossPercent, 0
				u.setLink()
			}
			for r.Now() < time.Minute {
				r.tick()
			}
			if twin := r.users[0].game.contestant.(*brawler).twin; twin.inSight == 0 || twin.hidden == 0 {
				t.Errorf("too little happened: %d in sight, %d hidden", twin.inSight, twin.hidden)
			}
		})
	}
}
