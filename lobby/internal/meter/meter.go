// Package meter measures how well the ticks keep up. One goroutine writes each meter, and any may read it.
package meter

import (
	"slices"
	"sync/atomic"
	"time"

	"sallyport/protocol"
)

// A Load adds up how long the ticks of each second take. Only the clock writes it.
type Load struct {
	last  atomic.Int64
	sum   time.Duration
	ticks int
}

// Last returns the share of the last full second that its ticks took.
func (m *Load) Last() float64 { return time.Duration(m.last.Load()).Seconds() }

// Observe takes how long a tick took.
func (m *Load) Observe(took time.Duration) {
	m.sum, m.ticks = m.sum+took, m.ticks+1
	if m.ticks == protocol.TickRate {
		m.last.Store(int64(m.sum))
		m.sum, m.ticks = 0, 0
	}
}

const (
	// A Spare looks at a quarter of a second at a time.
	spareTicks = protocol.TickRate / 4
	// Time is short once ticks end halfway to the next. It is plentiful again once they have ended within a quarter of
	// the way for five seconds. The fast rate costs less than double, so giving it does not make time short again.
	shortAt, plentyAt = protocol.TickDuration / 2, protocol.TickDuration / 4
	plentyAfter       = 5 * protocol.TickRate
)

// A Spare tells whether the ticks leave time to spare. The zero value says so. Only the clock writes it.
type Spare struct {
	short     atomic.Bool
	sum       time.Duration
	ticks     int
	plentiful int // ticks in a row
}

// Has reports whether there is time to spare.
func (m *Spare) Has() bool { return !m.short.Load() }

// Observe takes how long after it was due a tick ended.
func (m *Spare) Observe(ended time.Duration) {
	m.sum, m.ticks = m.sum+min(ended, protocol.TickDuration), m.ticks+1 // a single hiccup is not a lack of time
	if m.ticks < spareTicks {
		return
	}
	mean := m.sum / spareTicks
	m.sum, m.ticks, m.plentiful = 0, 0, m.plentiful+spareTicks
	if mean > plentyAt {
		m.plentiful = 0
	}
	m.short.Store(mean >= shortAt || m.short.Load() && m.plentiful < plentyAfter)
}

const (
	// feltLag is how late a tick must be for the players' view to run out of snapshots.
	feltLag = 3 * protocol.TickDuration
	// lagSeconds is how long a late tick stays reported, so that a host who wonders about it has time to look.
	lagSeconds = 10
)

// A Lag keeps the worst lag of each second. Only the room's clock writes it.
type Lag struct {
	last   atomic.Int64
	behind atomic.Int64 // the worst lag of the recent seconds, or 0 if it is below feltLag
	worst  [lagSeconds]time.Duration
	ticks  int
}

// Last returns the worst lag of the last full second.
func (m *Lag) Last() time.Duration { return time.Duration(m.last.Load()) }

// SetLast takes the lag that another node has measured. Any goroutine may call it.
func (m *Lag) SetLast(lag time.Duration) { m.last.Store(int64(lag)) }

// Observe takes how long after it was due a step ended.
func (m *Lag) Observe(lag time.Duration) {
	m.worst[0] = max(m.worst[0], lag)
	m.ticks++
	if m.ticks < protocol.TickRate {
		return
	}
	behind := slices.Max(m.worst[:])
	if behind < feltLag {
		behind = 0
	}
	m.last.Store(int64(m.worst[0]))
	m.behind.Store(int64(behind))
	copy(m.worst[1:], m.worst[:])
	m.worst[0], m.ticks = 0, 0
}

// Reset forgets all lag.
func (m *Lag) Reset() {
	m.last.Store(0)
	m.behind.Store(0)
	m.worst, m.ticks = [lagSeconds]time.Duration{}, 0
}

// BehindMs returns the worst recent lag, or 0 if players would not feel it.
func (m *Lag) BehindMs() int { return int(time.Duration(m.behind.Load()).Milliseconds()) }
