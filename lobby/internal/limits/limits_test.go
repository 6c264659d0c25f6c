package limits

import (
	"net/netip"
	"testing"
	"time"

	"sallyport/lobby/address"
	"sallyport/protocol"
)

var (
	one, other = netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")
	start      = time.Unix(0, 0)
)

func TestAGuesserWaitsAMinuteHoweverOftenItTries(t *testing.T) {
	var g Guesses
	wrong := protocol.Refuse(protocol.ReasonNoRoom, "No such room.")
	for i := range maxGuesses {
		if got := g.Wrong(one, start, wrong); got != wrong || g.OverLimit(one, start) {
			t.Fatalf("guess %d: %v", i+1, got)
		}
	}
	over := start.Add(guessWindow / 2)
	end := over.Add(guessWindow)
	for _, at := range []time.Time{over, end.Add(-1)} {
		if got := g.Wrong(one, at, wrong); got != ErrGuessing || !g.OverLimit(one, at) || g.OverLimit(other, at) {
			t.Errorf("after %v: %v", at.Sub(start), got)
		}
	}
	if g.OverLimit(one, end) || g.Wrong(one, end, wrong) != wrong {
		t.Error("the wait has not ended")
	}
}

func TestARateCountsByAddressAndForgetsTheQuiet(t *testing.T) {
	r := Rate{Every: time.Second, Burst: 2}
	for i, step := range []struct {
		from  netip.Addr
		after time.Duration
		want  bool
	}{
		{one, 0, true}, {one, 0, true}, {one, 0, false}, {other, 0, true},
		{one, time.Second, true}, {one, time.Second, false}, {one, time.Hour, true},
	} {
		if got := r.Allow(address.Key(step.from), start.Add(step.after)); got != step.want {
			t.Errorf("step %d: allowed is %v", i, got)
		}
	}
	if len(r.byKey) != 1 {
		t.Errorf("it remembers %d addresses", len(r.byKey))
	}
}
