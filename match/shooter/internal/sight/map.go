package sight

import (
	"sallyport/arenas"
)

// A Map is an arena's floor, with a bit for each cell.
type Map struct{ columns, rows strips }

// strips are an arena's columns or its rows. Bit i of a strip is set if its cell i is floor.
type strips [arenas.MaxSide]uint64

// MapOf returns the Map of an arena.
func MapOf(arena *arenas.Arena) *Map {
	m := new(Map)
	for i, cell := range arena.Cells {
		if x, y := i%arena.Width, i/arena.Width; !cell.Solid() {
			m.columns[x] |= 1 << y
			m.rows[y] |= 1 << x
		}
	}
	return m
}

// floor returns the floor of a strip, from cell low to cell high. All that is outside the arena is wall.
func (s *strips) floor(strip, low, high int) uint64 {
	if uint(strip) >= uint(len(s)) {
		return 0
	}
	return s[strip] & span(low, high)
}

// span returns the bits from low to high.
func span(low, high int) uint64 { return (1<<max(high+1, 0) - 1) &^ (1<<max(low, 0) - 1) }
