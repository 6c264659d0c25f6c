package draw

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"sallyport/sshui/internal/grid"
)

// A Painter keeps a terminal showing the latest block. It reads only the lines that have changed, and sends only the
// cells that have changed, so a frame costs what moved in it and not the size of the window.
type Painter struct {
	out   io.Writer
	grid  grid.Painter
	lines []string
	row   []grid.Cell
	buf   []byte
}

// NewPainter takes over a terminal until Close.
func NewPainter(out io.Writer) *Painter { return &Painter{out: out, buf: []byte(grid.TakeOver)} }

// Close puts the terminal back as it was.
func (p *Painter) Close() {
	p.buf = append(p.buf, grid.GiveBack...)
	p.flush()
}

// Copy asks the terminal to put text on its clipboard, with the next frame. No terminal says whether it did.
func (p *Painter) Copy(text string) { p.buf = append(p.buf, ansi.SetSystemClipboard(text)...) }

// Forget has the next frame sent whole. After a resize, the terminal may show anything.
func (p *Painter) Forget() { p.lines = nil }

// Paint shows a block whose lines all have the window's width.
func (p *Painter) Paint(block []string) {
	if len(block) != len(p.lines) {
		p.buf, p.lines = append(p.buf, ansi.EraseEntireScreen...), make([]string, len(block))
		p.grid.Reset(len(block), grid.Blank)
	}
	p.grid.Begin(p.buf, grid.Style{})
	for y, line := range block {
		if line != p.lines[y] {
			p.lines[y], p.row = line, appendCells(p.row[:0], line)
			p.grid.Row(y, p.row)
		}
	}
	frame, pen := p.grid.End()
	p.buf = pen.Change(frame, grid.Style{})
	p.flush()
}

// flush ignores a failure, which ends the session anyway.
func (p *Painter) flush() {
	if len(p.buf) > 0 {
		_, _ = p.out.Write(p.buf)
		p.buf = p.buf[:0]
	}
}

// appendCells reads a line. Of its escape codes only styles are kept, so no text can move the cursor or do worse.
//
// A wide or joined character makes one cluster with the words that follow it, so that a name is not torn apart where a
// terminal gives it another width.
func appendCells(cells []grid.Cell, line string) []grid.Cell {
	const wholeRow = 1 << 16 // is erased and sent again when a cluster changes, which is cheap as most of it is blank
	var (
		style, pen grid.Style // pen is the style in which the last cell with text ends
		last       = -1       // the index of the last cell with text
		cluster    []byte     // its text, if it is a cluster
	)
	endCluster := func() {
		if len(cluster) > 0 {
			cells[last], cluster = grid.Cluster(string(cluster), wholeRow, cells[last].Style), cluster[:0]
		}
	}
	for line != "" {
		text, width := Next(line)
		line = line[len(text):]
		switch {
		case width > 0 && len(cluster) > 0 && !endsWords(text, line):
			cluster, cells = append(pen.Change(cluster, style), text...), append(cells, grid.Covered)
		case width > 0:
			endCluster()
			r, size := utf8.DecodeRuneInString(text)
			last, pen, cells = len(cells), style, append(cells, grid.Cell{Rune: r, Style: style})
			if width > 1 || size < len(text) || r > 0xffff { // most emoji are above U+FFFF
				cluster = append(cluster, text...)
			}
		case strings.HasPrefix(text, "\x1b[") && strings.HasSuffix(text, "m"):
			style.Apply(text[len("\x1b[") : len(text)-1])
		case last >= 0 && joinsPrevious(text):
			if len(cluster) == 0 {
				cluster = utf8.AppendRune(cluster, cells[last].Rune)
			}
			cluster = append(cluster, text...)
		}
		for range width - 1 {
			cells = append(cells, grid.Covered)
		}
	}
	endCluster()
	return cells
}

// endsWords reports whether text is the start of a gap or of a border. What follows either must be in its column.
func endsWords(text, rest string) bool {
	return text == "│" || text == "─" || text == " " && (rest == "" || rest[0] == ' ')
}

// joinsPrevious reports whether text that has no width belongs with the character before it.
func joinsPrevious(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return text == LeftToRightMark || unicode.In(r, unicode.Mark, unicode.Join_Control)
}
