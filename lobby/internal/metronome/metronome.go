// Package metronome wakes a goroutine at a steady rate, and wakes another goroutine if the first gets stuck, as cheaply
// as the system allows.
package metronome

import "time"

// A Metronome beats from when it is made. It is not safe for concurrent use.
type Metronome struct {
	period time.Duration
	due    time.Time // of the last beat that was returned
	timer  timer
}

// A timer is the system's part: it sleeps until at least one more period has passed since it was made.
type timer interface {
	sleep()
	stop()
}

// New starts a metronome.
func New(period time.Duration) *Metronome {
	m := &Metronome{period: period, due: time.Now()}
	m.timer = newSystemTimer(period)
	if m.timer == nil {
		m.timer = ticker{time.NewTicker(period)}
	}
	return m
}

// Wait returns when the next beat is due, and returns the time at which it was due. A caller that is late gets up to
// catchUp missed beats at once, one for each call; if it has missed more, they are skipped and counted.
func (m *Metronome) Wait(catchUp int) (due time.Time, skipped int) {
	m.due = m.due.Add(m.period)
	late := time.Since(m.due)
	for ; late < 0; late = time.Since(m.due) {
		m.timer.sleep()
	}
	if missed := int(late / m.period); missed > catchUp {
		m.due, skipped = m.due.Add(time.Duration(missed)*m.period), missed
	}
	return m.due, skipped
}

// Stop releases the metronome's timer.
func (m *Metronome) Stop() { m.timer.stop() }

type ticker struct{ *time.Ticker }

func (t ticker) sleep() { <-t.C }
func (t ticker) stop()  { t.Stop() }
