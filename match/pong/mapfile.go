package pong

import (
	"embed"
	"fmt"

	"sallyport/arenas"
)

//go:embed maps
var mapFiles embed.FS

func init() {
	arenas.Register(Name, arenas.Format{
		Marks: ".oO><-|", Advice: "a Pong map is drawn with . o O > < - and |", Read: readMap,
	})
	arenas.AddBuiltin(mapFiles, "maps/open.arena", "maps/bumpers.arena", "maps/clockwork.arena")
}

const (
	// mapSide is the rows and the columns of a map. A map draws only the middle of the court, whose shape depends on
	// how many play.
	mapSide    = 15
	maxBumpers = 16
	// Where a bumper may be, in cells from the middle: not where the ball is served, and within the circle that every
	// court has space for.
	minFromMiddle, maxFromMiddle = 2, mapSide / 2
)

// A drawnBumper is a bumper as a map has it, in cells.
type drawnBumper struct {
	from, to arenas.Point // it slides between the two, if they differ
	large    bool
	spin     int // 1 if it circles the middle clockwise, -1 if the other way
}

// drawnBumpers are the Own of a map.
type drawnBumpers []drawnBumper

func (b drawnBumpers) String() string { return fmt.Sprintf("%d bumpers", len(b)) }

// The legend of docs/arenas.md.
var bumperOf = map[byte]drawnBumper{'o': {}, 'O': {large: true}, '>': {spin: 1}, '<': {spin: -1}}

const emptyMark, acrossMark, downMark = '.', '-', '|'

type mapReader struct {
	arenas.Grid
	arena   *arenas.Arena
	bumpers drawnBumpers
}

func readMap(a *arenas.Arena, g arenas.Grid) error {
	if len(g) != mapSide {
		return g.Errorf(arenas.Point{Y: min(len(g)-1, mapSide)},
			"a Pong map has %d rows, and this one has %d", mapSide, len(g))
	}
	for y := range g {
		if width := len(g.Row(y)); width != mapSide {
			return g.Errorf(arenas.Point{X: min(width, mapSide), Y: y},
				"ragged row: it has %d cells, but a Pong map is %d wide", width, mapSide)
		}
	}
	a.Width, a.Height, a.Cells = mapSide, mapSide, make([]arenas.Cell, mapSide*mapSide)
	r := &mapReader{Grid: g, arena: a}
	for _, step := range []func(arenas.Point) error{r.checkPlace, r.readBumper, r.checkTrack} {
		for i := range a.Cells {
			if err := step(arenas.Point{X: i % mapSide, Y: i / mapSide}); err != nil {
				return err
			}
		}
	}
	a.Own = r.bumpers
	return nil
}

func (r *mapReader) mark(x, y int) byte {
	if min(x, y) < 0 || max(x, y) >= mapSide {
		return emptyMark
	}
	return r.Row(y)[x]
}

// follow returns the last cell of the track that leads away from p in steps of dx and dy.
func (r *mapReader) follow(p arenas.Point, track byte, dx, dy int) arenas.Point {
	for r.mark(p.X+dx, p.Y+dy) == track {
		p.X, p.Y = p.X+dx, p.Y+dy
	}
	return p
}

func distanceSquared(p, q arenas.Point) int { return (p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y) }

func (r *mapReader) checkPlace(p arenas.Point) error {
	switch d := distanceSquared(p, arenas.Point{X: mapSide / 2, Y: mapSide / 2}); {
	case r.mark(p.X, p.Y) == emptyMark:
	case d < minFromMiddle*minFromMiddle:
		return r.Errorf(p, "too near the middle, where the ball is served: keep %d cells away", minFromMiddle)
	case d > maxFromMiddle*maxFromMiddle:
		return r.Errorf(p, "too far from the middle to fit every court: keep within %d cells of it", maxFromMiddle)
	}
	return nil
}

func (r *mapReader) readBumper(p arenas.Point) error {
	b, isBumper := bumperOf[r.mark(p.X, p.Y)]
	if !isBumper {
		return nil
	}
	left, right := r.follow(p, acrossMark, -1, 0), r.follow(p, acrossMark, 1, 0)
	top, bottom := r.follow(p, downMark, 0, -1), r.follow(p, downMark, 0, 1)
	b.from, b.to = left, right
	if top != bottom {
		b.from, b.to = top, bottom
	}
	if distanceSquared(p, b.to) < distanceSquared(p, b.from) { // it starts from the end that it is drawn nearer to
		b.from, b.to = b.to, b.from
	}
	switch {
	case len(r.bumpers) == maxBumpers:
		return r.Errorf(p, "too many bumpers: the limit is %d", maxBumpers)
	case left != right && top != bottom:
		return r.Errorf(p, "a bumper slides on one track, and this one touches two")
	case b.spin != 0 && b.from != b.to:
		return r.Errorf(p, "a bumper that circles cannot slide as well")
	}
	for _, other := range r.bumpers {
		if b.tooCloseTo(other) {
			return r.Errorf(p, "the ball could not pass between this bumper and the one at %s", r.Where(other.from))
		}
	}
	r.bumpers = append(r.bumpers, b)
	cells := r.arena.Cells
	for y := min(b.from.Y, b.to.Y); y <= max(b.from.Y, b.to.Y); y++ {
		for x := min(b.from.X, b.to.X); x <= max(b.from.X, b.to.X); x++ {
			cells[y*mapSide+x] = max(cells[y*mapSide+x], arenas.Paving)
		}
	}
	cells[p.Y*mapSide+p.X] = arenas.Pillar
	return nil
}

// tooCloseTo reports whether two bumpers always leave less than a cell between them. A ring of such bumpers would trap
// the ball.
func (b drawnBumper) tooCloseTo(other drawnBumper) bool {
	halves := 4 // the two small radii, and the gap
	for _, large := range []bool{b.large, other.large} {
		if large {
			halves++
		}
	}
	inStep := b.from == b.to && other.from == other.to && b.spin == other.spin
	return inStep && 4*distanceSquared(b.from, other.from) < halves*halves
}

func (r *mapReader) checkTrack(p arenas.Point) error {
	if r.mark(p.X, p.Y) != emptyMark && r.arena.At(p.X, p.Y) == arenas.Floor {
		return r.Errorf(p, "this track has no bumper: put an o or an O on it")
	}
	return nil
}
