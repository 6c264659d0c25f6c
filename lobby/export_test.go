package lobby

import "time"

// StepAfterHalt is Step for a clock that has skipped ticks for a while, in all.
func (l *Lobby) StepAfterHalt(now time.Time, skipped time.Duration) {
	l.beginTick(now, now.Add(-skipped))
	l.stepRooms(func() time.Duration { return 0 })
}
