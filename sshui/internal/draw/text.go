package draw

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/displaywidth"

	"sallyport/protocol/names"
)

// LeftToRightMark ends a right-to-left name, and keeps the name from taking the next column along.
const LeftToRightMark = "\u200e"

// Next returns the escape code or the character that line begins with, and the cells that it takes. A left-to-right
// mark goes with the character before it.
func Next(line string) (text string, width int) {
	first := line[0]
	if first < ' ' || first == ansi.DEL || !utf8.RuneStart(first) {
		_, _, n, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
		return line[:max(n, 1)], 0
	}
	if first < utf8.RuneSelf && (len(line) == 1 || line[1] < utf8.RuneSelf) { // nothing joins it, as a keycap would
		return line[:1], 1
	}
	characters := displaywidth.StringGraphemes(line)
	characters.Next()
	rest := strings.TrimPrefix(line[len(characters.Value()):], LeftToRightMark)
	return line[:len(line)-len(rest)], characters.Width()
}

// Width returns how many cells line takes.
func Width(line string) (cells int) {
	for line != "" {
		text, width := Next(line)
		line, cells = line[len(text):], cells+width
	}
	return cells
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Padding returns the spaces that fill line up to width.
func Padding(line string, width int) string { return spaces(width - Width(line)) }

// Shorten returns line if it fits in width, and otherwise its start and an ellipsis.
func Shorten(line string, width int) string {
	switch {
	case width <= 0:
		return ""
	case Width(line) <= width:
		return line
	}
	return names.Isolate(between(line, 0, width-1, "…")) // the mark may have been cut off
}

// Fit pads or shortens line to width.
func Fit(line string, width int) string {
	line, padding := fitted(line, width)
	return line + padding
}

func fitted(line string, width int) (text, padding string) {
	has := Width(line)
	if has > width {
		line = Shorten(line, width)
		has = Width(line)
	}
	return line, spaces(width - has)
}

// between returns the cells of a line from one column up to another, with all its styles. Tail marks the cut at the
// end. Without a tail, what is left of a wide character is a space.
func between(line string, from, to int, tail string) string {
	var kept strings.Builder
	kept.Grow(min(len(line), max(to-from, 0)*utf8.UTFMax) + len(tail))
	for x := 0; line != ""; {
		text, width := Next(line)
		switch {
		case text[0] == ansi.ESC, x >= from && x+width <= to:
			kept.WriteString(text)
		case x+width > to && x <= to:
			kept.WriteString(cmp.Or(tail, spaces(to-max(x, from))))
		case x < from && x+width > from:
			kept.WriteString(spaces(x + width - from))
		}
		line, x = line[len(text):], x+width
	}
	return kept.String()
}

// Spread puts left and right at the two ends of a line. If both do not fit, right is left out.
func Spread(left, right string, width int) string {
	if gap := width - Width(left) - Width(right); gap > 1 {
		return left + spaces(gap) + right
	}
	return Fit(left, width)
}

// Wrap breaks text into lines of at most width, between words where it can.
func Wrap(text string, width int) []string { return strings.Split(ansi.Wrap(text, width, ""), "\n") }

// Row joins as many of the first pieces as fit in width, and returns the other pieces too.
func Row(pieces []string, width int) (row string, rest []string) {
	n := 0
	for ; n < len(pieces) && Width(pieces[n]) <= width; n++ {
		width -= Width(pieces[n]) + len(gap)
	}
	return strings.Join(pieces[:n], gap), pieces[n:]
}

// Flow puts pieces in as many rows as they need. A piece that is too wide gets a row of its own.
func Flow(pieces []string, width int) (block []string) {
	for len(pieces) > 0 {
		var row string
		row, pieces = Row(pieces, max(width, Width(pieces[0])))
		block = append(block, row)
	}
	return block
}
