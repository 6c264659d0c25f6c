package lobby

import "time"

// StepAfterHalt is Step for a clock that has skipped ticks for a while, in all.
func (l *Lobby) StepAfterHalt(now time.Time, skipped time.Duration) { l.stepAt(now, now.Add(-skipped)) }

// UsePortableTimers lets Run keep the simulated time of testing/synctest. It must be called before Run.
func (l *Lobby) UsePortableTimers() { l.portableTimers = true }

// Drained reports whether Run would stop now.
func (l *Lobby) Drained() bool { return l.drained(l.now.get()) }

// HasOwnGoroutine reports whether the room is stepped on a goroutine of its own.
func (r *Room) HasOwnGoroutine() bool { return r.pace.ownTicks.Load() != nil }

// RefuseActions makes every action fail, as it does in a room whose node cannot be reached.
func (r *Room) RefuseActions() { r.closed = true }

// SaveAll returns once the store has every room.
func (l *Lobby) SaveAll() { l.saveAll() }

// EndTickAfter tells the lobby how long after it was due a tick has ended, as the clock does.
func (l *Lobby) EndTickAfter(d time.Duration) { l.spare.Observe(d) }

// Quiet reports whether Run would play the room's next step early.
func (r *Room) Quiet() bool { return r.quiet.Load() }

var AppendLightFirst = appendLightFirst

func RoomThatTakes(step time.Duration) *Room {
	r := new(Room)
	for range 200 {
		r.pace.tooSlow(step)
	}
	return r
}
