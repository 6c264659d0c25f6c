package sight

import "sallyport/arenas"

// crack is taken off each side of an opening, so that no beam passes between two walls that touch at a corner.
const crack = 1e-7

type line struct{ height, slope float64 }

func (l line) at(x float64) float64 { return l.height + x*l.slope }

// A beam is a set of lines. Taken as points, they form a convex polygon, and these are its corners.
type beam struct {
	corners [10]line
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
	var kept beam
	add := func(l line) { kept.corners[kept.count%len(kept.corners)], kept.count = l, kept.count+1 }
	from := b.corners[b.count-1]
	for _, to := range b.corners[:b.count] {
		fromBy, toBy := side*(from.at(x)-y), side*(to.at(x)-y)
		if (fromBy >= 0) != (toBy >= 0) {
			part := fromBy / (fromBy - toBy)
			add(line{from.height + part*(to.height-from.height), from.slope + part*(to.slope-from.slope)})
		}
		if toBy >= 0 {
			add(to)
		}
		from = to
	}
	if kept.count <= len(kept.corners) { // or else the beam stays as it is, which errs toward visible
		*b = kept
	}
	return b.count > 0
}
