package shooter

import (
	"math"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// TeamsName is the name of the mode that Teams returns.
const TeamsName = "teams"

const sides = 2

// Teams returns the mode in which the first of two sides to a number of frags wins.
func Teams(offered []*arenas.Arena) match.Mode {
	mode := newMode(TeamsName, offered, func(arena *arenas.Arena) *game {
		g := newGame(arena)
		g.teamScores = make([]int, sides)
		return g
	})
	mode.Teams = []string{"red", "blue"}
	return mode
}

// Teammates reports whether two different seats are on one side, in the mode that has sides.
func Teammates(a, b protocol.Seat) bool {
	return a != b && protocol.TeamOf(a, sides) == protocol.TeamOf(b, sides)
}

func (g *game) TeamScores() []int { return g.teamScores }

func (g *game) SetTeamScores(scores []int) { copy(g.teamScores, scores) }

func (g *game) teammates(a, b protocol.Seat) bool { return g.teamScores != nil && Teammates(a, b) }

// spareTeammates lets shots pass through teammates, if teams play, so that nobody can stand in their own side's way.
func spareTeammates(teams bool, shooter protocol.Seat, targets *[protocol.MaxSeats]Figure) {
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if teams && Teammates(shooter, seat) {
			targets[seat].Present = false
		}
	}
}

// teamSpawn returns a place at the spawn point that is nearest to a living teammate, unless enemies are near it.
// It reports false if no teammate is alive.
func (g *game) teamSpawn(seat protocol.Seat) (place Place, found bool) {
	const (
		safe   = 8 * Cell // an enemy who is further off does not count
		danger = 4        // how much more a cell nearer to an enemy weighs than a cell further from a teammate
	)
	if g.teamScores == nil {
		return place, false
	}
	best, least := arenas.Point{}, int64(math.MaxInt64)
	for _, point := range g.setup.Arena.Spawns {
		mate, enemy := Length(math.MaxInt32), safe
		for other := range protocol.Seat(protocol.MaxSeats) {
			switch p := &g.players[other]; {
			case other == seat || !p.alive():
			case g.teammates(seat, other):
				mate, found = min(mate, Center(point).Distance(p.Place)), true
			default:
				enemy = min(enemy, Center(point).Distance(p.Place))
			}
		}
		if cost := int64(mate) + danger*int64(safe-enemy); cost < least {
			best, least = point, cost
		}
	}
	return g.freePlaceBy(best, seat), found
}

// freePlaceBy returns the nearest cell in a straight line from a point in which nobody else stands, or else the point.
// Spawn points are far apart, so teammates have to share a spawn point to start together.
func (g *game) freePlaceBy(point arenas.Point, seat protocol.Seat) Place {
	const reach = 3 // cells: enough for a whole side in a corridor
	best, nearest := Center(point), reach+1
	for _, step := range [...]arenas.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
		for cells := 0; cells < nearest; cells++ {
			at := arenas.Point{X: point.X + cells*step.X, Y: point.Y + cells*step.Y}
			if g.setup.Arena.At(at.X, at.Y).Solid() {
				break
			}
			if !g.occupied(Center(at), seat) {
				best, nearest = Center(at), cells
			}
		}
	}
	return best
}

func (g *game) occupied(place Place, except protocol.Seat) bool {
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if p := &g.players[seat]; seat != except && p.alive() && place.Distance(p.Place) < 2*g.setup.Tuning.Radius {
			return true
		}
	}
	return false
}
