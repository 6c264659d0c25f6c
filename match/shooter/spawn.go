package shooter

import (
	"math"

	"sallyport/arenas"
	"sallyport/protocol"
)

func (g *game) spawn(seat protocol.Seat) {
	place, nearTeammate := g.teamSpawn(seat)
	if !nearTeammate {
		place = g.safestSpawn(seat)
	}
	p := &g.players[seat]
	p.Own = Own{Facing: g.setup.longestView(place)}
	p.Place, p.figureState = place, figureState{}
	// The weapon has to be drawn, or the click that respawned would also fire, and end the shield.
	p.Arms = Arms{Cooldown: g.setup.Tuning.drawTicks}
	g.arm(p)
	p.yaw, p.pitch = p.Facing, 0
	p.health, p.shieldTicks, p.life = fullHealth, shieldTicks, (p.life+1)%lifeCount
}

// safestSpawn returns the spawn point whose nearest living player is farthest away. The search starts somewhere else
// each time, so that a player alone does not always get the same spawn point.
func (g *game) safestSpawn(seat protocol.Seat) (best Place) {
	spawns, farthest := g.setup.Arena.Spawns, int64(-1)
	for i := range spawns {
		place, nearest := Center(spawns[(int(g.time)+i)%len(spawns)]), int64(math.MaxInt64)
		for other := range protocol.Seat(protocol.MaxSeats) {
			if p := &g.players[other]; other != seat && p.alive() {
				nearest = min(nearest, place.distanceSquared(p.Place))
			}
		}
		if nearest > farthest {
			best, farthest = place, nearest
		}
	}
	return best
}

// longestView returns the direction in which the most can be seen from p, so that nobody starts by facing a wall.
func (s *Setup) longestView(p Place) (best Angle) {
	const (
		directions = 16
		step       = Angle(1 << 16 / directions)
	)
	view := func(yaw Angle) Length {
		line := newRay(Point{Place: p}, yaw, 0)
		return line.reach(s.Arena, arenas.MaxSide*Cell)
	}
	var longest Length
	for i := range Angle(directions) {
		// The lines on either side count too, or a crack between two crates would win over a square.
		yaw := i * step
		if length := view(yaw-step/2) + view(yaw) + view(yaw+step/2); length > longest {
			best, longest = yaw, length
		}
	}
	return best
}
