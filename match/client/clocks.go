package client

import (
	"time"

	"sallyport/protocol"
)

const (
	// reserve is how many commands the client starts ahead by, before it knows its link.
	reserve = 2
	// spare is how many commands should still wait at the server at the worst of the link's jitter. The depth is known
	// only to a whole command, so without a spare command the next command might be late.
	spare = 1
	// adjustDivisor makes the clock run 4% fast or slow while it gains or sheds a command, which is too little to feel.
	adjustDivisor = 25
	// The reserve is trimmed once it has gone unused for this many ticks: from 2 s, up to 16 s on a link that has
	// kept running short after a trim.
	minTrimAfter, maxTrimAfter = 120, 960
	// maxCatchUp is the most commands made at once. After a longer gap the player was not there, and a burst would only
	// be cut.
	maxCatchUp = 8
)

// commandClock says how many commands are due: 60 a second, whatever the frame rate. It runs a little fast or slow, to
// keep at the server the reserve that the link's jitter needs and no more, since every command that waits there is a
// tick of lag.
type commandClock struct {
	running bool
	last    time.Duration
	owed    time.Duration
	made    uint32

	adjustment time.Duration // still to be gained or, if negative, shed
	settledAt  uint32        // the first command that shows the whole of the last adjustment
	lowest     int           // the least depth in the watched snapshots
	watched    int           // ticks since settledAt
	trimAfter  int
}

// advance returns the commands due by now. Time spent not playing is not owed: the server's queue waits too.
func (c *commandClock) advance(now time.Duration, playing bool) (due int) {
	elapsed := now - c.last
	c.last = now
	if !playing {
		return 0
	}
	adjusted := min(max(c.adjustment, -elapsed/adjustDivisor), elapsed/adjustDivisor)
	c.owed, c.adjustment = c.owed+elapsed+adjusted, c.adjustment-adjusted
	restart := !c.running || c.owed >= (maxCatchUp+1)*protocol.TickDuration
	if restart {
		c.running, c.owed, c.adjustment = true, (1+reserve)*protocol.TickDuration, 0
	}
	due = int(c.owed / protocol.TickDuration)
	c.owed %= protocol.TickDuration
	if restart {
		c.settledAt, c.watched = c.made+1, 0
	}
	c.made += uint32(due)
	if adjusted != 0 && !restart {
		c.settledAt = c.made + 1
	}
	return due
}

// observe takes a snapshot's report of the queue. Reports from before the last adjustment had its effect are ignored,
// or the clock would go on correcting the same error for a whole round trip. span is as in viewClock.
func (c *commandClock) observe(applied uint32, depth, span int) {
	if !c.running || c.adjustment != 0 || applied < c.settledAt {
		return
	}
	if c.watched == 0 || depth < c.lowest {
		c.lowest = depth
	}
	c.watched += span
	c.trimAfter = max(c.trimAfter, minTrimAfter)
	switch {
	case depth < spare:
		c.trimAfter = min(c.trimAfter*4, maxTrimAfter)
	case c.watched < c.trimAfter:
		return
	case c.lowest > spare+1: // a single extra command may come only from the timing of the snapshots
		c.trimAfter /= 2
	}
	c.adjustment, c.watched = time.Duration(spare-c.lowest)*protocol.TickDuration, 0
}

const (
	// startViewDelay is how far behind the newest snapshot the others are drawn, before the link is known.
	startViewDelay = 6 * protocol.MomentsPerTick
	// minViewDelay is two snapshots: a snapshot to draw toward, and a snapshot that can be late.
	minViewDelay = 4 * protocol.MomentsPerTick
	// minFastViewDelay is the same at the fast rate, which only a steady link keeps. So half a snapshot is margin enough.
	minFastViewDelay = 3 * protocol.MomentsPerTick / 2
	// maxViewDelay leaves most of the server's half second of rewind for the round trip.
	maxViewDelay = 10 * protocol.MomentsPerTick
	// A late snapshot is remembered for between one and two windows of this many ticks: five to ten seconds.
	roughWindow = 300
	// maxSlew is the most that the view's clock, or its delay, moves for each tick: 3%, which cannot be seen.
	maxSlew = protocol.MomentsPerTick / 32
	// A snapshot this much earlier or later than expected sets the clock outright. An early snapshot proves the clock
	// wrong, since nothing arrives before it is sent. A late snapshot is most often a stall, so the limit for lateness
	// is larger.
	resetEarly = 6 * protocol.MomentsPerTick
	resetLate  = 30 * protocol.MomentsPerTick
	// A client that has not run for this long was busy itself, as a page is while it builds an arena.
	ownStall = 100 * time.Millisecond
)

// viewClock follows the times at which snapshots arrive, and turns them into a steady moment to draw.
type viewClock struct {
	set     bool
	offset  protocol.Moment    // from the local clock to the tick that is arriving
	latest  [2]protocol.Moment // the most that a snapshot was late, in this window and the previous
	watched int                // ticks in this window
	newest  protocol.Tick
	span    int // the ticks that the newest snapshot stands for: 1 at the fast rate, and otherwise 2
	delay   protocol.Moment
	shown   protocol.Moment
	// ranAt is when the client last ran, and resumedAt when its last own stall ended.
	ranAt, resumedAt time.Duration
}

func (v *viewClock) run(now time.Duration) {
	if now-v.ranAt >= ownStall {
		v.resumedAt = now
	}
	v.ranAt = now
}

func momentOf(d time.Duration) protocol.Moment {
	return protocol.Moment(d.Microseconds()) * protocol.TickRate * protocol.MomentsPerTick / 1e6
}

func (v *viewClock) slew(by protocol.Moment) protocol.Moment {
	most := maxSlew * protocol.Moment(v.span)
	return min(max(by, -most), most)
}

// observe takes the arrival of a snapshot, and returns how late the link made it.
func (v *viewClock) observe(now time.Duration, tick protocol.Tick) (late protocol.Moment) {
	v.run(now)
	late = momentOf(now) + v.offset - tick.Moment()
	v.newest, v.span = tick, int(min(tick-v.newest, 2))
	switch {
	case !v.set:
		v.set, v.offset, v.delay = true, v.offset-late, startViewDelay
		v.latest[1] = startViewDelay - minViewDelay
		return 0
	case late < -resetEarly || late > resetLate:
		v.offset -= late
	default:
		v.offset -= v.slew(late * protocol.Moment(v.span) / 16)
	}
	return min(late, momentOf(now-v.resumedAt))
}

// adapt moves the delay toward a delay that covers the worst lateness of the recent snapshots. staysFast says that the
// fast rate, if the snapshots come at it, is not about to end.
func (v *viewClock) adapt(late protocol.Moment, staysFast bool) {
	v.watched += v.span
	if v.watched >= roughWindow {
		v.latest, v.watched = [2]protocol.Moment{0, v.latest[0]}, 0
	}
	v.latest[0] = max(v.latest[0], late)
	least := minViewDelay
	if staysFast && v.span == 1 {
		least = minFastViewDelay
	}
	v.delay += v.slew(min(least+max(v.latest[0], v.latest[1]), maxViewDelay) - v.delay)
}

// advance moves the view to now. The view never goes back, and never past limit.
func (v *viewClock) advance(now time.Duration, limit protocol.Tick) {
	v.run(now)
	v.shown = max(v.shown, min(momentOf(now)+v.offset-v.delay, limit.Moment()))
}
