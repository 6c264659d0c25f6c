package grid

import (
	"cmp"
	"slices"
)

// A run is changed cells of pixels, side by side, that one pair of colours can paint with spaces and half blocks.
//
// A true colour takes up to 19 bytes to set and a move about 7, so a frame is painted colour by colour, not row by row.
type run struct {
	fg, bg      Color // fg is Any while all its cells are spaces
	y, from, to int
	spaces      bool // some cell is all bg, so the two colours cannot change places
}

// take reports whether r's colours can paint one more cell, and settles them as far as that cell needs.
func (r *run) take(top, bottom Color) bool {
	if top == bottom {
		if top == r.fg && !r.spaces {
			r.fg, r.bg = r.bg, r.fg
		}
		r.spaces = r.spaces || top == r.bg
		return top == r.bg
	}
	other := top
	if top == r.bg {
		other = bottom
	} else if bottom != r.bg {
		return false
	}
	if r.fg == Any {
		r.fg = other
	}
	return r.fg == other
}

func (p *Painter) addToRuns(x, y int, top, bottom Color) {
	// Many fonts' blocks stop short of the cell's top. The gap shows only with the upper half block, so the lower
	// half block is preferred.
	next := run{fg: Any, bg: top, y: y, from: x, to: x + 1}
	if n := len(p.runs); n > 0 && p.runs[n-1].y == y {
		last := &p.runs[n-1]
		if last.to == x && last.take(top, bottom) {
			last.to++
			return
		}
		// Taking the last run's colours saves setting them again.
		if last.bg == bottom && (last.fg == top || top == bottom) {
			next.fg, next.bg = last.fg, last.bg
		}
	}
	next.take(top, bottom)
	p.runs = append(p.runs, next)
}

func (p *Painter) paintRuns() {
	slices.SortFunc(p.runs, func(a, b run) int {
		if a.bg != b.bg {
			return cmp.Compare(a.bg, b.bg)
		}
		if a.fg != b.fg {
			return cmp.Compare(a.fg, b.fg)
		}
		return cmp.Or(a.y-b.y, a.from-b.from)
	})
	for _, r := range p.runs {
		p.paintRun(r)
	}
	p.runs = p.runs[:0]
}

func (p *Painter) paintRun(r run) {
	const cheaperThanAMove = 3
	x, y, row := r.from, r.y, p.shown[r.y]
	if y == p.y && !p.drifted && x > p.x && x-p.x <= cheaperThanAMove &&
		!slices.ContainsFunc(row[p.x:x], func(c Cell) bool { return c != Pixels(r.bg, r.bg) }) {
		x = p.x
	}
	p.moveTo(x, y)
	p.out = p.pen.Change(p.out, Style{Fg: r.fg, Bg: r.bg})
	for i := x; i < r.to; i++ {
		switch top, bottom := row[i].Bg, row[i].Fg; top {
		case bottom:
			p.out = append(p.out, ' ')
		case r.bg:
			p.out = append(p.out, "▄"...)
		default:
			p.out = append(p.out, "▀"...)
		}
	}
	p.x = r.to
}
