package metronome

import (
	"math"
	"sync"
	"time"
)

// An Alarm rings at the time that it was last set to, and again and again until it is set anew. Setting it wakes no
// goroutine. Any goroutine may call its methods, but only one may Wait.
type Alarm interface {
	// Set has the alarm ring after a time, and not before.
	Set(after time.Duration)
	// Wait returns true when the alarm rings, and false once it has been stopped.
	Wait() bool
	// Stop ends a Wait, which releases the alarm.
	Stop()
}

// NewAlarm returns an Alarm that rings again at an interval.
func NewAlarm(every time.Duration) Alarm {
	if alarm := newSystemAlarm(every); alarm != nil {
		return alarm
	}
	return newTimerAlarm(every)
}

type timerAlarm struct {
	every   time.Duration
	timer   *time.Timer
	stopped chan struct{}
	stop    func()
}

func newTimerAlarm(every time.Duration) Alarm {
	stopped := make(chan struct{})
	return &timerAlarm{every, time.NewTimer(math.MaxInt64), stopped, sync.OnceFunc(func() { close(stopped) })}
}

func (a *timerAlarm) Set(after time.Duration) { a.timer.Reset(after) }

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
