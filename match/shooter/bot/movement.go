package bot

import "math"

// followRoute returns the direction in which the goal's route goes on.
func (m *player) followRoute() vec {
	const every ticks = 4 // a third of a cell at a run
	if m.now%every == 0 || m.goal.chosenAt == m.now {
		m.waypoint = m.grid.waypoint(&m.toGoal, m.at)
	}
	return m.waypoint.minus(m.at).direction()
}

// keys returns the movement keys that go most nearly along heading without running into a wall.
func (m *player) keys(heading vec) (forward, strafe int8) {
	const (
		coast = 3.5  // ticks' worth of its velocity that a player slides on for
		probe = 0.25 // how far beyond the slide it looks for walls
	)
	if heading == (vec{}) {
		return 0, 0
	}
	ahead, coasted, best := unit(m.mouse.yaw), m.at.plus(m.velocity.times(coast)), math.Inf(-1)
	for _, keys := range directions {
		way := ahead.times(float64(keys.x)).plus(ahead.right().times(float64(keys.y))).direction()
		rating := way.dot(heading)
		if rating > best && !m.grid.fits(coasted.plus(way.times(probe)), 0) {
			rating -= 2 // worse than any way that is free
		}
		if rating > best {
			best, forward, strafe = rating, int8(keys.x), int8(keys.y)
		}
	}
	return forward, strafe
}

// fightHeading returns where to run in a fight: along the route if the goal matters more, or else to the weapon's
// range, and from side to side.
func (m *player) fightHeading(enemy *contact, route vec) vec {
	const (
		sway  = 2 * second / 3 // three cells a swing
		weave = 0.45           // of a strafe, when closing in: it costs a tenth of the speed
	)
	toward, distance := enemy.at.minus(m.at).direction(), enemy.at.distance(m.at)
	if m.now >= m.sideAt {
		m.side, m.sideAt = 0, m.now+m.about(sway)
		if m.random.Float64() < m.ability.strafes {
			m.side = float64(m.random.IntN(2)*2 - 1)
		}
	}
	// It swings back from a wall, and from a corner that would hide the enemy.
	aside := m.at.plus(toward.right().times(m.side * 0.6))
	if m.side != 0 && (!m.grid.fits(aside, 0) || !m.setup.Sees(aside.place(), enemy.at.place())) {
		m.side = -m.side
	}
	strafe, style := toward.right().times(m.side), styles[m.arms.Weapon]
	switch off := distance - style.best; {
	case m.goal.overridesFight:
		return route
	case distance > style.far || off > 0 && !m.grid.passable(m.at, m.at.plus(toward.times(min(off, 2)))):
		return route.plus(strafe.times(weave)).direction()
	case m.side == 0 && distance > style.near && math.Abs(off) < style.best/2:
		return vec{}
	default:
		return toward.times(clamp(off/style.best*2, 2)).plus(strafe).direction()
	}
}
