// Package draw lays out text for a terminal. A block is a slice of lines. Those that it returns for a given width and
// height have exactly that size, so blocks stack by appending and nothing can push a border out of line.
package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"sallyport/protocol/names"
)

// What a panel's border and margin take from its size.
const (
	FrameWidth  = 4
	FrameHeight = 2
)

// Width returns how many cells line takes.
func Width(line string) int { return ansi.StringWidth(line) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Fit pads or cuts line to width.
func Fit(line string, width int) string {
	if has := Width(line); has <= width {
		return line + spaces(width-has)
	}
	if width <= 0 {
		return ""
	}
	return names.Isolate(between(line, 0, width-1, "…")) // the mark may have been cut off
}

// between returns the cells of a line from one column up to another, with all its styles, and then tail. What is left
// of a wide character is a space. It measures as Width does, which ansi.Truncate does not for a keycap.
func between(line string, from, to int, tail string) string {
	var kept strings.Builder
	for x := 0; line != ""; {
		text, width := next(line)
		switch {
		case text[0] == ansi.ESC, x >= from && x+width <= to:
			kept.WriteString(text)
		case x+width > to && x <= to:
			kept.WriteString(tail + spaces(to-max(x, from)))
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

// Box pads or cuts a block to a size.
func Box(block []string, width, height int) []string {
	box := make([]string, max(height, 0))
	for i := range box {
		if i < len(block) {
			box[i] = block[i]
		}
		box[i] = Fit(box[i], width)
	}
	return box
}

// Middle puts each line of a block in the middle of a box.
func Middle(block []string, width, height int) []string {
	placed := make([]string, max(height-len(block), 0)/2, max(height, len(block)))
	for _, line := range block {
		placed = append(placed, spaces((width-Width(line))/2)+line)
	}
	return Box(placed, width, height)
}

// Beside joins two blocks of the same height.
func Beside(left, right []string) []string {
	joined := make([]string, len(left))
	for i := range joined {
		joined[i] = left[i] + right[i]
	}
	return joined
}

// Centre puts a block in the middle of a box, and keeps its lines aligned with each other.
func Centre(block []string, width, height int) []string {
	widest := 0
	for _, line := range block {
		widest = max(widest, Width(line))
	}
	return Middle(Box(block, widest, len(block)), width, height)
}

// Over lays a box on the middle of a block that is at least as large.
func Over(back, front []string) []string {
	width := Width(front[0])
	left, top := (Width(back[0])-width)/2, (len(back)-len(front))/2
	block := slices.Clone(back)
	for i, line := range front {
		behind := back[top+i]
		block[top+i] = between(behind, 0, left, "") + line + between(behind, left+width, Width(behind), "")
	}
	return block
}

// Panel frames a block. The title goes in the top border, and at its other end the note, if it fits.
func Panel(title, note string, block []string, width, height int) []string {
	if height <= FrameHeight {
		return Box(nil, width, height)
	}
	rule := func(n int) string { return strings.Repeat("─", max(n, 0)) }
	title = " " + title + " "
	note = " " + note + " "
	if note == "  " || Width(title+note) >= width-FrameWidth {
		note = ""
	}
	top := Quiet("╭─") + Strong(title) + Quiet(rule(width-FrameWidth-Width(title)-Width(note))+note+"─╮")

	panel := append(make([]string, 0, height), Fit(top, width))
	side := Quiet("│")
	for _, line := range Box(block, width-FrameWidth, height-FrameHeight) {
		panel = append(panel, side+" "+line+" "+side)
	}
	return append(panel, Quiet("╰"+rule(width-2)+"╯"))
}

// Join stacks panels of one width, each sharing its bottom border with the next one's top. Blank ones are left out.
func Join(panels ...[]string) (block []string) {
	corners := strings.NewReplacer("╭", "├", "╮", "┤")
	for _, panel := range panels {
		switch {
		case len(panel) <= FrameHeight:
		case block == nil:
			block = slices.Clone(panel)
		default:
			block[len(block)-1] = corners.Replace(panel[0])
			block = append(block, panel[1:]...)
		}
	}
	return block
}

// A Column is one of a table's.
type Column struct {
	Heading string
	Width   int
	Right   bool // for numbers
}

// gap stands between two columns.
const gap = "  "

// TableWidth returns the width that a Table needs for all of columns.
func TableWidth(columns []Column) int {
	width := len(gap) * (len(columns) - 1)
	for _, column := range columns {
		width += column.Width
	}
	return width
}

// Widest returns the width that a column of rows needs, within limits.
func Widest(rows [][]string, column, least, most int) int {
	for _, row := range rows {
		least = max(least, Width(row[column]))
	}
	return min(least, most)
}

// Table returns a line of headings and a line for each row. Columns that do not fit in width are left out, so the
// least important go last.
func Table(columns []Column, rows [][]string, width int) []string {
	lines := make([]string, 1+len(rows))
	for i, column := range columns {
		width -= column.Width
		if width < 0 {
			break
		}
		width -= len(gap)
		for y := range lines {
			cell := Quiet(column.Heading)
			if y > 0 {
				cell = rows[y-1][i]
			}
			if column.Right {
				cell = spaces(column.Width-Width(cell)) + cell
			}
			if i > 0 {
				lines[y] += gap
			}
			lines[y] += Fit(cell, column.Width)
		}
	}
	return lines
}

// Scroll returns at most height of the items, the chosen one among them.
func Scroll[T any](items []T, chosen, height int) []T {
	first := min(max(chosen-height+1, 0), len(items))
	return items[first:min(first+max(height, 0), len(items))]
}
