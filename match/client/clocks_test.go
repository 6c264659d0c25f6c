package client

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/protocol"
	"sallyport/tools/spec"
)

// The browser's tests replay this file, so the two clients' clocks cannot drift apart. A row is a snapshot: when it
// came in ms, its tick, applied and depth; then the commands made so far, and the moment shown.
func TestTheClocksVectorsAreCurrent(t *testing.T) {
	var (
		commands commandClock
		view     viewClock
		rows     []string
		nowMs    int
		made     []int // after each row
		delays   []protocol.Moment
	)
	random := rand.New(rand.NewPCG(8, 9))
	tick := 0
	for i := range 2000 {
		// Clean, then rough with one long stall, then clean again, and then for a while at the fast rate.
		lateMs, fast := 0, i >= 900 && i < 1900
		tick += map[bool]int{true: 1, false: 2}[fast]
		if i >= 300 && i < 500 {
			lateMs = random.IntN(70)
		}
		// A frame is drawn only with a snapshot, so the longest gap counts as the client's own stall.
		lateMs = cmp.Or(map[int]int{350: 60, 351: 120, 352: 180, 400: 700}[i], lateMs)
		nowMs = max(nowMs, 1+tick*1000/protocol.TickRate+lateMs)
		now, applied, depth := time.Duration(nowMs)*time.Millisecond, 0, 0
		if i >= 3 {
			applied, depth = made[i-3], max(made[i-3]-(tick-3*view.span)+2-lateMs/25, 0)
		}
		view.adapt(view.observe(now, protocol.Tick(tick)), true)
		commands.observe(uint32(applied), depth, view.span)
		view.advance(now, protocol.Tick(tick))
		commands.advance(now, true)
		made, delays = append(made, int(commands.made)), append(delays, view.delay)
		rows = append(rows, fmt.Sprintf("[%d,%d,%d,%d,%d,%d]", nowMs, tick, applied, depth, commands.made, view.shown))
	}
	if slices.Min(delays) > minFastViewDelay+maxSlew*4 || slices.Max(delays) != maxViewDelay {
		t.Errorf("the link takes the view delay only from %d to %d", slices.Min(delays), slices.Max(delays))
	}
	spec.Golden(t, "testdata/clocks.json", []byte("["+strings.Join(rows, ",\n")+"]\n"))
}

func TestAClientsOwnStallIsNotHeldAgainstItsLink(t *testing.T) {
	for _, own := range []bool{true, false} {
		var view viewClock
		var worst protocol.Moment
		const from, until = 60, 80 // nothing is handled between these ticks
		for tick, next := protocol.Tick(0), protocol.Tick(0); tick < 120; tick++ {
			now, stalled := protocol.TickDuration*time.Duration(tick), tick > from && tick < until
			if !stalled || !own {
				view.advance(now, tick)
			}
			for ; !stalled && next <= tick; next++ {
				worst = max(worst, view.observe(now, next))
			}
		}
		if blamed := worst >= unsteadyLate; blamed == own {
			t.Errorf("own stall: %v, and a snapshot was %d late", own, worst)
		}
	}
}

func TestTheWaitForTheFastRateGrowsOnlyWhileStallsAreFrequent(t *testing.T) {
	var s steadiness
	for _, stall := range []struct{ at, steadyAt int }{{5, 15}, {20, 40}, {45, 85}, {150, 160}} {
		s.observe(time.Duration(stall.at)*time.Second, unsteadyLate)
		if want := time.Duration(stall.steadyAt) * time.Second; s.observe(want-1, 0) || !s.observe(want, 0) {
			t.Errorf("after a stall at %d s, the link is steady at %v", stall.at, s.steadyAt)
		}
	}
}
