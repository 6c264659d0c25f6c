package play

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
	"sallyport/sshui/play/canvas"
)

// The session lays its text out with package draw, as the console does. A style stands for one of the canvas's colours.
var (
	inks = map[string]canvas.Color{} // by the escape code that starts their style

	quiet, bright = styleOf(canvas.Quiet), styleOf(canvas.Warn)
	good, bad     = styleOf(canvas.Good), styleOf(canvas.Bad)
	tints         = mapped(canvas.Seats[:], styleOf)
	frame         = draw.Frame{Border: quiet, Title: bright}
)

func styleOf(color canvas.Color) draw.Style {
	style := draw.Colored(color.Xterm)
	inks[startOf(style)] = color
	return style
}

func startOf(style draw.Style) string { return strings.TrimSuffix(style(""), ansi.ResetStyle) }

// write puts a line with styles on the canvas.
func write(c *canvas.Canvas, x, y int, line string) {
	for ink := canvas.Text; ; {
		text, _, styled := strings.Cut(line, "\x1b")
		x = c.Text(x, y, text, ink, canvas.Panel)
		if !styled {
			return
		}
		code, _ := draw.Next(line[len(text):])
		line, ink = line[len(text)+len(code):], cmp.Or(inks[code], canvas.Text)
	}
}

func writeCentered(c *canvas.Canvas, y int, line string) {
	write(c, (c.Width-draw.Width(line))/2, y, line)
}

// pick returns a if first is true, and otherwise b.
func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func mapped[T, U any](things []T, of func(T) U) []U {
	all := make([]U, len(things))
	for i, thing := range things {
		all[i] = of(thing)
	}
	return all
}

// safe returns a server's text without escape codes or invisible characters.
func safe(text []byte) string { return plain.Text(string(text)) }

// sentence returns an error's text with a capital and a full stop.
func sentence(err error) string {
	text := strings.TrimSuffix(plain.Text(err.Error()), ".") + "."
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// paragraph breaks text into lines that fit in a panel, and are short enough to read.
func paragraph(c *canvas.Canvas, text string, style draw.Style) []string {
	const longest = 72
	return draw.Paragraph(text, style, min(c.Width-draw.FrameWidth, longest))
}

// panelRows is what a panel's frame and the session's two rows take of the height.
const panelRows = draw.FrameHeight + 2

// A panel is lines in a frame, which sets them off even where there are no colours.
type panel struct {
	title string
	lines []string
}

// drawAbove puts the panel in the middle of the window, and leaves so many rows below it if it can.
func (p panel) drawAbove(c *canvas.Canvas, rows int) (below int) {
	return p.drawAt(c, max((c.Height-rows-len(p.lines))/2-1, 1))
}

// drawAt leaves out the lines that do not fit.
func (p panel) drawAt(c *canvas.Canvas, y int) (below int) {
	width := min(max(draw.Width(p.title)+len("  "), draw.BlockWidth(p.lines))+draw.FrameWidth, c.Width)
	height := min(len(p.lines), c.Height-panelRows) + draw.FrameHeight
	for i, line := range frame.Panel(p.title, "", p.lines, width, height) {
		write(c, (c.Width-width)/2, y+i, line)
	}
	return y + height
}
