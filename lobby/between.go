package lobby

import (
	"sync"
	"sync/atomic"
	"time"

	"sallyport/protocol"
)

// No work begins this long before a tick, so that the slowest has ended, nor this long after, while its packets leave.
const beforeTick, afterTick = 6 * time.Millisecond, 2 * time.Millisecond

// betweenTicks shares out the time in which the clock sleeps.
type betweenTicks struct {
	turn sync.Mutex
	// Of the latest tick, since the lobby's start. Both are 0 until Run plays one.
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

// untilFree returns how long to wait, so long after a tick was due. It expects each tick to take as long as the last.
// If that leaves no time free, waiting is of no use.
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
