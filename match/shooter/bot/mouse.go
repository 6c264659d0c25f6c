package bot

import (
	"math"
	"math/rand/v2"
)

// A mouse turns the bot's view as a person's mouse does: it takes time to get going, has a top speed, swings a little
// too far, and is never quite still.
type mouse struct {
	yaw, pitch float64
	speed      float64 // of the yaw, a tick
	noise      vec     // across and up; each part wanders about 0 with a deviation of 1
	unsettled  float64 // 1 on taking a new target, and falling while it is tracked

	rests  int // spells in a row without firing
	restAt ticks
}

// damping is the damping ratio of the spring that turns the view: a flick goes about a tenth too far.
const damping = 0.6

// turn moves the view for a tick toward a yaw and a pitch.
func (h *mouse) turn(t *ability, yaw, pitch float64) {
	pull := t.frequency*t.frequency*shorter(yaw-h.yaw) - 2*damping*t.frequency*h.speed
	h.speed = clamp(h.speed+pull, t.turnSpeed)
	h.yaw = shorter(h.yaw + h.speed)
	h.pitch += (pitch - h.pitch) * t.frequency
}

// lag returns how many ticks turn trails behind a target that moves steadily.
func (t *ability) lag() float64 { return 2*damping/t.frequency - 1 }

// miss returns the error of the aim in this tick, across and up. crossing is the target's speed across the view, as a
// share of a run.
func (h *mouse) miss(t *ability, random *rand.Rand, distance, crossing float64) vec {
	const (
		drift          = 0.95 // an error lasts about a third of a second
		settling       = 0.97 // the extra error on a new target lasts half a second
		newTargetError = 2.0  // and at its worst trebles the error
	)
	sample := vec{random.NormFloat64(), random.NormFloat64()}
	h.noise = h.noise.times(drift).plus(sample.times(math.Sqrt(1 - drift*drift)))
	h.unsettled *= settling
	wobble := t.wobble * (1 + newTargetError*h.unsettled)
	// A mouse is steadier up and down, where targets do not move.
	return vec{h.noise.x * (wobble + t.slip*crossing/max(distance, 1)), h.noise.y * wobble / 2}
}
