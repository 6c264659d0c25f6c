package arenas

// CourtSide is the rows and the columns of a Pong map. It draws the middle of the court, whose shape depends on how
// many play.
const CourtSide = 15

// MaxBumpers is the most that a Pong map may have.
const MaxBumpers = 16

// Where a bumper may be, in cells from the middle: not where the ball is served, and within the circle that every
// court has space for.
const nearest, farthest = 2, CourtSide / 2

// A Bumper is a round obstacle.
type Bumper struct {
	From, To Point // it slides between the two, if they differ
	Large    bool
	Spin     int // 1 if it circles the middle clockwise, -1 if the other way
}

// The legend of docs/arenas.md.
var bumperOf = map[rune]Bumper{'o': {}, 'O': {Large: true}, '>': {Spin: 1}, '<': {Spin: -1}}

const emptyMark, acrossMark, downMark = '.', '-', '|'

func isCourtMark(mark rune) bool {
	_, isBumper := bumperOf[mark]
	return isBumper || mark == emptyMark || mark == acrossMark || mark == downMark
}

func (a *Arena) readCourt(g grid) error {
	if len(g) != CourtSide {
		return g[min(len(g)-1, CourtSide)].errorf("a Pong map has %d rows, and this one has %d", CourtSide, len(g))
	}
	a.Width, a.Height = CourtSide, CourtSide
	var marks court
	for y, row := range g {
		runes := []rune(row.text)
		if len(runes) != CourtSide {
			return g.at(Point{min(len(runes), CourtSide), y}).errorf(
				"ragged row: it has %d cells, but a Pong map is %d wide", len(runes), CourtSide)
		}
		copy(marks[y][:], runes)
	}
	a.Cells = make([]Cell, CourtSide*CourtSide)
	for _, step := range []func(grid, *court, Point) error{checkCourtMark, a.readBumper, a.checkTrack} {
		for i := range a.Cells {
			if err := step(g, &marks, Point{i % CourtSide, i / CourtSide}); err != nil {
				return err
			}
		}
	}
	return nil
}

// A court is the marks of a Pong map.
type court [CourtSide][CourtSide]rune

func (c *court) at(p Point) rune {
	if p.X < 0 || p.Y < 0 || p.X >= CourtSide || p.Y >= CourtSide {
		return emptyMark
	}
	return c[p.Y][p.X]
}

// follow returns the last cell of the track that leads away from p in steps of dx and dy.
func (c *court) follow(p Point, track rune, dx, dy int) Point {
	for c.at(Point{p.X + dx, p.Y + dy}) == track {
		p = Point{p.X + dx, p.Y + dy}
	}
	return p
}

func (p Point) distanceSquared(q Point) int { return (p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y) }

func checkCourtMark(g grid, marks *court, p Point) error {
	switch d := p.distanceSquared(Point{CourtSide / 2, CourtSide / 2}); {
	case marks.at(p) == emptyMark:
	case d < nearest*nearest:
		return g.at(p).errorf("too near the middle, where the ball is served: keep %d cells away", nearest)
	case d > farthest*farthest:
		return g.at(p).errorf("too far from the middle to fit every court: keep within %d cells of it", farthest)
	}
	return nil
}

func (a *Arena) readBumper(g grid, marks *court, p Point) error {
	b, isBumper := bumperOf[marks.at(p)]
	if !isBumper {
		return nil
	}
	left, right := marks.follow(p, acrossMark, -1, 0), marks.follow(p, acrossMark, 1, 0)
	top, bottom := marks.follow(p, downMark, 0, -1), marks.follow(p, downMark, 0, 1)
	b.From, b.To = left, right
	if top != bottom {
		b.From, b.To = top, bottom
	}
	if p.distanceSquared(b.To) < p.distanceSquared(b.From) { // it starts from the end that it is drawn nearer to
		b.From, b.To = b.To, b.From
	}
	switch {
	case len(a.Bumpers) == MaxBumpers:
		return g.at(p).errorf("too many bumpers: the limit is %d", MaxBumpers)
	case left != right && top != bottom:
		return g.at(p).errorf("a bumper slides on one track, and this one touches two")
	case b.Spin != 0 && b.From != b.To:
		return g.at(p).errorf("a bumper that circles cannot slide as well")
	}
	for _, other := range a.Bumpers {
		if b.crowds(other) {
			from := g.at(other.From)
			return g.at(p).errorf("the ball could not pass between this bumper and the one at line %d, column %d",
				from.line, from.column)
		}
	}
	a.Bumpers = append(a.Bumpers, b)
	for y := min(b.From.Y, b.To.Y); y <= max(b.From.Y, b.To.Y); y++ {
		for x := min(b.From.X, b.To.X); x <= max(b.From.X, b.To.X); x++ {
			a.Cells[y*CourtSide+x] = max(a.Cells[y*CourtSide+x], Paving)
		}
	}
	a.Cells[p.Y*CourtSide+p.X] = Pillar
	return nil
}

// crowds reports whether two bumpers leave less than a cell between them for good. A ring of such would trap the ball.
func (b Bumper) crowds(other Bumper) bool {
	halves := 4 // the two small radii, and the gap
	for _, large := range []bool{b.Large, other.Large} {
		if large {
			halves++
		}
	}
	inStep := b.From == b.To && other.From == other.To && b.Spin == other.Spin
	return inStep && 4*b.From.distanceSquared(other.From) < halves*halves
}

func (a *Arena) checkTrack(g grid, marks *court, p Point) error {
	if marks.at(p) != emptyMark && a.At(p.X, p.Y) == Floor {
		return g.at(p).errorf("this track has no bumper: put an o or an O on it")
	}
	return nil
}
