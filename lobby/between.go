package lobby

import (
	"sync"
	"sync/atomic"
	"time"

	"sallyport/protocol"
)

// No work begins within beforeTick of a tick, so that the slowest work ends in time, nor within afterTick, while the
// tick's packets leave.
const beforeTick, afterTick = 6 * time.Millisecond, 2 * time.Millisecond

// betweenTicks shares out the time in which the clock sleeps.
type betweenTicks struct {
	turn sync.Mutex
	// When the latest tick was due and when it ended, counted from the lobby's start. Both are 0 before the first tick.
	due, ended atomic.Int64
}

// BetweenTicks runs work that can wait a moment, such as drawing a screen, when it will not make a tick late: one piece
// at a time, and not around a tick. work should take a millisecond or two, and must not block.
func (l *Lobby) BetweenTicks(work func()) {
	l.between.turn.Lock()
	defer l.between.turn.Unlock()
	if due := time.Duration(l.between.due.Load()); due != 0 {
		time.Sleep(untilFree(time.Since(l.started)-due, time.Duration(l.between.ended.Load())-due))
	}
	work()
}

// untilFree returns how long work must wait, given the time since a tick was due. It expects each tick to take as long
// as the last. If ticks leave no time free, it returns 0, since waiting is of no use.
func untilFree(since, tickTook time.Duration) time.Duration {
	since %= protocol.TickDuration
	switch from, to := tickTook+afterTick, protocol.TickDuration-beforeTick; {
	case from >= to:
		return 0
	case since > to:
		return protocol.TickDuration - since + from
	default:
		return max(from-since, 0)
	}
}
