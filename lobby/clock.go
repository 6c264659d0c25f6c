package lobby

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/metronome"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/saving"
	"sallyport/protocol"
)

// maxCatchUp is how many missed ticks the clock plays in a row. After a longer halt it skips them: a game that stood
// still for a moment is better than one that races.
const maxCatchUp = 6

// roomsPerThread is about half of a tick's time in full rooms.
const roomsPerThread = 96

// lastLinesWait is how long a log that is stuck can keep the server from stopping.
const lastLinesWait = time.Second

// Step plays one tick in every room, and writes the log and, when it is due, the store. It is for a caller with a clock
// of its own, in place of Run.
func (l *Lobby) Step(now time.Time) {
	l.beginTick(now, now)
	l.stepRooms(func() time.Duration { return 0 })
	if l.tick.number%int(saving.CheckpointEvery/protocol.TickDuration) == 0 {
		l.saver.Checkpoint()
	}
	l.log.Drain()
}

// Run steps the rooms 60 times a second until ctx ends, or a drain is done. Then it saves them, and tells everybody
// that the server is stopping.
func (l *Lobby) Run(ctx context.Context) {
	stopped, logged := make(chan struct{}), make(chan struct{})
	go func() {
		l.log.Run(stopped)
		close(logged)
	}()
	running, stopSaving := context.WithCancel(ctx)
	var saver sync.WaitGroup
	saver.Go(func() { l.saver.Run(running) })
	l.runClock(ctx)
	l.stop()
	stopSaving()
	saver.Wait()
	close(stopped)
	select {
	case <-logged:
	case <-time.After(lastLinesWait):
	}
}

func (l *Lobby) runClock(ctx context.Context) {
	beat := metronome.New(protocol.TickDuration)
	defer beat.Stop()
	var due time.Time
	var lost, allLost time.Duration // to skipped ticks: just before this one, and since the start
	lag := func() time.Duration { return lost + time.Since(due) }

	// Waking another thread costs more than a few rooms do, so helpers sleep until there is work for them.
	var busy sync.WaitGroup
	wake, helpers := make(chan struct{}), runtime.GOMAXPROCS(0)-1
	defer close(wake)
	for range helpers {
		go func() {
			for range wake {
				l.stepRooms(lag)
				busy.Done()
			}
		}()
	}

	for ctx.Err() == nil && !l.drained(l.tick.now) {
		var skipped int
		due, skipped = beat.Wait(maxCatchUp)
		if skipped > 0 {
			l.log.Log(time.Now(), slog.LevelWarn, "the clock fell behind", "skipped_ticks", skipped)
			l.skippedTicks.Add(int64(skipped))
		}
		lost = time.Duration(skipped) * protocol.TickDuration
		allLost += lost
		now := time.Now()
		late := lost + now.Sub(due)
		l.beginTick(now, due.Add(-allLost))
		for range min(len(l.tick.rooms)/roomsPerThread, helpers) {
			busy.Add(1)
			wake <- struct{}{}
		}
		l.stepRooms(lag)
		busy.Wait()
		took := lag() - late
		l.load.observe(took)
		l.between.ended.Store(int64(time.Since(l.started)))
		l.between.due.Store(int64(due.Sub(l.started)))
		if l.config.OnTick != nil {
			l.config.OnTick(late, took)
		}
	}
}

// A tick is the work in hand. The clock sets it up, and then it and its helpers take rooms until none is left.
type tick struct {
	number       int
	now, running time.Time
	rooms        []*Room
	taken        atomic.Int64
}

func (l *Lobby) beginTick(now, running time.Time) {
	l.now.set(now, running)
	l.pending.Step(running)
	l.recordRefusals(now)
	l.tick.number, l.tick.now, l.tick.running, l.tick.rooms = l.tick.number+1, now, running, *l.rooms.Load()
	l.tick.taken.Store(0)
}

// stepRooms steps rooms until all have been taken. lag says how long ago the tick was due.
func (l *Lobby) stepRooms(lag func() time.Duration) {
	for t := &l.tick; ; {
		i := int(t.taken.Add(1)) - 1
		if i >= len(t.rooms) {
			return
		}
		// Every other room starts on an odd tick, so that half of them send their snapshots on each.
		r := t.rooms[i]
		r.started = r.started || (t.number+r.serial)%2 == 1
		if !r.started {
			continue
		}
		r.step(t.now, t.running)
		switch status := r.Status(); {
		case status.Closed:
			l.forget(r)
		case status.Node == "":
			r.lag.observe(lag())
		}
	}
}

func (l *Lobby) stop() {
	l.mu.Lock()
	l.stopped = true
	l.mu.Unlock()
	l.pending.Close()
	l.making.Wait()
	l.saver.Close(func() Records {
		records := Records{}
		for _, r := range *l.rooms.Load() {
			r.locked(func() {
				if r.here != nil {
					records[r.code] = record.Encode(r.capture())
				}
				r.close(peer.ErrStopping)
			})
		}
		return records
	})
	l.viewers.Close()
}

// latestTick is the time of the latest tick, for what happens between two.
type latestTick struct {
	mu sync.Mutex
	// now is for dates. running is for every wait and time-out: it leaves out the ticks that were skipped, so that the
	// time in which the machine was suspended counts against nobody.
	now, running time.Time
}

func (t *latestTick) set(now, running time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.now, t.running = now, running
}

func (t *latestTick) get() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.now
}

func (t *latestTick) getRunning() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.running
}
