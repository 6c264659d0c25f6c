package play

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"sallyport/sshui/internal/plain"
	"sallyport/sshui/play/canvas"
)

// A span is text in one colour, and a line is a row of them.
type (
	span struct {
		text string
		ink  canvas.Color
	}
	line []span
)

func normal(text string) span { return span{text, canvas.Text} }
func quiet(text string) span  { return span{text, canvas.Quiet} }
func bright(text string) span { return span{text, canvas.Warn} }
func good(text string) span   { return span{text, canvas.Good} }

// pick returns a if first is true, and otherwise b.
func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// safe returns a server's text without escape codes or invisible characters.
func safe(text []byte) string { return plain.Text(string(text)) }

// sentence returns an error's text with a capital and a full stop.
func sentence(err error) string {
	return capitalized(strings.TrimSuffix(plain.Text(err.Error()), ".") + ".")
}

func capitalized(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

func (l line) width() (cells int) {
	for _, s := range l {
		cells += canvas.Width(s.text)
	}
	return cells
}

func (l line) draw(c *canvas.Canvas, x, y int) {
	for _, s := range l {
		x = c.Text(x, y, s.text, s.ink, canvas.Panel)
	}
}

// padded returns text in exactly so many cells.
func padded(text string, cells int) string {
	text = canvas.Shorten(text, cells)
	return text + strings.Repeat(" ", max(cells-canvas.Width(text), 0))
}

func widest(lines []line) (cells int) {
	for _, l := range lines {
		cells = max(cells, l.width())
	}
	return cells
}

// gutter is the cells between two columns.
const gutter = 3

// beside returns two columns as one.
func beside(left, right []line) []line {
	both, start := make([]line, max(len(left), len(right))), widest(left)+gutter
	copy(both, left)
	for i, l := range right {
		both[i] = slices.Concat(both[i], line{quiet(strings.Repeat(" ", start-both[i].width()))}, l)
	}
	return both
}

// flow puts as many pieces in each line as fit.
func flow(pieces []line, width int) (lines []line) {
	for _, piece := range pieces {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+2+piece.width() <= width {
			lines[last] = slices.Concat(lines[last], line{quiet("  ")}, piece)
		} else {
			lines = append(lines, piece)
		}
	}
	return lines
}

// paragraph breaks text into lines that fit in a panel, and are short enough to read.
func paragraph(c *canvas.Canvas, text string, ink canvas.Color) (lines []line) {
	const longest = 72
	for row := range strings.SplitSeq(ansi.Wrap(text, min(c.Width-panelMargins, longest), ""), "\n") {
		lines = append(lines, line{{row, ink}})
	}
	return lines
}

// What a panel's frame takes of the width, and with the session's two rows, of the height.
const panelMargins, panelRows = 4, 4

// A panel is lines in a frame, which sets them off even where there are no colours.
type panel struct {
	title string
	lines []line
}

// draw puts it in the middle of the window, without the lines that do not fit.
func (p panel) draw(c *canvas.Canvas) { p.drawAbove(c, 0) }

// drawAbove is draw, but leaves so many rows below it if it can. It returns the first of them.
func (p panel) drawAbove(c *canvas.Canvas, rows int) int {
	return p.drawAt(c, max((c.Height-rows-len(p.lines))/2-1, 1))
}

// drawAt returns the row below it.
func (p panel) drawAt(c *canvas.Canvas, y int) int {
	title := line{quiet("╭─")}
	if p.title != "" {
		title = append(title, bright(" "+p.title+" "))
	}
	inner := min(max(title.width()-2, widest(p.lines)), c.Width-panelMargins)
	x, rule := (c.Width-inner-panelMargins)/2, strings.Repeat("─", inner+2)
	line{quiet("╭" + rule + "╮")}.draw(c, x, y)
	title.draw(c, x, y)
	for _, l := range p.lines[:min(len(p.lines), c.Height-panelRows)] {
		y++
		slices.Concat(line{quiet("│ ")}, l, line{quiet(strings.Repeat(" ", max(inner-l.width(), 0)))}).draw(c, x, y)
		line{quiet(" │")}.draw(c, x+inner+2, y)
	}
	line{quiet("╰" + rule + "╯")}.draw(c, x, y+1)
	return y + 2
}
