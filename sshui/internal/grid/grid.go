// Package grid remembers the cells that a terminal shows, and sends only the cells that change. The console and the
// game both paint through it.
package grid

import (
	"strings"
	"unicode/utf8"
	"unique"

	"github.com/charmbracelet/x/ansi"
)

const (
	// TakeOver makes a terminal ready for frames. Bracketed paste keeps a paste from being taken for keys.
	TakeOver = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + ansi.SetModeBracketedPaste
	// GiveBack undoes TakeOver.
	GiveBack = ansi.ResetStyle + ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.ShowCursor +
		ansi.ResetModeAltScreenSaveCursor
)

// A Cell is a character, a cluster, or two pixels. The zero Cell is unknown, and differs from all that can be shown.
type Cell struct {
	Rune rune // fills one cell and does nothing else
	Style
	cluster unique.Handle[cluster]
}

type cluster struct {
	text  string
	reach int
}

// The runes of cells that hold no single character.
const (
	pixelsRune rune = -1 - iota
	clusterRune
	coveredRune
)

var (
	// Blank is an erased cell.
	Blank = Cell{Rune: ' '}
	// Covered is each cell of a cluster but the first.
	Covered = Cell{Rune: coveredRune}
)

// Pixels returns a cell of two pixels, one above the other.
func Pixels(top, bottom Color) Cell { return Cell{Rune: pixelsRune, Style: Style{Bg: top, Fg: bottom}} }

// Cluster returns the first cell of text that is wide or joined. Terminals disagree about its width: a family emoji may
// take two cells or six. So the text is sent whole, for the terminal to lay out, and may change style on the way. No
// terminal may give the text more than reach cells.
func Cluster(text string, reach int, style Style) Cell {
	return Cell{clusterRune, style, unique.Make(cluster{text, reach})}
}

func (c *Cell) reach() int {
	if c.Rune != clusterRune {
		return 1
	}
	return c.cluster.Value().reach
}

// A Painter makes the bytes of a frame: call Begin, Row for each row that may have changed, and End.
type Painter struct {
	shown [][]Cell
	rest  Cell // is shown past the end of each row of shown

	out  []byte
	runs []run // the pixels that End has to paint
	pen  Style // in force

	x, y int // of the cursor; y is -1 if its place is not known
	// drifted says that x may be wrong, after a character that some terminals draw wide.
	drifted bool
}

// Reset tells p that the terminal has so many rows, and shows one cell everywhere.
func (p *Painter) Reset(height int, everywhere Cell) {
	for len(p.shown) < height {
		p.shown = append(p.shown, nil)
	}
	p.shown, p.rest = p.shown[:height], everywhere
	for y, row := range p.shown {
		p.shown[y] = row[:0]
	}
}

// Begin starts a frame that is appended to dst. The terminal has pen in force, and its cursor anywhere.
func (p *Painter) Begin(dst []byte, pen Style) { p.out, p.pen, p.y = dst, pen, -1 }

// Row makes a row show cells. Text is sent at once, in reading order; pixels wait for End.
func (p *Painter) Row(y int, cells []Cell) {
	for len(p.shown[y]) < len(cells) {
		p.shown[y] = append(p.shown[y], p.rest)
	}
	shown := p.shown[y][:len(cells)]
	for x := range cells {
		cell, old := &cells[x], &shown[x]
		// Comparing whole cells would call a function for each.
		if cell.Bg == old.Bg && cell.Fg == old.Fg && cell.Rune == old.Rune && cell.Attrs == old.Attrs &&
			cell.cluster == old.cluster {
			continue
		}
		if cell.Rune == clusterRune || old.Rune == clusterRune {
			p.eraseClusters(x, y, cell)
			if *cell == *old {
				continue
			}
		}
		*old = *cell
		switch cell.Rune {
		case coveredRune:
		case pixelsRune:
			p.addToRuns(x, y, cell.Bg, cell.Fg)
		case clusterRune:
			p.putCluster(cell)
		default:
			p.putText(x, y)
		}
	}
}

// End finishes the frame. It returns Begin's dst with the frame appended, and the style that is left in force.
func (p *Painter) End() (dst []byte, pen Style) {
	p.paintRuns()
	dst, p.out = p.out, nil
	return dst, p.pen
}

// eraseClusters clears a place for cell. It erases as far as any terminal may draw cell, or has drawn the clusters
// that are in the way, and leaves the cursor at x.
func (p *Painter) eraseClusters(x, y int, cell *Cell) {
	erased := Blank
	if cell.Bg != defaultColor {
		erased = Cell{} // not every terminal erases in the colour in force
	}
	row, end := p.shown[y], x+cell.reach()
	for i := x; i < min(end, len(row)); i++ {
		end, row[i] = max(end, i+row[i].reach()), erased
	}
	p.moveTo(x, y)
	p.out = p.pen.Change(p.out, Style{Fg: Any, Bg: cell.Bg})
	p.sequence(min(end, len(row))-x, 'X')
}

func (p *Painter) putCluster(cell *Cell) {
	text := cell.cluster.Value().text
	p.out, p.y = append(p.pen.Change(p.out, cell.Style), text...), -1
	if strings.Contains(text, "\x1b") {
		p.out, p.pen = append(p.out, ansi.ResetStyle...), Style{}
	}
}

// putText writes the character at x. It also writes a few unchanged characters before x, which is shorter than moving
// past them and keeps the words of a line together.
func (p *Painter) putText(x, y int) {
	const shortGap = 4
	row := p.shown[y]
	if y != p.y || x-p.x > shortGap || !allText(row[p.x:x]) {
		p.moveTo(x, y)
	}
	for _, cell := range row[p.x : x+1] {
		p.out = utf8.AppendRune(p.pen.Change(p.out, cell.Style), cell.Rune)
		p.drifted = p.drifted || !AlwaysNarrow(cell.Rune)
	}
	p.x = x + 1
}

func allText(cells []Cell) bool {
	for i := range cells {
		if cells[i].Rune <= 0 {
			return false
		}
	}
	return true
}

// AlwaysNarrow reports whether r is printable ASCII, a line or a block, which every terminal draws in one cell.
func AlwaysNarrow(r rune) bool { return ' ' <= r && r <= '~' || '─' <= r && r <= '▟' }

// moveTo moves the cursor.
func (p *Painter) moveTo(x, y int) {
	// Terminals disagree about where the cursor is after the last column.
	known := p.y >= 0 && !p.drifted && p.x < len(p.shown[p.y])
	switch {
	case known && y == p.y && x == p.x:
	case known && y == p.y && x > p.x:
		p.sequence(x-p.x, 'C')
	case known && y == p.y:
		p.sequence(p.x-x, 'D')
	case known && y > p.y && x == p.x:
		p.sequence(y-p.y, 'B')
	case x == 0:
		p.sequence(y+1, 'H')
	default:
		p.out = appendNumber(append(p.out, "\x1b["...), y+1)
		p.out = append(appendNumber(append(p.out, ';'), x+1), 'H')
	}
	p.x, p.y, p.drifted = x, y, false
}

// sequence appends a control sequence of one parameter, which is 1 if it is left out.
func (p *Painter) sequence(n int, final byte) {
	p.out = append(p.out, "\x1b["...)
	if n != 1 {
		p.out = appendNumber(p.out, n)
	}
	p.out = append(p.out, final)
}
