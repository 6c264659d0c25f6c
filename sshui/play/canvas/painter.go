package canvas

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"sallyport/sshui/internal/grid"
)

// A Painter takes a terminal from one picture to the next with few bytes. The zero Painter is ready.
//
// A frame does not restore the cursor or the colours in force, and others may change both between frames. Whoever
// writes over cells calls Forget.
type Painter struct {
	grid          grid.Painter
	width, height int // of the last frame

	// Buffers, so that a frame does not allocate.
	row   []grid.Cell
	runes [2 * utf8.UTFMax]byte
}

// Forget has the next frame sent whole, as it must be after the terminal was resized or cleared.
func (p *Painter) Forget() { p.grid.Reset(p.height, grid.Cell{}) }

// Append appends what makes the terminal show c, which is nothing if it already does.
func (p *Painter) Append(dst []byte, c *Canvas) []byte {
	if p.width != c.Width || p.height != c.Height {
		p.width, p.height, p.row = c.Width, c.Height, slices.Grow(p.row[:0], c.Width)[:c.Width]
		p.Forget()
	}
	p.grid.Begin(dst, grid.Style{Fg: grid.Any, Bg: grid.Any})
	for y := range c.Height {
		p.convert(c, c.Cells[y*c.Width:][:c.Width])
		p.grid.Row(y, p.row)
	}
	c.pruneClusters()
	dst, _ = p.grid.End()
	return dst
}

// convert fills p.row with cells as a terminal of c's depth shows them, so that what differs only at other depths is
// not sent.
func (p *Painter) convert(c *Canvas, cells []Cell) {
	row, depth := p.row[:len(cells)], c.Depth
	for x := range cells {
		switch cell := &cells[x]; {
		case cell.Rune == 0 && depth != Mono:
			row[x] = grid.Pixels(depth.color(&cell.Top), depth.color(&cell.Bottom))
		case cell.Rune == 0:
			row[x] = grid.Cell{Rune: shade(cell)}
		case cell.Rune == ' ' || halfCovered(cells, x):
			row[x] = grid.Cell{Rune: ' ', Style: depth.style(cell)}
			row[x].Fg = grid.Any
		case cell.Rune == rightHalf:
			row[x] = grid.Covered
		case cell.Rune > rightHalf: // a terminal may draw each of its runes, two cells wide
			text := cmp.Or(c.clusters[cell.Rune], "?")
			row[x] = grid.Cluster(text, 2*utf8.RuneCountInString(text), depth.style(cell))
		default:
			row[x] = grid.Cell{Rune: p.printable(cell.Rune), Style: depth.style(cell)}
		}
	}
}

// halfCovered reports whether a cell is half of a wide character whose other half has been drawn over, or is outside.
func halfCovered(row []Cell, x int) bool {
	wide := func(r rune) bool { return r > rightHalf && r&wideBit != 0 }
	if row[x].Rune == rightHalf {
		return x == 0 || !wide(row[x-1].Rune)
	}
	return wide(row[x].Rune) && (x+1 == len(row) || row[x+1].Rune != rightHalf)
}
