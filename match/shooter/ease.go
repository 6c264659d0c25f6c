package shooter

import "sallyport/protocol"

// maxEase is the furthest that a figure is eased. From further away it jumps, since it would be in the wrong place for
// too long.
const maxEase = 2 * Cell

// ease returns what is left, some time later, of the gap between where a figure should be and where it is drawn. It
// closes at three quarters of a run, so that a running figure neither stops nor doubles its speed.
func (s *Setup) ease(gap Place, elapsed protocol.Moment) Place {
	if gap == (Place{}) {
		return gap
	}
	length := int64(gap.Distance(Place{}))
	left := length - int64(s.Tuning.Speed)*3/4*int64(elapsed)/int64(protocol.MomentsPerTick)
	if left <= 0 || length > int64(maxEase) {
		return Place{}
	}
	return Place{Length(int64(gap.X) * left / length), Length(int64(gap.Y) * left / length)}
}

// approach returns how near to goal a player gets from start, sliding along walls.
func (s *Setup) approach(start, goal Place) Place {
	const (
		stride     = Cell / 4 // too short to cross a wall
		maxStrides = 32
	)
	at := Body{Place: start}
	for i := 0; i < maxStrides && at.Place != goal; i++ {
		at.VX, at.VY = min(max(goal.X-at.X, -stride), stride), min(max(goal.Y-at.Y, -stride), stride)
		before := at.Place
		at.slide(s)
		if at.Place == before {
			break
		}
	}
	return at.Place
}
