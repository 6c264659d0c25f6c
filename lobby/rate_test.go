package lobby_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// rateOf runs for a second, and returns how many snapshots p has had in it.
func (w world) rateOf(p *simnet.Player) (snapshots int) {
	p.Heard = func(message protocol.Type) {
		if message == protocol.TypeSnapshot || message == protocol.TypeDelta {
			snapshots++
		}
	}
	w.Run(time.Second)
	p.Heard = nil
	return snapshots
}

func TestOnlyWhoAsksGetsTheFastRate(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	ann, bo := w.join("ann", room), w.join("bo", room)
	ann.Fast = true
	w.Run(5 * time.Second)
	if fast, normal := w.rateOf(ann), w.rateOf(bo); fast != 60 || normal != 30 {
		t.Errorf("ann gets %d snapshots a second, and bo %d", fast, normal)
	}
	if ann.ViewDelay() > 2*protocol.TickDuration || bo.ViewDelay() < 4*protocol.TickDuration {
		t.Errorf("ann's view is %v behind, and bo's %v", ann.ViewDelay(), bo.ViewDelay())
	}
	if s := room.Status().JSON(); s.Rate != 60 || s.Players[0].Rate != 60 || s.Players[1].Rate != 30 {
		t.Errorf("the status is %+v", s)
	}

	ann.Fast = false
	bo.Control(protocol.ActionRate, "120")
	w.settle()
	if rate := w.rateOf(ann); rate != 30 {
		t.Errorf("ann has asked for the normal rate again, and gets %d", rate)
	}
	if bo.Notice.Kind != protocol.NoticeRefused || w.rateOf(bo) != 30 {
		t.Errorf("bo has asked for a rate that does not exist, and is told %q", bo.Notice.Text)
	}
}

func TestABusyServerTakesTheFastRateBackUnnoticed(t *testing.T) {
	w := newWorld(t, config())
	room := w.find(lobby.OpenCode)
	game := strafer()
	ann := w.Join(simnet.Visit{
		Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "ann", RoundTrip: 40 * time.Millisecond, Game: game,
	})
	ann.Fast = true
	var newest protocol.Tick
	run := func(d, tickTakes time.Duration) {
		t.Helper()
		for range d / protocol.TickDuration {
			before := ann.View()
			w.Lobby.EndTickAfter(tickTakes)
			w.Tick()
			newest = ann.Welcome.Tick + game.Latest().Time
			if pace := float64(ann.View()-before) / float64(protocol.MomentsPerTick); pace < 0.9 || pace > 1.1 {
				t.Fatalf("at %v the view moves at %.2f of its pace", w.Now(), pace)
			}
			if ann.View() > newest.Moment() {
				t.Fatalf("at %v the view has run out of snapshots", w.Now())
			}
		}
	}
	run(5*time.Second, time.Millisecond)
	run(3*time.Second, 9*time.Millisecond) // no tick is late yet
	if rate := w.rateOf(ann); rate != 30 || room.Status().Rate() != 30 {
		t.Errorf("on a busy server ann gets %d snapshots a second", rate)
	}
	run(10*time.Second, 5*time.Millisecond) // with the fast rate, that would be too much again
	if rate := w.rateOf(ann); rate != 30 {
		t.Errorf("once the normal rate has eased the load, ann gets %d", rate)
	}
	run(10*time.Second, time.Millisecond)
	if rate := w.rateOf(ann); rate != 60 || game.Corrections() != 0 {
		t.Errorf("on an idle server ann gets %d, and has had %d corrections", rate, game.Corrections())
	}
}

func TestOneLongTickDoesNotEndTheFastRate(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	w.join("ann", room)
	for tick := range 5 * protocol.TickRate {
		took := time.Millisecond
		if tick%protocol.TickRate == 0 {
			took = 200 * time.Millisecond
		}
		w.Lobby.EndTickAfter(took)
		if w.Tick(); !room.Status().Fast {
			t.Fatalf("the fast rate ended at tick %d", tick)
		}
	}
}

func TestALossyLinkGoesBackToTheNormalRate(t *testing.T) {
	w := newWorld(t, config())
	ann := w.Join(simnet.Visit{
		Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "ann", RoundTrip: 80 * time.Millisecond, Game: strafer(),
	})
	rate := func() int { return w.find(lobby.OpenCode).Status().People[0].Rate() }
	ann.Fast = true
	ann.Link.SetLoss(0.02, rand.New(rand.NewPCG(1, 2)))
	w.Run(10 * time.Second)
	for range 60 {
		if w.Run(time.Second); rate() != 30 {
			t.Fatalf("at %v a lossy link has the fast rate", w.Now())
		}
	}
	ann.Link.SetLoss(0, rand.New(rand.NewPCG(1, 2)))
	w.Until("a mended link has the fast rate", time.Minute, func() bool { return rate() == 60 })
}

// A largeState is a game whose players are sent a kilobyte.
type largeState struct{ *match.Runner }

func (largeState) AppendKnown(dst []byte, _ protocol.Seat, _ protocol.Tick) []byte {
	return append(dst, make([]byte, 1<<10)...)
}

func TestLargeSnapshotsKeepTheNormalRate(t *testing.T) {
	w := newWorld(t, withGame(func(g *match.Runner) match.Game { return largeState{g} }))
	ann := w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "ann", Game: blind()})
	ann.Fast = true
	w.settle()
	if rate := w.rateOf(ann); rate != 30 {
		t.Errorf("ann gets %d snapshots a second", rate)
	}
}
