package shooter

import (
	"cmp"
	"slices"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// Deathmatch returns the mode in which the first to a number of frags wins.
func Deathmatch(offered []*arenas.Arena) match.Mode {
	return newMode("deathmatch", offered, newGame)
}

// GunRace returns the mode in which each kill is a step up the ladder of weapons, and a kill with the last one wins.
func GunRace(offered []*arenas.Arena) match.Mode {
	mode := newMode("gunrace", offered, func(arena *arenas.Arena, _ int) *game { return newGunRace(arena) })
	mode.FixedGoal = true
	return mode
}

// rules is the version of the rules. docs/replays.md says when to raise it, and what that takes.
const rules = 1

func newMode(name string, offered []*arenas.Arena, start func(arena *arenas.Arena, goal int) *game) match.Mode {
	return match.Mode{
		Name: name, Game: Name, Arenas: arenas.For(Name, offered), Rules: rules, CatchUp: true,
		Legend: "× down  • in flight",
		New:    func(arena *arenas.Arena, goal int) match.Game { return start(arena, goal).played() },
		Replay: func(arena *arenas.Arena, goal, _ int, setup []byte) (match.Game, error) {
			g := start(arena, goal)
			var recorded Setup
			err := recorded.decode(setup)
			g.setup.Tuning, g.setup.Weapons = recorded.Tuning, recorded.Weapons
			return g.played(), cmp.Or(err, checkCost(recorded.Weapons))
		},
	}
}

// newGunRace changes the setup and nothing about prediction: to a client it is a game with other tables.
func newGunRace(arena *arenas.Arena) *game {
	bare := *arena
	bare.Pickups = slices.DeleteFunc(slices.Clone(arena.Pickups), func(p arenas.Pickup) bool {
		return supplyOf(p.Item).health == 0
	})
	g := newGame(&bare, len(weapons))
	g.race, g.setup.Weapons = true, slices.Clone(weapons)
	for i := range g.setup.Weapons {
		g.setup.Weapons[i].Cost = 0
	}
	return g
}

func (g *game) Goal() int { return g.goal }

func (g *game) SetGoal(goal int) {
	if !g.race {
		g.goal = goal
	}
}

// arm leaves p with the one weapon that the mode hands out.
func (g *game) arm(p *player) {
	weapon := Pistol
	if g.race {
		weapon += WeaponID(min(max(p.score.Points, 0), len(g.setup.Weapons)-1))
	}
	p.Owned = 1 << weapon
	p.draw(&g.setup, weapon)
}

// score credits a kill.
func (g *game) score(b blow) {
	killer := &g.players[b.attacker]
	before := killer.score.Points
	switch suicide := b.attacker == b.victim; {
	case !g.race && suicide:
		killer.score.Points--
	case !g.race:
		killer.score.Points++
	case suicide:
	case killer.score.Points < g.goal-1 || int(b.weapon) == g.goal:
		// The last step is the last weapon's: a rocket still in the air does not take it.
		killer.score.Points++
		g.arm(killer)
	}
	if g.teamScores != nil {
		g.teamScores[protocol.TeamOf(b.attacker, sides)] += killer.score.Points - before
	}
}

// Winner returns who has reached the goal and leads alone. Two who reach it in one tick play on.
func (g *game) Winner() protocol.Seat {
	winner, best := protocol.NoSeat, g.goal-1
	for seat := range protocol.Seat(protocol.MaxSeats) {
		switch p := &g.players[seat]; {
		case p.seated && p.score.Points > best:
			winner, best = seat, p.score.Points
		case p.seated && p.score.Points == best:
			winner = protocol.NoSeat
		}
	}
	return winner
}
