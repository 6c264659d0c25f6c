package shooter_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
	"sallyport/tools/spec"
)

// A link is the network between a marksman and the server. If it loses packets, the target's is the same.
type link struct {
	roundTrip, jitter time.Duration
	drift             float64
	lossPercent       int
	textbook          bool // the client is Fixed, and the server does not catch up
	// hiccup, if set, is how long both directions stall every five seconds, as on a crowded Wi-Fi.
	hiccup time.Duration
}

// A trial is what a marksman went through on a link.
type trial struct {
	minutes                   float64
	corrections               int
	ticks, late, queued, most int // late ones had no command; queued is summed over snapshots
	snapshots                 int
	viewDelay                 time.Duration   // summed over ticks
	fastest, slowest          protocol.Moment // that the view moved in a tick
	seen, confirmed           int
	strides                   []float64 // of the target on the screen, in a frame, as parts of a run
}

func (r *trial) lateShare() float64      { return 100 * float64(r.late) / float64(r.ticks) }
func (r *trial) confirmedShare() float64 { return 100 * float64(r.confirmed) / float64(r.seen) }
func (r *trial) reserve() float64        { return float64(r.queued) / float64(r.snapshots) }

// roughShare is that of the frames in which the target, who never rests, stood frozen or jumped.
func (r *trial) roughShare() float64 {
	rough := 0
	for _, stride := range r.strides {
		if stride == 0 || stride > 2 {
			rough++
		}
	}
	return 100 * float64(rough) / float64(len(r.strides))
}

func (r *trial) meanDelay() time.Duration {
	return (r.viewDelay / time.Duration(r.ticks)).Round(time.Millisecond)
}

// metered is the marksman's game, which also reads the server's reports on its queue.
type metered struct {
	shooter.Predictor
	*trial
	last protocol.Snapshot
	made uint32 // commands
}

func (m *metered) Command(number uint32, view protocol.Moment) protocol.Command {
	m.made = number
	return m.Predictor.Command(number, view)
}

func (m *metered) Snapshot(s *protocol.Snapshot) error {
	if m.last.Applied > 0 {
		m.late += max(int(s.Tick-m.last.Tick)-int(s.Applied-m.last.Applied), 0)
		m.queued, m.most, m.snapshots = m.queued+int(s.Queued), max(m.most, int(s.Queued)), m.snapshots+1
	}
	m.last = *s
	return m.Predictor.Snapshot(s)
}

// dodger changes its mind about which way to run three times a second.
func dodger(random *rand.Rand) func(protocol.Moment) shooter.Command {
	var c shooter.Command
	return func(protocol.Moment) shooter.Command {
		if random.IntN(20) == 0 {
			c.Forward, c.Strafe = int8(random.IntN(3)-1), int8(random.IntN(2)*2-1)
		}
		return c
	}
}

// inTheOpen reports whether no wall of the shooting range is near enough to stop a player.
func inTheOpen(p shooter.Place) bool {
	const margin = shooter.Cell * 3 / 2
	return min(p.X, p.Y, 12*shooter.Cell-p.X, 21*shooter.Cell-p.Y) > margin
}

