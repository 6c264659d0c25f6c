package metronome

import (
	"sync"
	"time"
)

// An Alarm rings once it has not been postponed for a while, and again and again until it is. Postponing it wakes no
// goroutine. Any goroutine may call its methods, but only one may Wait.
type Alarm interface {
	// Postpone starts the delay afresh.
	Postpone()
	// Wait returns true when the alarm rings, and false once it has been stopped.
	Wait() bool
	// Stop ends a Wait, which releases the alarm.
	Stop()
}

// NewAlarm returns an Alarm that first rings after a while, and then at an interval.
func NewAlarm(after, every time.Duration) Alarm {
	if alarm := newSystemAlarm(after, every); alarm != nil {
		return alarm
	}
	return newTimerAlarm(after, every)
}

type timerAlarm struct {
	after, every time.Duration
	timer        *time.Timer
	stopped      chan struct{}
	stop         func()
}

func newTimerAlarm(after, every time.Duration) Alarm {
	stopped := make(chan struct{})
	return &timerAlarm{after, every, time.NewTimer(after), stopped, sync.OnceFunc(func() { close(stopped) })}
}

func (a *timerAlarm) Postpone() { a.timer.Reset(a.after) }

func (a *timerAlarm) Stop() { a.stop() }

func (a *timerAlarm) Wait() bool {
	select {
	case <-a.timer.C:
		a.timer.Reset(a.every)
		return true
	case <-a.stopped:
		return false
	}
}
