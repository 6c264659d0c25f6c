package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// markUnits is how many of a mark's units make a cell of the arena.
const markUnits = 256

// An arenaMap is an arena seen from above, drawn once for a size. It knows walls and marks, and no game's rules.
type arenaMap struct {
	arena         *arenas.Arena
	width, height int
	note          string
	panel         []string // with no marks

	rows         [][]rune // inside the panel's frame
	left, top    int      // of the arena in rows
	grow, shrink int      // a cell of the arena is grow/shrink pixels wide
}

func newArenaMap(a *arenas.Arena, note string, width, height int) *arenaMap {
	const maxScale = 4
	innerWidth, innerHeight := max(width-draw.FrameWidth, 1), max(height-draw.FrameHeight, 1)
	p := &arenaMap{arena: a, note: note, width: width, height: height, shrink: 1}
	// A whole number of pixels for each cell keeps all walls equally thick. An arena that is too large even at one
	// pixel for each cell is scaled down.
	p.grow = min(innerWidth/a.Width, 2*innerHeight/a.Height, maxScale)
	if p.grow == 0 {
		p.shrink = arenas.MaxSide
		p.grow = max(min(innerWidth*p.shrink/a.Width, 2*innerHeight*p.shrink/a.Height), 1)
	}
	across, down := max(a.Width*p.grow/p.shrink, 1), max(a.Height*p.grow/p.shrink, 1)
	walls := draw.Pixels(across, down, func(x, y int) bool {
		return a.At(p.cellOf(x, across, a.Width), p.cellOf(y, down, a.Height)).Solid()
	})
	p.left, p.top = (innerWidth-across)/2, (innerHeight-len(walls))/2
	lines := draw.Middle(walls, innerWidth, innerHeight)
	for _, line := range lines {
		p.rows = append(p.rows, []rune(line))
	}
	p.panel = draw.Panel(plain.Text(a.Name), note, draw.Faded(lines), width, height)
	return p
}

// cellOf returns the column or row that a pixel shows. The last pixel always shows the last cell, so that an arena that
// is scaled down keeps its border.
func (p *arenaMap) cellOf(pixel, pixels, cells int) int {
	if pixel == pixels-1 {
		return cells - 1
	}
	return pixel * p.shrink / p.grow
}

// A mapSymbol is a character that is drawn over the map, in one cell of the terminal.
type mapSymbol struct {
	x, y int
	text string
}

// symbols returns what shows of marks, row by row. Marks that moved within their cells give the same symbols.
func (p *arenaMap) symbols(marks []match.Mark, colours seatColours) []mapSymbol {
	cells := map[[2]int]mapSymbol{}
	put := func(x, y int, text string) {
		if y >= 0 && y < len(p.rows) && x >= 0 && x < len(p.rows[y]) {
			cells[[2]int{x, y}] = mapSymbol{x, y, text}
		}
	}
	position := func(m match.Mark) (x, y int) {
		return p.left + m.X*p.grow/(p.shrink*markUnits), p.top + m.Y*p.grow/(p.shrink*markUnits*2)
	}
	large := p.grow > p.shrink // on a smaller map, items and arrows would hide the players
	for _, m := range marks {
		if x, y := position(m); m.Kind == match.MarkItem && large {
			put(x, y, draw.Quiet("+"))
		}
	}
	for _, m := range marks {
		if x, y := position(m); m.Kind == match.MarkPlayer && large {
			facing := facings[(m.Facing+1<<12)>>13]
			put(x+facing.x, y+facing.y, colours.tint(m.Seat, facing.text))
		}
	}
	byKind := func(a, b match.Mark) int { return cmp.Compare(a.Kind, b.Kind) }
	for _, m := range slices.SortedStableFunc(slices.Values(marks), byKind) {
		switch x, y := position(m); m.Kind {
		case match.MarkObstacle:
			put(x, y, "●")
		case match.MarkBody:
			put(x, y, colours.tint(m.Seat, "█"))
		case match.MarkFallen:
			put(x, y, colours.tint(m.Seat, "×"))
		case match.MarkMissile:
			put(x, y, "•")
			if m.Seat != protocol.NoSeat {
				put(x, y, colours.tint(m.Seat, "•"))
			}
		case match.MarkToken, match.MarkPlayer:
			put(x, y, colours.token(m.Seat))
		}
	}
	return slices.SortedFunc(maps.Values(cells), func(a, b mapSymbol) int { return cmp.Or(a.y-b.y, a.x-b.x) })
}

// facings are the arrows beside a player, by eighths of a turn.
var facings = [8]mapSymbol{
	{1, 0, "→"}, {1, 1, "↘"}, {0, 1, "↓"}, {-1, 1, "↙"}, {-1, 0, "←"}, {-1, -1, "↖"}, {0, -1, "↑"}, {1, -1, "↗"},
}

// with returns the panel with symbols on it. Only their rows are drawn again.
func (p *arenaMap) with(symbols []mapSymbol) []string {
	if p.height <= draw.FrameHeight {
		return p.panel
	}
	panel := slices.Clone(p.panel)
	for len(symbols) > 0 {
		var line strings.Builder
		y, x, border := symbols[0].y, 0, "│ "
		for ; len(symbols) > 0 && symbols[0].y == y; symbols = symbols[1:] {
			line.WriteString(draw.Quiet(border+string(p.rows[y][x:symbols[0].x])) + symbols[0].text)
			x, border = symbols[0].x+1, ""
		}
		panel[1+y] = line.String() + draw.Quiet(string(p.rows[y][x:])+" │")
	}
	return panel
}
