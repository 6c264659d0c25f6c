package play

import (
	"slices"
	"strconv"
	"time"

	"sallyport/protocol"
)

// controlGap keeps a viewer under the four Controls a second that a server takes, however a key repeats.
const controlGap = 300 * time.Millisecond

const normalSpeed = 100

// speeds lists how fast a server can play, in percent.
var speeds = []int{50, normalSpeed, 200, 400, 800}

// A playback is where a viewer wants a replay to be. Keys change it at once, and the server is told when it may be.
type playback struct {
	at, length time.Duration
	speed      int
	paused     bool

	// What the server has been told, or has yet to be.
	toldSpeed  int
	toldPaused bool
	seekDue    bool
	seeking    bool // a seek has been sent, and its Welcome has not come
	nextAt     time.Duration
}

func newPlayback() playback { return playback{speed: normalSpeed, toldSpeed: normalSpeed} }

// reconnected has the speed, the pause and the position sent again, since a new connection starts at the beginning.
func (p *playback) reconnected() {
	p.toldSpeed, p.toldPaused, p.seekDue, p.seeking = normalSpeed, false, p.at > 0, false
}

func (p *playback) takeProgress(progress protocol.Progress) {
	p.length = time.Duration(progress.LengthMs) * time.Millisecond
	if p.settled() {
		p.at = time.Duration(progress.AtMs) * time.Millisecond
	}
	p.at = min(p.at, p.length)
}

func (p *playback) settled() bool { return !p.seekDue && !p.seeking }

func (p *playback) ended() bool { return p.length > 0 && p.at == p.length }

func (p *playback) seek(to time.Duration) {
	to = min(max(to, 0), p.length)
	if to != p.at {
		p.at, p.seekDue = to, true
	}
}

func (p *playback) changeSpeed(steps int) {
	p.speed = speeds[min(max(slices.Index(speeds, p.speed)+steps, 0), len(speeds)-1)]
}

func (p *playback) togglePause() {
	p.paused = !p.paused
	if p.ended() {
		p.paused = false
		p.seek(0)
	}
}

// sendNext sends one of the things that the server has yet to hear. A seek goes before a resume, since a resume at the
// end would start the replay again.
func (p *playback) sendNext(now time.Duration, control func(protocol.Action, string)) {
	switch {
	case now < p.nextAt:
		return
	case p.paused && !p.toldPaused:
		p.toldPaused = true
		control(protocol.ActionPause, "")
	case p.seekDue && !p.seeking:
		to := p.at
		if p.ended() {
			to += time.Second // the length is rounded down, to short of the last tick
		}
		p.seekDue, p.seeking = false, true
		control(protocol.ActionSeek, strconv.FormatInt(to.Milliseconds(), 10))
	case !p.paused && p.toldPaused && !p.seekDue && !p.ended():
		p.toldPaused = false
		control(protocol.ActionResume, "")
	case p.speed != p.toldSpeed:
		p.toldSpeed = p.speed
		control(protocol.ActionSpeed, strconv.Itoa(p.speed))
	default:
		return
	}
	p.nextAt = now + controlGap
}
