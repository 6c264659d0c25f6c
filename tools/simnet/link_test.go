package simnet

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"sallyport/protocol"
)

// The figures to meet are Linux's, for a bare sender of 60 small messages a second. docs/netcode.md has the method.
func TestLossStallsALinkAsItDoesTCP(t *testing.T) {
	const minutes = 100
	for _, linux := range []struct {
		roundTripMs, lossPercent int
		over50, over400          float64 // gaps a minute, longer than so many ms
		medianMs                 float64 // of those over 50
	}{
		{80, 0, 0, 0, 0},
		{80, 1, 34, 0, 124},
		{80, 2, 70, 0, 124},
		{150, 2, 66, 0.1, 210},
	} {
		var now time.Duration
		link := NewLink(func() time.Duration { return now }, time.Duration(linux.roundTripMs)*time.Millisecond)
		link.SetLoss(float64(linux.lossPercent)/100, rand.New(rand.NewPCG(1, 2)))
		for ; now < minutes*time.Minute; now += protocol.TickDuration {
			link.Write([]byte{0})
		}
		var stalls []float64
		for line := &link.up.inFlight; line.Len() > 1; {
			_, arrived, _ := line.Take(line.Due())
			if ms := (line.Due() - arrived).Seconds() * 1000; ms > 50 {
				stalls = append(stalls, ms)
			}
		}
		slices.Sort(stalls)
		short, _ := slices.BinarySearch(stalls, 400)
		over50, over400, median := float64(len(stalls))/minutes, float64(len(stalls)-short)/minutes, 0.0
		if len(stalls) > 0 {
			median = stalls[len(stalls)/2]
		}
		if math.Abs(over50-linux.over50) > linux.over50/10 || math.Abs(over400-linux.over400) > 0.1 ||
			math.Abs(median-linux.medianMs) > linux.medianMs/20 {
			t.Errorf("got %.1f, %.2f and %.0f; want about %+v", over50, over400, median, linux)
		}
	}
}
