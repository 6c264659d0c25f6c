// Package sight says whether anything in one disc of an arena can be seen from anywhere in another. Testing a few rays
// would miss a gap between two pillars, so it follows all the lines at once, a column of cells at a time.
//
// Lengths are in cells. Floats do no harm here, since nothing that happens in a game depends on the answers.
package sight

import (
	"math"
	"math/bits"

	"sallyport/arenas"
)

// A Disc is where somebody may be.
type Disc struct{ X, Y, Radius float64 }

// Between reports whether any line from one disc to the other misses the walls. It errs toward true: a wall does not
// count where it is level with a disc, along the axis on which they are further apart.
func (m *Map) Between(a, b Disc) bool {
	s := sweep{strips: &m.columns}
	if math.Abs(b.Y-a.Y) > math.Abs(b.X-a.X) {
		s.strips = &m.rows
		a.X, a.Y, b.X, b.Y = a.Y, a.X, b.Y, b.X
	}
	if a.X > b.X {
		a, b = b, a
	}
	run, rise, radii := b.X-a.X, math.Abs(b.Y-a.Y), a.Radius+b.Radius
	if run <= radii {
		return true
	}
	// A line that touches a disc passes over or under its middle by the radius times the secant of the line's angle.
	// The steepest line touches both discs.
	squared := run*run + rise*rise
	secant := squared / (run*math.Sqrt(squared-radii*radii) - rise*radii)
	through := func(sideOfA, sideOfB float64) line {
		y := a.Y + sideOfA*a.Radius*secant
		slope := (b.Y + sideOfB*b.Radius*secant - y) / run
		return line{y - slope*a.X, slope}
	}
	s.end = b.X - b.Radius
	all := beam{count: 4, corners: [maxCorners]line{through(-1, -1), through(-1, 1), through(1, 1), through(1, -1)}}
	return s.hasPath(&all, a.X+a.Radius) && s.reachesEnd(all, a.X+a.Radius)
}

// A sweep follows lines from left to right. Its columns may be the arena's rows.
type sweep struct {
	*strips
	end float64
}

// hasPath reports whether floor leads from left to the end within a beam, straight or not, and no more steeply than the
// beam's lines. The beam must still have the four corners that Between gave it. hasPath is much quicker than
// reachesEnd, and rules out half of the pairs that are hidden.
func (s *sweep) hasPath(all *beam, left float64) bool {
	bottom, rising, top, falling := all.corners[0], all.corners[1], all.corners[2], all.corners[3]
	rowsFor := func(slope float64) int { return int(min(math.Ceil(slope), arenas.MaxSide)) }
	up, down := rowsFor(rising.slope), rowsFor(-falling.slope)
	x, reached := math.Floor(left), ^uint64(0)
	low, high := min(bottom.at(x), bottom.at(x+1)), max(top.at(x), top.at(x+1))
	for ; x < s.end && reached != 0; x, low, high = x+1, low+bottom.slope, high+top.slope {
		floor := s.floor(int(x), int(low), int(high))
		reached &= floor
		for range up {
			reached |= reached << 1 & floor
		}
		for range down {
			reached |= reached >> 1 & floor
		}
	}
	return reached != 0
}

// reachesEnd reports whether any line of a beam gets from left to the end. Where walls cut into the beam, each opening
// lets a narrower beam through.
func (s *sweep) reachesEnd(b beam, left float64) bool {
	for left < s.end {
		column := int(left)
		right := min(float64(column+1), s.end)
		low, high := b.rows(left, right)
		if floor := s.floor(column, low, high); bits.OnesCount64(floor) <= high-low {
			for floor != 0 {
				from := bits.TrailingZeros64(floor)
				to, narrower := from+bits.TrailingZeros64(^(floor>>from)), b
				if narrower.keepWithin(left, right, float64(from), float64(to)) && s.reachesEnd(narrower, right) {
					return true
				}
				floor &^= span(from, to-1)
			}
			return false
		}
		left = right
	}
	return true
}
