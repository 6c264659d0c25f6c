// Package draw lays out text for a terminal. The console and the game both use it. A line is text with styles, and a
// block is a slice of lines. A block that is made for a width and a height has exactly that size, so blocks stack by
// appending and nothing can push a border out of line.
package draw

import (
	"slices"
	"strings"
)

// What a panel's border and margin take from its size.
const (
	FrameWidth  = 4
	FrameHeight = 2
)

// BlockWidth returns the width of a block's widest line.
func BlockWidth(block []string) (cells int) {
	for _, line := range block {
		cells = max(cells, Width(line))
	}
	return cells
}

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

// Gutter is the cells between the two blocks of Columns.
const Gutter = 3

// Columns sets two blocks of any size side by side.
func Columns(left, right []string) []string {
	both, start := make([]string, max(len(left), len(right))), BlockWidth(left)+Gutter
	copy(both, left)
	for i, line := range right {
		both[i] += Padding(both[i], start) + line
	}
	return both
}

// Centre puts a block in the middle of a box, and keeps its lines aligned with each other.
func Centre(block []string, width, height int) []string {
	return Middle(Box(block, BlockWidth(block), len(block)), width, height)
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

// A Frame is how a panel looks.
type Frame struct{ Border, Title Style }

// Panel frames a block in the console's styles.
func Panel(title, note string, block []string, width, height int) []string {
	return Frame{Quiet, Strong}.Panel(title, note, block, width, height)
}

// Panel frames a block. The title goes in the top border, and at its other end the note, if it fits.
func (f Frame) Panel(title, note string, block []string, width, height int) []string {
	if height <= FrameHeight {
		return Box(nil, width, height)
	}
	rule := func(n int) string { return strings.Repeat("─", max(n, 0)) }
	inner := width - FrameWidth
	if title != "" {
		title = f.Title(" " + title + " ")
	}
	note = " " + note + " "
	if note == "  " || Width(title)+Width(note) >= inner {
		note = ""
	}
	panel, side := make([]string, height), f.Border("│")
	panel[0] = Fit(f.Border("╭─")+title+f.Border(rule(inner-Width(title)-Width(note))+note+"─╮"), width)
	copy(panel[1:], block)
	for y := 1; y < height-1; y++ {
		line, padding := fitted(panel[y], inner)
		panel[y] = side + " " + line + padding + " " + side
	}
	panel[height-1] = f.Border("╰" + rule(width-2) + "╯")
	return panel
}

// Join stacks panels of one width, so that neighbours share a border. Blank panels are left out.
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

// A Column describes a column of a table.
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
				cell = Padding(cell, column.Width) + cell
			}
			if i > 0 {
				lines[y] += gap
			}
			lines[y] += Fit(cell, column.Width)
		}
	}
	return lines
}

// Scroll returns at most height of the items, among them the chosen item.
func Scroll[T any](items []T, chosen, height int) []T {
	first := min(max(chosen-height+1, 0), len(items))
	return items[first:min(first+max(height, 0), len(items))]
}
