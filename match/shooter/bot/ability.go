package bot

import "sallyport/match"

// An ability has all the figures in which the skills differ. Bots of every skill run equally fast, and perceive by the
// same rules.
type ability struct {
	reaction ticks // from seeing or hearing something to acting on it
	glance   ticks // between looks at the corner map

	turnSpeed float64 // the most, a tick
	frequency float64 // the natural frequency of the spring that turns the view, in radians a tick

	wobble float64 // the aim's usual error, once settled on a target that stands still
	slip   float64 // the error, in cells at the target, that its running across the view adds
	lead   float64 // how much of the right lead it gives a projectile
	height float64 // where on a body it aims; the neck is at 0.62

	strafes float64 // the share of a fight that it spends dodging
	fires   float64 // the share of a fight in which it remembers the trigger
}

// A practised person reacts in about a quarter of a second, and a beginner in well over half.
var abilities = [...]ability{
	match.Easy: {
		reaction: 48, glance: 2 * second, turnSpeed: 2.2 * degree, frequency: 0.11,
		wobble: 6 * degree, slip: 0.5, lead: 0.2, height: 0.36, strafes: 0.2, fires: 0.28,
	},
	match.Normal: {
		reaction: 24, glance: second, turnSpeed: 5 * degree, frequency: 0.18,
		wobble: 1.8 * degree, slip: 0.3, lead: 0.8, height: 0.42, strafes: 0.75, fires: 0.9,
	},
	match.Hard: {
		reaction: 15, glance: second / 2, turnSpeed: 9 * degree, frequency: 0.26,
		wobble: 0.9 * degree, slip: 0.18, lead: 1, height: 0.5, strafes: 1, fires: 1,
	},
}
