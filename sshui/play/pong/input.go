package pong

import (
	"time"

	"sallyport/match/pong"
	"sallyport/sshui/play"
)

// Speeds are in paddle units a tick.
const (
	// A held key moves the paddle slowly at first, so that a tap can aim, and faster each tick, as in a browser.
	slowMove, fastMove, moveGain = 40, 220, 18
	// slideMove crosses the side in a second, so a paddle that is stopped 0.1 s late still meets the ball.
	slideMove = 110
	// A step is just under half a paddle. Longer steps miss more balls than their speed saves.
	stepsToEnd = 4
	// Presses closer together than any finger taps are a held key's repeats. Each repeat moves the paddle for
	// repeatLead, which lasts until the next repeat and overshoots little.
	repeatGap, repeatLead = 70 * time.Millisecond, 2 * fastMove
)

// The player's side is at the bottom or on the left, so right and down are the same way.
var (
	moveKeys = [...]struct {
		name string
		way  int64
	}{{"left", -1}, {"a", -1}, {"up", -1}, {"w", -1}, {"right", 1}, {"d", 1}, {"down", 1}, {"s", 1}}
	slideKeys = map[string]int64{"q": -1, "e": 1}
)

// An input turns keys and the mouse into the paddle's moves. The device that was used last steers.
//
// Where the terminal does not tell of releases, a tap and the start of a hold look alike for half a second. So a press
// is a step of a fixed length, which takes no timing, and other keys slide until they are stopped.
type input struct {
	releases bool

	held    [len(moveKeys)]bool
	tapped  int64 // the way of a press that no tick has seen yet, since a press may be shorter than a tick
	keyMove int64

	goal, pace int64 // where the paddle has been sent, and how fast; nowhere if pace is 0
	stepWay    int64 // the way of the steps, if steps sent the paddle
	steppedAt  time.Duration
}

func (h *input) key(key play.Key, paddle, limit int64) {
	for i, move := range moveKeys {
		switch {
		case move.name != key.Name:
		case key.Motion == play.Up:
			h.held[i] = false
		case h.releases:
			h.held[i], h.tapped, h.pace = true, move.way, 0
		default:
			h.step(move.way, key.At, paddle, limit)
		}
	}
	if key.Motion != play.Down || h.releases {
		return
	}
	if way, ok := slideKeys[key.Name]; ok {
		h.goal, h.pace, h.stepWay = way*limit, slideMove, 0
	} else if key.Name == "space" {
		h.stop()
	}
}

func (h *input) step(way int64, at time.Duration, paddle, limit int64) {
	ahead := int64(0) // what is left of earlier steps this way
	if h.stepWay == way {
		ahead = max((h.goal-paddle)*way, 0)
	}
	if h.stepWay == way && at-h.steppedAt < repeatGap {
		ahead = max(ahead, repeatLead)
	} else {
		ahead += limit / stepsToEnd
	}
	h.goal, h.pace, h.stepWay, h.steppedAt = clamp(paddle+way*ahead, limit), fastMove, way, at
}

// sendTo has the paddle go to a place as fast as it can.
func (h *input) sendTo(along int64) { h.goal, h.pace, h.stepWay = along, pong.SideEnd, 0 }

// stop ends what is under way. Keys that are down stay down.
func (h *input) stop() { h.pace, h.stepWay, h.tapped = 0, 0, 0 }

func (h *input) release() { *h = input{releases: h.releases} }

// steer returns the move for one tick.
func (h *input) steer(paddle int64) int64 {
	way := h.heldWay()
	if way*h.keyMove > 0 {
		h.keyMove = clamp(h.keyMove+way*moveGain, fastMove)
	} else {
		h.keyMove = way * slowMove
	}
	h.tapped = 0
	if way != 0 {
		h.stop()
		return h.keyMove
	}
	return clamp(h.goal-paddle, h.pace)
}

func (h *input) heldWay() int64 {
	var way int64
	for i, move := range moveKeys {
		if h.held[i] {
			way += move.way
		}
	}
	if h.held == [len(moveKeys)]bool{} {
		return h.tapped
	}
	return clamp(way, 1)
}

func clamp(n, limit int64) int64 { return min(max(n, -limit), limit) }
