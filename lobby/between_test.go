package lobby

import (
	"testing"
	"time"

	"sallyport/protocol"
)

func TestWorkBetweenTicksKeepsClearOfThem(t *testing.T) {
	const took = 2 * time.Millisecond
	for since := time.Duration(0); since < 3*protocol.TickDuration; since += 100 * time.Microsecond {
		wait := untilFree(since, took)
		begins := (since + wait) % protocol.TickDuration
		if begins < took+afterTick || begins > protocol.TickDuration-beforeTick || wait > took+afterTick+beforeTick {
			t.Errorf("%v after a tick it waits %v", since, wait)
		}
		if wait := untilFree(since, protocol.TickDuration); wait != 0 {
			t.Errorf("on a server with no time free it waits %v", wait)
		}
	}
}
