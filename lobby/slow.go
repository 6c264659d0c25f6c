package lobby

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/room"
	"sallyport/protocol"
)

const (
	// quickStep is what a room may take of the shared clock's tick, on average. A full room of a built-in game takes a
	// tenth as long.
	quickStep = time.Millisecond
	// heavyStep is the average from which a room is stepped after the others, so that they do not vary with it. It
	// goes back among them below half of that.
	heavyStep = quickStep / 2
	// A room goes back to the shared clock once it has been quick for a while. The required time doubles each time, so
	// that a room which the machine held up once is soon back, and a game that is slow now and then stays away.
	firstStay, longestStay = 5 * time.Second, time.Hour
	// forgetAfter is how long a room must have been back for its next stay to be a first stay. Otherwise the rare halts
	// of a shared machine would add up, and keep a quick room apart, where it costs more and has no fast rate.
	forgetAfter = time.Minute
	// slowStep is how long a step must take for the log and the consoles to name its room.
	slowStep = protocol.TickDuration / 2
	// maxExtraThreads bounds the threads that slow and hung games get beside the program's own.
	maxExtraThreads = 64
)

// A pace is how quick a room's steps have been. Its plain fields belong to whoever steps the room.
type pace struct {
	ownTicks atomic.Pointer[ownTicks] // nil while the shared clock steps the room
	slowMs   atomic.Int64             // the longest step of the last second, or 0 if below slowStep
	heavy    atomic.Bool

	average time.Duration // of the last second or so
	excess  time.Duration // the time that steps took beyond quickStep, less what quicker steps have made up for
	stay    time.Duration
	back    time.Time // when the last stay ended
}

// tooSlow takes how long a step took, and reports whether the room has by now taken a whole tick more than its share.
func (p *pace) tooSlow(took time.Duration) bool {
	p.average += (min(took, 2*quickStep) - p.average) / protocol.TickRate
	if heavy := p.average > heavyStep; heavy || p.average < heavyStep/2 {
		p.heavy.Store(heavy)
	}
	p.excess = min(max(p.excess+took-quickStep, 0), protocol.TickDuration)
	return p.excess == protocol.TickDuration
}

// appendLightFirst appends rooms to dst, in their order but with the heavy rooms last.
func appendLightFirst(dst, rooms []*Room) []*Room {
	var heavy []*Room
	for _, r := range rooms {
		if r.pace.heavy.Load() {
			heavy = append(heavy, r)
		} else {
			dst = append(dst, r)
		}
	}
	return append(dst, heavy...)
}

// ownTicks are the ticks that the shared clock has passed on to a room's own goroutine.
type ownTicks chan ownTick

type ownTick struct {
	number int
	began  time.Time
}

// offer never waits: a room that is too far behind skips the tick.
func (ticks ownTicks) offer(number int, began time.Time) {
	select {
	case ticks <- ownTick{number, began}:
	default:
	}
}

// moveToOwnGoroutine has the room stepped on a goroutine of its own.
func (r *Room) moveToOwnGoroutine(ctx context.Context) {
	ticks := make(ownTicks, maxCatchUp)
	r.pace.stay = min(2*r.pace.stay, longestStay)
	if time.Since(r.pace.back) >= forgetAfter {
		r.pace.stay = firstStay
	}
	r.pace.ownTicks.Store(&ticks)
	go func() {
		removeThread := addThread()
		r.playOwnTicks(ctx, ticks)
		removeThread()
		r.pace.back = time.Now()
		r.pace.slowMs.Store(0)
		r.pace.ownTicks.Store(nil)
	}()
}

// playOwnTicks returns when the room is quick again, rests or has closed, or when ctx ends.
func (r *Room) playOwnTicks(ctx context.Context, ticks ownTicks) {
	var quickFor, longest time.Duration
	for secondBegan, logged := time.Now(), false; quickFor < r.pace.stay; {
		var tick ownTick
		select {
		case tick = <-ticks:
		case <-ctx.Done():
			return
		}
		began := time.Now()
		r.locked(func() {
			for _, f := range r.stepLocked(tick.number) {
				go f() // not offClock, since this goroutine may outlast the wait for those at the stop
			}
		})
		if r.resting.Load() || r.Status().Closed {
			return
		}
		took := time.Since(began)
		r.observeLag(time.Since(tick.began))
		quickFor, longest = quickFor+protocol.TickDuration, max(longest, took)
		if r.pace.tooSlow(took) {
			quickFor = 0
		}
		if time.Since(secondBegan) >= time.Second {
			logged = r.reportPace(longest, logged)
			secondBegan, longest = time.Now(), 0
		}
	}
}

// reportPace takes the longest step of a second. It logs a slow step unless logged is set, and returns whether any slow
// step has been logged.
func (r *Room) reportPace(longest time.Duration, logged bool) bool {
	defer ifKind(r, room.Kind.Publish) // a slow room may take long to reach its next regular Publish
	if longest < slowStep {
		r.pace.slowMs.Store(0)
		return logged
	}
	r.pace.slowMs.Store(longest.Milliseconds())
	if !logged {
		r.lobby.log.Log(r.lobby.now.get(), slog.LevelWarn, "a room's game is slow, and runs apart from the others",
			"room", r.code, "mode", r.Status().Mode, "step", longest.Round(time.Millisecond))
	}
	return true
}

var extraThreads struct {
	sync.Mutex
	wanted, added int
}

// addThread lets Go run one more goroutine at a time, until remove is called. Go switches between busy goroutines only
// every 10 ms, which would make the clock late. The system gives a core to a thread that has slept at once.
func addThread() (remove func()) {
	change := func(by int) {
		extraThreads.Lock()
		defer extraThreads.Unlock()
		extraThreads.wanted += by
		added := min(extraThreads.wanted, maxExtraThreads)
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) - extraThreads.added + added)
		extraThreads.added = added
	}
	change(1)
	return func() { change(-1) }
}
