package simnet

import "sallyport/match"

// WithoutCatchUp returns a mode whose server follows the textbook, to measure against: a repeat takes the place of a
// late command, and what piles up meanwhile is cut.
func WithoutCatchUp(mode match.Mode) match.Mode {
	textbook := mode
	textbook.DrawsAhead, textbook.Reserve = false, 0
	textbook.Make = func(p match.Params) match.Game { return stepOnly{Runner: mode.Start(p)} }
	return textbook
}

type stepOnly struct {
	*match.Runner
	Move struct{} // hides the Runner's method, so that the game is no match.Mover
}

func (g stepOnly) Step(moves *match.Moves, out match.Outbox) { g.Play(moves, out) }
