package lobby

import (
	"context"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/metronome"
	"sallyport/protocol"
)

const (
	// maxCatchUp is how many missed ticks the clock plays in a row. After a longer halt it skips them: a game that
	// stood still for a moment is better than a game that races.
	maxCatchUp = 6
	// roomsPerThread full rooms take about half of a tick's time.
	roomsPerThread = 96

	// A worker that has been in one room for stuckAfter is replaced. The alarm looks for such workers when a tick is a
	// whole tick overdue. Ringing sooner would wake a thread on every tick that is merely a little late.
	stuckAfter, alarmAfter = protocol.TickDuration / 2, 2 * protocol.TickDuration
	// stalledAfter is how long the clock may play no tick before the server counts as broken.
	stalledAfter = 3 * time.Second
)

// A clock steps all quick rooms on one goroutine, with helpers if there are many. If a room holds up a worker, that
// worker is left there, a new worker takes its place in the tick, and the room gets a goroutine of its own.
type clock struct {
	*Lobby
	ctx   context.Context
	beat  *metronome.Metronome
	alarm metronome.Alarm

	// Waking another thread costs more than a few rooms do, so helpers sleep until there is work for them.
	helpers int
	wake    chan struct{}
	busy    sync.WaitGroup

	// Only the leading worker writes these fields, before it wakes the helpers.
	began         time.Time
	early         bool          // the tick began before it was due
	late          time.Duration // how long after it was due the tick began; an early tick keeps the last figure
	lost, allLost time.Duration // the time of skipped ticks: just before this tick, and since the start
}

// A worker is a goroutine of the clock's. It clears its room after each step. If the alarm has cleared it first, the
// worker has been replaced.
type worker struct {
	room  atomic.Pointer[Room]
	since atomic.Int64 // when it entered the room, after the lobby's start
}

func (l *Lobby) runClock(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c := &clock{Lobby: l, ctx: ctx, helpers: runtime.GOMAXPROCS(0) - 1, wake: make(chan struct{})}
	if l.portableTimers {
		c.beat, c.alarm = metronome.NewPortable(protocol.TickDuration, stuckAfter)
	} else {
		c.beat, c.alarm = metronome.New(protocol.TickDuration), metronome.NewAlarm(stuckAfter)
	}
	c.alarm.Set(alarmAfter)
	defer c.beat.Stop()
	defer close(c.wake)
	if c.helpers == 0 { // the alarm must be able to run while a game keeps the only thread
		removeThread := addThread()
		defer removeThread()
	}
	workers := make([]*worker, 1+c.helpers)
	start := func(i int, inTick bool) {
		workers[i] = new(worker)
		if i == 0 {
			go c.lead(workers[i], inTick)
		} else {
			go c.help(workers[i], inTick)
		}
	}
	for i := range workers {
		start(i, false)
	}
	for c.alarm.Wait() {
		for i, w := range workers {
			r := w.room.Load()
			stuck := r != nil && time.Since(l.started)-time.Duration(w.since.Load()) >= stuckAfter
			if stuck && w.room.CompareAndSwap(r, nil) {
				r.moveToOwnGoroutine(ctx)
				start(i, true)
			}
		}
	}
}

// lead plays ticks until it is time to stop, or the worker has been replaced.
func (c *clock) lead(w *worker, inTick bool) {
	for ; inTick || c.ctx.Err() == nil && !c.drained(c.tick.now); inTick = false {
		if !inTick {
			c.awaitTick()
		}
		replaced := c.stepRooms(w)
		if replaced {
			return
		}
		c.busy.Wait()
		c.endTick()
	}
	c.alarm.Stop()
}

func (c *clock) help(w *worker, inTick bool) {
	for ; ; inTick = false {
		if !inTick {
			if _, running := <-c.wake; !running {
				return
			}
		}
		replaced := c.stepRooms(w)
		if replaced {
			return
		}
		c.busy.Done()
	}
}

// awaitTick begins the next tick when it is due. An idle tick begins at once instead, which spares a wake-up, but never
// two in a row.
func (c *clock) awaitTick() {
	var due time.Time
	var skipped int
	left := c.beat.Until()
	c.early = left > 0 && !c.early && c.nextTickIsIdle()
	if c.early {
		due = c.beat.Take()
	} else {
		c.alarm.Set(max(left, 0) + alarmAfter)
		due, skipped = c.beat.Wait(maxCatchUp)
		c.late = time.Since(due)
	}
	if skipped > 0 {
		c.log.Log(time.Now(), slog.LevelWarn, "the clock fell behind", "skipped_ticks", skipped)
		c.skippedTicks.Add(int64(skipped))
	}
	c.began, c.lost = time.Now(), time.Duration(skipped)*protocol.TickDuration
	c.allLost += c.lost
	helpers := min(int(c.tick.stepped.Load())/roomsPerThread, c.helpers)
	c.beginTick(c.began, due.Add(-c.allLost))
	c.busy.Add(helpers)
	for range helpers {
		c.wake <- struct{}{}
	}
}

