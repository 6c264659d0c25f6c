package sight

import "sallyport/arenas"

// crack is taken off each side of an opening, so that no beam passes between two walls that touch at a corner.
const crack = 1e-7

type line struct{ height, slope float64 }

func (l line) at(x float64) float64 { return l.height + x*l.slope }

const maxCorners = 8

// A beam is a set of lines. Taken as points, they form a convex polygon, and these are its corners.
type beam struct {
	corners [maxCorners]line
	count   int
}

// rows returns the first and the last row that the lines touch from left to right.
func (b *beam) rows(left, right float64) (first, last int) {
	first, last = arenas.MaxSide, -1
	for _, l := range b.corners[:b.count] {
		from, to := int(l.at(left)+1)-1, int(l.at(right)+1)-1 // a line just outside the arena is in row -1
		first, last = min(first, from, to), max(last, from, to)
	}
	return max(first, -1), min(last, arenas.MaxSide)
}

// keepWithin keeps the lines that stay between two heights from left to right, and reports whether there are any.
func (b *beam) keepWithin(left, right, low, high float64) bool {
	low, high = low+crack, high-crack
	return b.keep(left, low, 1) && b.keep(left, high, -1) && b.keep(right, low, 1) && b.keep(right, high, -1)
}

// keep keeps the lines that pass above a point or, if side is -1, below it, and reports whether there are any.
func (b *beam) keep(x, y, side float64) bool {
	var by [maxCorners]float64
	inside := 0
	for i, l := range b.corners[:b.count] {
		by[i] = side * (l.at(x) - y)
		if by[i] >= 0 {
			inside++
		}
	}
	if inside > 0 && inside < b.count {
		b.cut(by[:b.count])
	}
	return inside > 0
}

// cut takes off the corners whose distance from a border is negative.
func (b *beam) cut(distances []float64) {
	var kept beam
	add := func(l line) { kept.corners[kept.count%maxCorners], kept.count = l, kept.count+1 }
	from, fromBy := b.corners[b.count-1], distances[b.count-1]
	for i, toBy := range distances {
		to := b.corners[i]
		if (fromBy >= 0) != (toBy >= 0) {
			part := fromBy / (fromBy - toBy)
			add(line{from.height + part*(to.height-from.height), from.slope + part*(to.slope-from.slope)})
		}
		if toBy >= 0 {
			add(to)
		}
		from, fromBy = to, toBy
	}
	if kept.count <= maxCorners { // or else the beam stays as it is, which errs toward visible
		*b = kept
	}
}
