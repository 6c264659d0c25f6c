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

// A timer is the system's part. Its sleep may end early.
type timer interface {
	sleep(time.Duration)
	stop()
}

// New starts a metronome.
func New(period time.Duration) *Metronome {
	m := &Metronome{period: period, due: time.Now(), timer: newSystemTimer()}
	if m.timer == nil {
		m.timer = goTimer{}
	}
	return m
}

// NewPortable is New and NewAlarm on Go's own timers, which testing/synctest can simulate.
func NewPortable(period, alarmEvery time.Duration) (*Metronome, Alarm) {
	return &Metronome{period: period, due: time.Now(), timer: goTimer{}}, newTimerAlarm(alarmEvery)
}

// Until returns how long it is until the next beat is due, which is negative if that beat has been missed.
func (m *Metronome) Until() time.Duration { return time.Until(m.due) + m.period }

// Take uses up the next beat without waiting for it, and returns the time at which that beat is due.
func (m *Metronome) Take() (due time.Time) {
	m.due = m.due.Add(m.period)
	return m.due
}

// Wait returns when the next beat is due, and returns the time at which it was due. A caller that is late gets up to
// catchUp missed beats at once, one for each call; if it has missed more, they are skipped and counted.
func (m *Metronome) Wait(catchUp int) (due time.Time, skipped int) {
	late := time.Since(m.Take())
	for ; late < 0; late = time.Since(m.due) {
		m.timer.sleep(-late)
	}
	if missed := int(late / m.period); missed > catchUp {
		m.due, skipped = m.due.Add(time.Duration(missed)*m.period), missed
	}
	return m.due, skipped
}

// Stop releases the metronome's timer.
func (m *Metronome) Stop() { m.timer.stop() }

type goTimer struct{}

func (goTimer) sleep(d time.Duration) { time.Sleep(d) }
func (goTimer) stop()                 {}
