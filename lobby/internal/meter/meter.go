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
