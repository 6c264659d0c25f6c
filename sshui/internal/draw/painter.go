package draw

import (
	"bytes"
	"io"
	"strings"
	"unicode"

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

// A cell's text is empty if the one to its left is wide.
type cell struct{ style, text string }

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
		// Terminals disagree about the width of wide and joined characters, so the cursor is placed anew after one.
		cursor = x + 1
		if len(c.text) > len("█") || cursor < len(now) && now[cursor].text == "" {
			cursor = -1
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
	for line != "" {
		text, width, n, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
		line = line[max(n, 1):]
		switch {
		case width > 0:
			cells = append(cells, cell{style, text})
			for range width - 1 {
				cells = append(cells, cell{style: style})
			}
		case text == ansi.ResetStyle || text == "\x1b[0m":
			style = ""
		case strings.HasPrefix(text, "\x1b[") && strings.HasSuffix(text, "m"):
			style += text
		case len(cells) > 0 && text != "" && unicode.IsMark([]rune(text)[0]):
			cells[len(cells)-1].text += text
		}
	}
	return cells
}
