package draw

import (
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// A Painter keeps a terminal showing the latest block. It reads only the lines that differ from the last block's, and
// sends only the cells that do, so a frame costs what moved in it and not the size of the window.
type Painter struct {
	out   io.Writer
	lines []string
	cells [][]cell
	spare []cell
	buf   bytes.Buffer
}

// A cell's text is empty if one to its left covers it.
type cell struct {
	style, text string
	// loose text is wide or joined, and terminals disagree about its width: one gives a family emoji two cells and the
	// next six. It is sent whole, with the words that follow it and their styles, for the terminal to lay out.
	loose bool
}

// NewPainter takes over a terminal until Close.
func NewPainter(out io.Writer) *Painter {
	p := &Painter{out: out}
	p.buf.WriteString(ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste)
	return p
}

// Close puts the terminal back as it was.
func (p *Painter) Close() {
	p.buf.WriteString(ansi.ResetStyle + ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.ShowCursor +
		ansi.ResetModeAltScreenSaveCursor)
	p.flush()
}

// Copy asks the terminal to put text on its clipboard, with the next frame. None says whether it did.
func (p *Painter) Copy(text string) { p.buf.WriteString(ansi.SetSystemClipboard(text)) }

// Forget makes the next frame a whole one, for when the terminal may show anything, as after a resize.
func (p *Painter) Forget() { p.lines = nil }

// Paint shows a block whose lines all have the window's width.
func (p *Painter) Paint(block []string) {
	if len(block) != len(p.lines) {
		p.buf.WriteString(ansi.EraseEntireScreen)
		p.lines, p.cells = make([]string, len(block)), make([][]cell, len(block))
	}
	for y, line := range block {
		if line != p.lines[y] {
			now := appendCells(p.spare[:0], line)
			p.paintRow(y, p.cells[y], now)
			p.lines[y], p.cells[y], p.spare = line, now, p.cells[y]
		}
	}
	p.flush()
}

func (p *Painter) paintRow(y int, before, now []cell) {
	// Writing a few cells again is shorter than moving the cursor past them, and keeps the words of a line together.
	const shortGap = 4
	cursor, style := -1, ""
	for x, c := range now {
		if x < len(before) && before[x] != c && (c.loose || before[x].loose) { // how far that reaches is not known
			p.buf.WriteString(ansi.CursorPosition(x+1, y+1) + ansi.ResetStyle + ansi.EraseLineRight)
			before, cursor, style = before[:x], x, ""
		}
		if c.text == "" || x < len(before) && before[x] == c || x >= len(before) && c == (cell{text: " "}) {
			continue
		}
		if cursor < 0 || x-cursor > shortGap {
			p.buf.WriteString(ansi.CursorPosition(x+1, y+1))
			cursor = x
		}
		for _, c := range now[cursor : x+1] {
			if c.style != style {
				p.buf.WriteString(ansi.ResetStyle + c.style)
				style = c.style
			}
			p.buf.WriteString(c.text)
		}
		cursor = x + 1
		if c.loose {
			p.buf.WriteString(ansi.ResetStyle)
			cursor, style = -1, ""
		}
	}
	if style != "" {
		p.buf.WriteString(ansi.ResetStyle)
	}
}

// flush ignores a failure, which ends the session anyway.
func (p *Painter) flush() {
	if p.buf.Len() > 0 {
		_, _ = p.out.Write(p.buf.Bytes())
		p.buf.Reset()
	}
}

// appendCells reads a line. Of its escape codes only styles are kept, so no text can move the cursor or do worse.
func appendCells(cells []cell, line string) []cell {
	style := ""
	last, lastStyle := -1, "" // the last cell that has text, and the style in which that ends
	for line != "" {
		text, width := next(line)
		line = line[len(text):]
		switch {
		case width > 0:
			c := cell{style, text, width > 1 || len(text) > len("█") || utf8.RuneCountInString(text) > 1}
			if last >= 0 && cells[last].loose && !endsWords(text, line) {
				if style != lastStyle {
					text = ansi.ResetStyle + style + text
				}
				cells[last].text, c = cells[last].text+text, cell{}
			} else {
				last = len(cells)
			}
			cells, lastStyle = append(cells, c), style
			for range width - 1 {
				cells = append(cells, cell{})
			}
		case text == ansi.ResetStyle || text == "\x1b[0m":
			style = ""
		case strings.HasPrefix(text, "\x1b[") && strings.HasSuffix(text, "m"):
			style += text
		case last >= 0 && clings(text):
			cells[last].text, cells[last].loose = cells[last].text+text, true
		}
	}
	return cells
}

// next returns the escape code or the character that line begins with, and the width that Width gives it.
func next(line string) (text string, width int) {
	if len(line) > 1 && line[0] >= ' ' && line[0] <= '~' && line[1] >= utf8.RuneSelf { // it may be a keycap's digit
		return ansi.FirstGraphemeCluster(line, ansi.GraphemeWidth)
	}
	_, width, n, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
	return line[:max(n, 1)], width
}

// endsWords reports whether text is the start of a gap or of a border. What comes after that must be in its column.
func endsWords(text, rest string) bool {
	return text == "│" || text == "─" || text == " " && (rest == "" || rest[0] == ' ')
}

// clings reports whether text that has no width belongs with the character before it. The left-to-right mark does,
// since it keeps a right-to-left name from taking the next column along.
func clings(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r == '\u200e' || unicode.In(r, unicode.Mark, unicode.Join_Control)
}
