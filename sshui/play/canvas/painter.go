package canvas

import (
	"cmp"
	"slices"
	"strconv"
	"unicode/utf8"
)

// A Painter turns a terminal's picture into the next with few bytes. The zero Painter is ready.
//
// Between frames others may move the cursor and change the colours in force, which a frame leaves as it last needed
// them. Whoever writes over cells calls Forget.
type Painter struct {
	shown []glyph
	width int
	depth Depth

	x, y   int // of the cursor; y is -1 where that is not known
	fg, bg code
}

// Forget makes the next frame a whole one, as it must be after the terminal was resized or cleared.
func (p *Painter) Forget() { p.shown = p.shown[:0] }

// Append appends what makes the terminal show c, which is nothing if it already does.
func (p *Painter) Append(dst []byte, c *Canvas) []byte {
	if len(p.shown) != len(c.Cells) || p.width != c.Width || p.depth != c.Depth {
		p.shown, p.width, p.depth = slices.Grow(p.shown[:0], len(c.Cells))[:len(c.Cells)], c.Width, c.Depth
		clear(p.shown) // no cell is the zero glyph
	}
	p.y, p.fg, p.bg = -1, anyCode, anyCode
	for y := range c.Height {
		cells, shown := c.Cells[y*c.Width:][:c.Width], p.shown[y*c.Width:][:c.Width]
		for x := range cells {
			g := c.Depth.glyph(&cells[x])
			if g.r >= rightHalf && halfCovered(cells, x) {
				g = glyph{' ', anyCode, g.bg}
			}
			if g == shown[x] {
				continue
			}
			switch shown[x] = g; {
			case g.r < rightHalf:
				dst = p.put(p.move(dst, x, y), g)
			case g.r > rightHalf:
				dst = p.putCluster(p.move(dst, x, y), g, cmp.Or(c.clusters[g.r], "?"), shown[x+1:])
			}
		}
	}
	if len(c.clusters) > maxClusters {
		clear(c.clusters)
	}
	return dst
}

// halfCovered reports whether a cell is half of a wide character whose other half has been drawn over, or is outside.
func halfCovered(row []Cell, x int) bool {
	wide := func(r rune) bool { return r > rightHalf && r&wideBit != 0 }
	if row[x].Rune == rightHalf {
		return x == 0 || !wide(row[x-1].Rune)
	}
	return wide(row[x].Rune) && (x+1 == len(row) || row[x+1].Rune != rightHalf)
}

// putCluster allows for terminals that make a cluster narrower than it should be, or draw each of its runes: it blanks
// the second cell first, and forgets where the cursor is and what the cells after it show.
func (p *Painter) putCluster(dst []byte, g glyph, text string, after []glyph) []byte {
	if p.changes(g) > 0 {
		dst = p.setColors(dst, g)
	}
	if g.r&wideBit != 0 {
		const eraseTwoCells = "\x1b[2X"
		dst = append(dst, eraseTwoCells...)
	}
	clear(after[:min(2*utf8.RuneCountInString(text)-1, len(after))])
	p.y = -1
	return append(dst, text...)
}

// move takes the cursor to a cell. A new row is always reached by its number, since terminals disagree about where
// the cursor is after the last column.
func (p *Painter) move(dst []byte, x, y int) []byte {
	const cheaperThanAMove = 3
	switch gap := x - p.x; {
	case y != p.y:
		dst = appendNumber(append(dst, "\x1b["...), y+1)
		if x > 0 {
			dst = appendNumber(append(dst, ';'), x+1)
		}
		dst = append(dst, 'H')
	case gap <= cheaperThanAMove && p.blank(p.shown[y*p.width:][p.x:x]):
		dst = append(dst, "   "[:gap]...)
	case gap == 1:
		dst = append(dst, "\x1b[C"...)
	default:
		dst = append(appendNumber(append(dst, "\x1b["...), gap), 'C')
	}
	p.x, p.y = x, y
	return dst
}

// blank reports whether spaces in the colours in force would leave these cells as they are.
func (p *Painter) blank(cells []glyph) bool {
	return !slices.ContainsFunc(cells, func(g glyph) bool { return g != glyph{' ', anyCode, p.bg} })
}

func (p *Painter) put(dst []byte, g glyph) []byte {
	if g.r == lowerHalf && p.depth != Mono {
		if inverse := (glyph{upperHalf, g.bg, g.fg}); p.changes(inverse) < p.changes(g) {
			g = inverse
		}
	}
	if p.changes(g) > 0 {
		dst = p.setColors(dst, g)
	}
	p.x++
	return appendRune(dst, g.r)
}

// changes returns how many of the colours in force are wrong for g.
func (p *Painter) changes(g glyph) (n int) {
	if g.fg != anyCode && g.fg != p.fg {
		n++
	}
	if g.bg != p.bg {
		n++
	}
	return n
}

func (p *Painter) setColors(dst []byte, g glyph) []byte {
	const foreground, background = 30, 40 // where their parameters begin
	dst = append(dst, "\x1b["...)
	if g.fg != anyCode && g.fg != p.fg {
		dst, p.fg = append(p.appendColor(dst, foreground, g.fg), ';'), g.fg
	}
	if g.bg != p.bg {
		dst, p.bg = append(p.appendColor(dst, background, g.bg), ';'), g.bg
	}
	dst[len(dst)-1] = 'm'
	return dst
}

func (p *Painter) appendColor(dst []byte, layer int, color code) []byte {
	const extended, bright, inverse = 8, 60, 7
	switch n := int(color); p.depth {
	case TrueColor:
		dst = appendNumber(append(appendNumber(dst, layer+extended), ";2;"...), n>>16)
		dst = appendNumber(append(dst, ';'), n>>8&0xff)
		return appendNumber(append(dst, ';'), n&0xff)
	case Colors256:
		return appendNumber(append(appendNumber(dst, layer+extended), ";5;"...), n)
	case Colors16:
		return appendNumber(dst, layer+n/8*bright+n%8)
	default:
		return appendNumber(dst, n*inverse)
	}
}

func appendNumber(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }
