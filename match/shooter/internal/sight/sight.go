// Package sight says whether anything in one disc of an arena can be seen from anywhere in another. Testing a few rays
// would miss a gap between two pillars, so it follows all the lines at once, a column of cells at a time.
//
// Lengths are in cells. Floats do no harm here, since nothing that happens in a game depends on the answers.
package sight

import (
	"math"

	"sallyport/arenas"
)

// A Disc is where somebody may be.
type Disc struct{ X, Y, Radius float64 }

// Between reports whether any line from one disc to the other misses the walls. It errs toward true: a wall does not
// count where it is level with a disc, along the axis on which they are further apart.
func Between(arena *arenas.Arena, a, b Disc) bool {
	s := sweep{arena: arena, sideways: math.Abs(b.Y-a.Y) > math.Abs(b.X-a.X)}
	if s.sideways {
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
	all := beam{count: 4}
	copy(all.corners[:], []line{through(-1, -1), through(-1, 1), through(1, 1), through(1, -1)})
	return s.reachesEnd(all, a.X+a.Radius)
}

// A sweep follows lines from left to right.
type sweep struct {
	arena    *arenas.Arena
	sideways bool // its columns are the arena's rows
	end      float64
}

// firstWall returns the first row from low to high that has a wall in a column, or else high+1.
func (s *sweep) firstWall(column, low, high int) int {
	for ; low <= high; low++ {
		if !s.sideways && s.arena.At(column, low).Solid() || s.sideways && s.arena.At(low, column).Solid() {
			break
		}
	}
	return low
}

// reachesEnd reports whether any line of a beam gets from left to the end. Where walls cut into the beam, each opening
// lets a narrower beam through.
func (s *sweep) reachesEnd(b beam, left float64) bool {
	for left < s.end {
		column := int(left)
		right := min(float64(column+1), s.end)
		low, high := b.rows(left, right)
		if s.firstWall(column, low, high) <= high {
			for low <= high {
				wall, narrower := s.firstWall(column, low, high), b
				if wall > low && narrower.keepWithin(left, right, float64(low), float64(wall)) && s.reachesEnd(narrower, right) {
					return true
				}
				low = wall + 1
			}
			return false
		}
		left = right
	}
	return true
}
