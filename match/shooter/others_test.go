package shooter

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sallyport/match"
	"sallyport/match/client"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

// A viewer is a spectator of a bout, whose snapshots the test delivers.
type viewer struct {
	Predictor
	bout   *bout
	unsent []protocol.Snapshot
	newest protocol.Tick
	script []string // for the browser's tests: [tick, state] is a snapshot, and [view, x, y, ...] a frame
}

func newViewer(b *bout) *viewer {
	v := &viewer{bout: b}
	welcome := protocol.Welcome{Game: []byte(Name), Seat: protocol.NoSeat, Setup: b.AppendSetup(nil)}
	if err := v.Start(&welcome); err != nil {
		b.t.Fatal(err)
	}
	v.frame(false)
	v.frame(false)
	return v
}

// frame plays a tick, and returns what is drawn a little over four ticks behind it.
func (v *viewer) frame(stalled bool) [protocol.MaxSeats]Figure {
	b := v.bout
	b.run(1)
	if b.time%2 == 0 {
		v.unsent = append(v.unsent, protocol.Snapshot{Tick: b.time, State: b.AppendState(nil, protocol.NoSeat)})
	}
	for ; !stalled && len(v.unsent) > 0; v.unsent = v.unsent[1:] {
		if err := v.Snapshot(&v.unsent[0]); err != nil {
			b.t.Fatal(err)
		}
		v.newest = v.unsent[0].Tick
		v.script = append(v.script, fmt.Sprintf(`[%d,"%x"]`, v.newest, v.unsent[0].State))
	}
	view := max(min(b.time.Moment()-1100, (v.newest+client.MaxAhead).Moment()), 0)
	f := v.Figures(view)
	if v.newest > 0 {
		v.script = append(v.script, fmt.Sprintf("[%d,%d,%d,%d,%d]", view, f[0].X, f[0].Y, f[1].X, f[1].Y))
	}
	return f
}

func TestARunnerIsCarriedOnFor200MillisecondsAndThenEasedToTheTruth(t *testing.T) {
	b := newBout(t, cellAt(2, 2))
	b.hold(0, Command{Forward: 1})
	v := newViewer(b)
	var was Place
	for range 28 {
		was = v.frame(false)[0].Place
	}
	var moved protocol.Tick
	for tick := range 70 {
		if tick == 10 {
			b.hold(0, Command{})
		}
		at := v.frame(tick < 24)[0].Place
		if tick < 24 && at.Distance(was) > tuning.Speed*9/10 {
			moved++
		}
		if at.Distance(was) > 2*tuning.Speed {
			t.Errorf("at tick %d it jumped by %d", tick, at.Distance(was))
		}
		was = at
	}
	if moved != 4+client.MaxAhead || was != b.players[0].rounded() {
		t.Errorf("it ran on for %d ticks, and ends at %v for %v", moved, was, b.players[0].Place)
	}
}

// The browser's tests replay this file, so the two clients cannot drift apart.
func TestNobodyIsCarriedIntoAWallOrAcrossARespawn(t *testing.T) {
	b, random := newBout(t, cellAt(6, 3), cellAt(4, 4)), rand.New(rand.NewPCG(3, 4))
	v := newViewer(b)
	var stall, respawns, stopped int
	before := v.frame(false)
	for tick := range 1200 {
		if tick%15 == 0 {
			b.hold(protocol.Seat(tick%2), Command{Forward: 1, Yaw: Angle(random.Uint32())})
		}
		stall--
		if tick%40 == 0 {
			stall = random.IntN(int(match.MaxLate))
		}
		if tick%200 == 125 {
			b.spawn(1)
			b.players[1].Place = b.setup.approach(b.players[0].Place, b.players[0].plus(Place{Cell / 2, 0}))
			b.moves[1] = match.Move{}
		}
		now := v.frame(stall > 0)
		for seat, f := range now[:2] {
			const cutCorner = Cell / 16 // as a line between two snapshots may
			slim := Setup{Arena: b.setup.Arena, Tuning: Tuning{Radius: tuning.Radius - cutCorner}}
			if slim.blocked(f.Place) {
				t.Fatalf("at tick %d, seat %d is drawn in a wall at %v", tick, seat, f.Place)
			}
			if stall > 0 && v.others.guessed && b.setup.blocked(f.plus(Place{1, 1})) {
				stopped++
			}
		}
		if now[1].Life != before[1].Life {
			respawns++
			if v.others.gaps[1] != (Place{}) {
				t.Errorf("at tick %d a new life is eased from the old one", tick)
			}
		}
		before = now
	}
	if respawns != 6 || stopped == 0 {
		t.Errorf("%d respawns, and %d guesses stopped by a wall", respawns, stopped)
	}
	spec.Golden(t, "testdata/others.json", fmt.Appendf(nil, "{\"setup\": %q, \"script\": [\n%s]}\n",
		hex.EncodeToString(b.AppendSetup(nil)), strings.Join(v.script, ",\n")))
}