// try has a marksman dodge about and fire the pistol at a dodging target, anywhere across its drawn width and a little
// beyond, so that edges get their share.
func try(t *testing.T, l link, length time.Duration) *trial {
	t.Helper()
	mode := shooter.Deathmatch([]*arenas.Arena{shootingRange()})
	if l.textbook {
		mode = simnet.WithoutCatchUp(mode)
	}
	w := simnet.New(t, lobby.Config{Modes: []match.Mode{mode}, Open: lobby.Settings{"frags": "999", "minutes": "120"}})
	random, m := rand.New(rand.NewPCG(5, 6)), &metered{trial: new(trial)}
	other := join(w, "target", 0, &shooter.Predictor{Steer: dodger(random)})
	target := other.Welcome.Seat
	p := w.Connect(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "marksman", Game: m})
	p.Link.SetDelay(l.roundTrip, l.jitter, random)
	p.Phase, p.Drift, p.Fixed = 7*time.Millisecond, l.drift, l.textbook
	p.Fast, other.Fast = !l.textbook, !l.textbook
	if l.lossPercent > 0 {
		other.Link.SetDelay(l.roundTrip, l.jitter, random)
		other.Link.SetLoss(float64(l.lossPercent)/100, random)
		p.Link.SetLoss(float64(l.lossPercent)/100, random)
		other.Fixed = l.textbook
	}

	type shot struct {
		hit    bool
		deaths int // of the target, as far as the screen had shown
	}
	var fired [256]shot // by the count of shots, which both ends keep
	var told uint8
	var deaths, shownDeaths, commands int
	dodge, wasAlive := dodger(random), true
	m.Steer = func(view protocol.Moment) shooter.Command {
		c, to, me := dodge(view), m.Figures(view)[target], m.Predicted()
		if wasAlive && !to.Alive() && to.Present {
			shownDeaths++
		}
		wasAlive = to.Alive() || !to.Present
		aside := math.Atan2(0.6*random.Float64()-0.3, cells(me.Place, to.Place))
		turn := math.Atan2(float64(to.Y-me.Y), float64(to.X-me.X)) + aside
		c.Yaw = shooter.Angle(int(math.Round(turn / (2 * math.Pi) * (1 << 16))))
		commands++
		if commands%30 == 0 {
			c.Buttons = shooter.Press
		}
		return c
	}
	m.OnShot = func(hit shooter.Hit) {
		fired[m.Predicted().Shots] = shot{hit.Struck == shooter.StruckPlayer, shownDeaths}
	}
	m.OnEvent = func(e *shooter.Event) {
		switch e.Kind {
		case shooter.EventKill:
			deaths++
		case shooter.EventShot:
			told++
			if s := fired[told]; s.hit && s.deaths == deaths { // otherwise the target had died meanwhile
				m.seen++
				if e.Impacts[0].Struck == shooter.StruckPlayer {
					m.confirmed++
				}
			}
		}
	}

	m.minutes, m.ticks, m.slowest = length.Minutes(), int(length/protocol.TickDuration), math.MaxInt
	w.Until("the game is drawn", 2*time.Second, func() bool { return p.View() > 0 })
	for tick := range m.ticks {
		if l.hiccup > 0 && tick%300 == 0 {
			p.Link.StallUp(l.hiccup)
			p.Link.StallDown(l.hiccup)
		}
		before, was := p.View(), m.Figures(p.View())[target]
		w.Tick()
		is, latest := m.Figures(p.View())[target], m.Latest().Figures[target]
		if latest.Alive() && latest.Life == was.Life && !was.Shield && inTheOpen(is.Place) {
			m.strides = append(m.strides, float64(is.Distance(was.Place))/float64(m.Setup().Tuning.Speed))
		}
		m.viewDelay += p.ViewDelay()
		m.fastest, m.slowest = max(m.fastest, p.View()-before), min(m.slowest, p.View()-before)
	}
	if p.Err != nil {
		t.Fatal(p.Err)
	}
	m.corrections = m.Corrections()
	return m.trial
}

// The table in docs/netcode.md is this test's output, so it cannot go stale.
func TestThePublishedTable(t *testing.T) {
	var table strings.Builder
	for _, q := range simnet.TableOfLinks {
		l := link{roundTrip: q.RoundTrip, jitter: q.Jitter, lossPercent: q.LossPercent, drift: -0.0001}
		ours := try(t, l, 5*time.Minute)
		l.textbook = true
		textbook := try(t, l, 5*time.Minute)
		both := func(format string, figure func(*trial) float64) {
			fmt.Fprintf(&table, "| "+format+" ("+format+") ", figure(ours), figure(textbook))
		}
		fmt.Fprintf(&table, "| %d | %d | %d ", l.roundTrip.Milliseconds(), l.jitter.Milliseconds(), l.lossPercent)
		both("%.1f", func(r *trial) float64 { return float64(r.corrections) / r.minutes })
		both("%.2f", (*trial).lateShare)
		both("%.1f", (*trial).reserve)
		both("%.0f", func(r *trial) float64 { return float64(r.meanDelay().Milliseconds()) })
		both("%.2f", (*trial).roughShare)
		both("%.1f", (*trial).confirmedShare)
		table.WriteString("|\n")

		if ours.confirmedShare() < 97 || ours.seen < 200 || ours.corrections > 2 || ours.reserve() > 2.5 ||
			ours.roughShare() > textbook.roughShare()/10 ||
			l.lossPercent == 0 && (ours.confirmedShare() < 99 || ours.lateShare() >= 0.5) {
			t.Errorf("%+v misses its targets", l)
		}
		// Two snapshots can come in one frame, and each moves the view's clock and its delay by up to 16/256 tick.
		if l.lossPercent == 0 && (ours.slowest < 256-4*16 || ours.fastest > 256+4*16) {
			t.Errorf("on %+v the view jumped: it moved %d to %d/256 tick in a tick", l, ours.slowest, ours.fastest)
		}
	}
	spec.Published(t, "netcode.md", table.String())
}

func TestAClockThatRunsFastOrSlowIsMadeUpFor(t *testing.T) {
	for _, drift := range []float64{-0.01, 0.01} {
		l := link{roundTrip: 100 * time.Millisecond, drift: drift}
		ours := try(t, l, 10*time.Minute)
		l.textbook = true
		fixed := try(t, l, 10*time.Minute)
		if ours.corrections > 0 || ours.most > 4 || ours.meanDelay() > 80*time.Millisecond || fixed.corrections < 30 {
			t.Errorf("with a drift of %v: %+v; unbent: %+v", drift, ours, fixed)
		}
	}
}

func TestHiccupsDelayTheViewButNotThePlayer(t *testing.T) {
	ours := try(t, link{roundTrip: 50 * time.Millisecond, hiccup: 100 * time.Millisecond}, 5*time.Minute)
	if ours.meanDelay() < 130*time.Millisecond || ours.reserve() > 1.1 || ours.corrections > 0 ||
		ours.confirmedShare() < 99 {
		ours.strides = nil
		t.Errorf("got %+v", ours)
	}
}
