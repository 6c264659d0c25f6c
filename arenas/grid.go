package arenas

import "fmt"

// The legend of docs/arenas.md.
const spawnMark = '@'

var (
	cellOf = map[rune]Cell{
		'.': Floor, ',': Paving, '~': Inlay, '*': Lamp,
		'#': Wall, '%': Facade, '=': Cover, 'O': Pillar, '^': Landmark,
	}
	itemOf = map[rune]Item{
		'h': SmallMedkit, 'H': LargeMedkit,
		'b': Bullets, 's': Shells, 'c': Charges, 'r': Rockets,
		'M': MachineGun, 'S': Shotgun, 'D': DoubleShotgun, 'P': PlasmaRifle, 'R': RocketLauncher, 'W': Saw,
	}
)

func isArenaMark(mark rune) bool {
	_, isCell := cellOf[mark]
	_, isItem := itemOf[mark]
	return isCell || isItem || mark == spawnMark
}

// A Grid is the lines of a file that draw the cells.
type Grid []line

// Row returns the marks of row y. They are all ASCII.
func (g Grid) Row(y int) string { return g[y].text }

// Errorf returns an error at the place in the file where the cell p is drawn.
func (g Grid) Errorf(p Point, format string, args ...any) error {
	at := g[p.Y].position
	at.column += p.X
	return at.errorf(format, args...)
}

// Where says where in the file the cell p is drawn, for an error at another cell.
func (g Grid) Where(p Point) string {
	return fmt.Sprintf("line %d, column %d", g[p.Y].line, g[p.Y].column+p.X)
}

func (a *Arena) readGrid(g Grid) error {
	a.Width, a.Height = g.usualWidth(), len(g)
	if a.Height > MaxSide {
		return g[MaxSide].errorf("the grid is too large: it has %d rows, and the limit is %d", a.Height, MaxSide)
	}
	for y, row := range g {
		marks := row.text
		if len(marks) > MaxSide {
			return g.Errorf(Point{MaxSide, y},
				"the grid is too large: this row has %d cells, and the limit is %d", len(marks), MaxSide)
		}
		for x, mark := range marks {
			if err := a.readMark(g, Point{x, y}, mark); err != nil {
				return err
			}
		}
		if len(marks) != a.Width {
			return g.Errorf(Point{min(len(marks), a.Width), y},
				"ragged row: it has %d cells, but the grid is %d wide", len(marks), a.Width)
		}
	}
	for _, spawn := range a.Spawns {
		a.blendFloor(spawn)
	}
	for _, pickup := range a.Pickups {
		a.blendFloor(pickup.Point)
	}
	return nil
}

// usualWidth returns the length that most rows have, so that an odd row is blamed even if it is the first.
func (g Grid) usualWidth() (usual int) {
	rows := map[int]int{}
	for _, row := range g {
		width := len(row.text)
		rows[width]++
		if rows[width] > rows[usual] {
			usual = width
		}
	}
	return usual
}

func (a *Arena) readMark(g Grid, p Point, mark rune) error {
	item, isItem := itemOf[mark]
	switch {
	case mark == spawnMark:
		a.Spawns = append(a.Spawns, p)
	case isItem && len(a.Pickups) == MaxPickups:
		return g.Errorf(p, "too many pickups: the limit is %d", MaxPickups)
	case isItem:
		a.Pickups = append(a.Pickups, Pickup{p, item})
	}
	a.Cells = append(a.Cells, cellOf[mark])
	return nil
}

// blendFloor gives the cell under a spawn or a pickup the commonest floor beside it, so that it leaves no patch.
func (a *Arena) blendFloor(p Point) {
	var votes [Lamp]int // lamps are not counted, so that a lamp never spreads
	floor := Floor
	for _, n := range p.neighbours() {
		if cell := a.At(n.X, n.Y); cell < Lamp {
			votes[cell]++
			if votes[cell] > votes[floor] {
				floor = cell
			}
		}
	}
	a.Cells[p.Y*a.Width+p.X] = floor
}

// neighbours returns the cells that share a side with p. Nobody fits between two walls that meet at a corner.
func (p Point) neighbours() [4]Point {
	return [4]Point{{p.X - 1, p.Y}, {p.X + 1, p.Y}, {p.X, p.Y - 1}, {p.X, p.Y + 1}}
}
