package shooter

import (
	"math"

	"sallyport/arenas"
	"sallyport/protocol"
)

// A ray is a line through the arena. Distances along it are measured over the floor.
type ray struct {
	from            Point
	cos, sin, slope int64 // in 1/one
}

func newRay(from Point, yaw Angle, pitch Pitch) ray {
	up := Angle(pitch)
	return ray{from, int64(yaw.cos()), int64(yaw.sin()), int64(up.sin()) * one / int64(up.cos())}
}

func (r *ray) at(distance Length) Point {
	along := func(start Length, rate int64) Length { return start + Length(int64(distance)*rate/one) }
	return Point{Place{along(r.from.X, r.cos), along(r.from.Y, r.sin)}, along(r.from.Z, r.slope)}
}

// reach returns how far r goes before it meets a wall or the floor, or limit if the limit is nearer.
func (r *ray) reach(arena *arenas.Arena, limit Length) Length {
	end := int64(limit)
	if r.slope < 0 {
		end = min(end, int64(r.from.Z)*one/-r.slope)
	}
	x, y := r.from.X.cell(), r.from.Y.cell()
	for {
		toX, stepX := crossing(r.from.X, x, r.cos)
		toY, stepY := crossing(r.from.Y, y, r.sin)
		next := min(toX, toY)
		if next >= end {
			return Length(end)
		}
		if toX < toY {
			x += stepX
		} else {
			y += stepY
		}
		if arena.At(x, y).Solid() {
			return Length(next)
		}
	}
}

// crossing returns the distance at which a ray leaves a column (or row), and on which side.
func crossing(start Length, cell int, rate int64) (distance int64, step int) {
	edge := int64(cell)*int64(Cell) - int64(start)
	switch {
	case rate > 0:
		return (edge + int64(Cell)) * one / rate, 1
	case rate < 0:
		return edge * one / rate, -1
	}
	return math.MaxInt64, 0
}

// passes reports whether r goes through a player who stands at p. The player is a flat shape that faces the ray, as
// they are on the screen.
func (r *ray) passes(t *Tuning, p Place) (distance Length, head, hit bool) {
	dx, dy := int64(p.X-r.from.X), int64(p.Y-r.from.Y)
	distance = Length((dx*r.cos + dy*r.sin) / one)
	aside, z := Length((dy*r.cos-dx*r.sin)/one), r.at(distance).Z
	radius := t.Radius
	head = z >= t.neck
	if head {
		radius = t.headRadius
	}
	return distance, head, distance >= 0 && max(aside, -aside) <= radius && z >= 0 && z <= t.Crown
}

// A Hit is how a pellet ends.
type Hit struct {
	Impact
	Victim protocol.Seat // if it struck a player
	Head   bool
}

// trace follows r from start to end, up to the first wall or living figure other than the shooter's.
func (s *Setup) trace(r *ray, start, end Length, figures *[protocol.MaxSeats]Figure, shooter protocol.Seat) Hit {
	var hit Hit
	nearest := r.reach(s.Arena, end)
	if nearest < end {
		hit.Struck = StruckArena
	}
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if seat == shooter || !figures[seat].Alive() {
			continue
		}
		distance, head, ok := r.passes(&s.Tuning, figures[seat].Place)
		if ok && distance >= start && distance < nearest {
			nearest, hit.Struck, hit.Victim, hit.Head = distance, StruckPlayer, seat, head
		}
	}
	hit.Point = r.at(nearest)
	return hit
}

// aim returns the line of pellet i of the shot that p has just fired by command c.
func (s *Setup) aim(p *Predicted, c Command, i int) ray {
	c.Pitch = s.Tuning.clamp(c.Pitch)
	c = s.Weapon(p.Weapon).pellet(c, p.Shots, i)
	return newRay(Point{p.Place, s.Tuning.Eye}, c.Yaw, s.Tuning.clamp(c.Pitch))
}

// Sees reports whether no wall stands between two places.
func (s *Setup) Sees(from, to Place) bool {
	distance := from.Distance(to)
	if distance == 0 {
		return true
	}
	line := ray{
		from: Point{Place: from},
		cos:  int64(to.X-from.X) * one / int64(distance), sin: int64(to.Y-from.Y) * one / int64(distance),
	}
	return line.reach(s.Arena, distance) == distance
}

func (t *Tuning) clamp(p Pitch) Pitch { return min(max(p, -t.MaxPitch), t.MaxPitch) }