// nextTickIsIdle reports whether the next tick has no room to play, and no Hello to read.
func (c *clock) nextTickIsIdle() bool {
	return c.pending.Empty() && !slices.ContainsFunc(c.list(), func(r *Room) bool {
		return r.pace.ownTicks.Load() != nil || !r.resting.Load() && r.stepsOn(c.tick.number+1)
	})
}

func (c *clock) endTick() {
	late, took := c.lost+c.late, time.Since(c.began)
	c.load.Observe(took)
	c.spare.Observe(late + took)
	c.between.ended.Store(int64(time.Since(c.started)))
	if !c.early { // BetweenTicks counts an early tick as part of the previous tick
		c.between.due.Store(int64(c.began.Sub(c.started) - c.late))
	}
	if c.config.OnTick != nil {
		c.config.OnTick(late, took)
	}
}

// stepRooms steps rooms until all have been taken, or the worker has been replaced.
//
// If a room's next step will neither read nor send, players cannot tell when it is played. So it follows at once, while
// the room is still in the processor's cache, and the next tick passes the room by.
func (c *clock) stepRooms(w *worker) (replaced bool) {
	due, now := c.began.Sub(c.started)-c.late-c.lost, time.Since(c.started)
	step := func(r *Room, number int) (goesOn bool) {
		began := now
		w.since.Store(int64(began))
		w.room.Store(r)
		r.step(number)
		if replaced = !w.room.CompareAndSwap(r, nil); replaced {
			return false
		}
		now = time.Since(c.started)
		r.observeLag(now - due)
		if r.pace.tooSlow(now - began) {
			r.moveToOwnGoroutine(c.ctx)
			return false
		}
		return true
	}
	for number := c.tick.number; !replaced; {
		r := c.takeRoom()
		if r == nil {
			break
		}
		if step(r, number) && r.quiet.Load() && !r.resting.Load() {
			c.tick.stepped.Add(1)
			step(r, number+1)
		}
	}
	return replaced
}

// A tick is the work in hand. The clock sets it up, and then its workers take rooms until none is left.
type tick struct {
	number         int
	now            time.Time
	rooms          []*Room
	taken, stepped atomic.Int64
}

func (l *Lobby) beginTick(now, running time.Time) {
	l.now.set(now, running)
	l.pending.Step(running)
	l.recordRefusals(now)
	if l.tick.number%int(saveAllEvery/protocol.TickDuration) == 0 {
		l.markAllRooms()
	}
	l.tick.number, l.tick.now = l.tick.number+1, now
	clear(l.tick.rooms) // or a room that has closed might stay in memory
	l.tick.rooms = appendLightFirst(l.tick.rooms[:0], l.list())
	l.tick.taken.Store(0)
	l.tick.stepped.Store(0)
}

// takeRoom returns the next room that the caller is to step in this tick, or nil if none is left.
func (l *Lobby) takeRoom() *Room {
	for t := &l.tick; ; {
		i := int(t.taken.Add(1)) - 1
		if i >= len(t.rooms) {
			return nil
		}
		r := t.rooms[i]
		switch resting, own := r.resting.Load(), r.pace.ownTicks.Load(); {
		case resting && !r.agesOn(t.number):
		case own != nil:
			own.offer(t.number, t.now)
		case r.Status().Closed:
			l.forget(r)
		case resting:
			return r
		case r.stepsOn(t.number):
			t.stepped.Add(1)
			return r
		}
	}
}

// stepsOn is false for a room that is a step ahead. A room sends snapshots on every second step, so a room that wakes
// may also wait a tick, in order that rooms with even and odd serials send on different ticks.
func (r *Room) stepsOn(tick int) bool { return (tick+r.serial+r.steps)%2 == 1 }

// Stalled reports whether Run has played no tick for some seconds, so that every room stands still.
func (l *Lobby) Stalled() bool {
	ended := time.Duration(l.between.ended.Load())
	return ended != 0 && time.Since(l.started)-ended >= stalledAfter
}
