package bot

import (
	"sallyport/arenas"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

const (
	planEvery = second
	// trailCold is how long a player's last known place is worth going to: time to cross the largest arena.
	trailCold = 10 * second
	// arrived is nearer than a pickup's reach, and further than a cell's middle can be missed by.
	arrived = 0.5
	// nearby is added to every distance when goals are weighed, or a trifle at hand would beat anything further off.
	nearby = 5.0
	// resolve favours the goal in hand, so that a bot between two does not dither.
	resolve = 1.3
)

// What a goal is worth, before the walk to it.
const (
	roundsWorth = 0.35
	playerWorth = 1.0
	weaponWorth = 1.0 // three times that to one who has only a pistol
	healthWorth = 5.0 // at death's door

	// People came for a fight, so the bot nearest to one seeks them out above all. The next nearest is keen, and the
	// rest keep away, or they would be mobbed.
	firstWorth  = 25.0
	secondWorth = 2.0
	crowdWorth  = 0.3
)

type goalKind uint8

const (
	none goalKind = iota
	roam
	collect
	hunt
)

// A goal is where the bot is going.
type goal struct {
	kind     goalKind
	which    int // pickup or seat
	at       vec
	merit    float64
	pressing bool // it goes on there through a fight, shooting as it runs
	chosenAt ticks
}

// plan picks a goal anew now and then, and when the last is done with.
func (m *mind) plan() {
	cornered := m.balked > second
	if m.now < m.planAt && m.goalStands() && !cornered {
		return
	}
	for seat := range m.contacts {
		if c := &m.contacts[seat]; !c.visible && c.at.distance(m.at) < 2*arrived {
			c.knownAt = longAgo // they have moved on
		}
	}
	m.ground.flood(&m.fromHere, m.ground.cell(m.at))
	var best goal
	if !cornered {
		m.weighPlayers(&best)
		m.weighPickups(&best)
	}
	if best.kind == none {
		best = m.stroll()
		best.pressing, m.balked = cornered, 0 // anywhere is better than where it cannot fire
	}
	m.goal, m.planAt = best, m.now+m.about(planEvery)
	m.goal.chosenAt = m.now
	m.ground.flood(&m.toGoal, m.ground.cell(best.at))
}

func (m *mind) goalStands() bool {
	const minGap = second / 6 // the least between two plans, which are the dearest thing that a mind does
	switch g := &m.goal; {
	case g.kind == none:
		return false
	case m.now-g.chosenAt < minGap:
		return true
	case g.kind == collect && m.goneUntil[g.which] > m.now, g.kind == hunt && m.contacts[g.which].knownAt == longAgo:
		return false
	default:
		return m.ground.cell(g.at) != m.ground.cell(m.at)
	}
}

// weigh makes g the best if it is.
func (m *mind) weigh(best *goal, g goal, worth float64) {
	g.merit = worth / (m.ground.walk(&m.fromHere, g.at) + nearby)
	if g.kind == m.goal.kind && g.which == m.goal.which {
		g.merit *= resolve
	}
	if g.merit > best.merit {
		*best = g
	}
}

func (m *mind) weighPlayers(best *goal) {
	for _, row := range m.scores.Rows[:m.scores.Count] {
		c := &m.contacts[row.Seat]
		if m.now-c.knownAt > trailCold {
			continue
		}
		g, worth := goal{kind: hunt, which: int(row.Seat), at: c.at}, playerWorth
		if !row.Bot && !row.Away {
			worth = [...]float64{firstWorth, secondWorth, crowdWorth}[min(m.botsNearer(c.at), 2)]
		}
		if row.Seat == m.target {
			worth = 2 * playerWorth
		} else {
			g.pressing = worth == firstWorth
			if m.target != protocol.NoSeat && !g.pressing {
				continue // one fight at a time
			}
		}
		m.weigh(best, g, worth)
	}
}

// botsNearer counts the other bots that are, as far as this one knows, nearer to a place and not in a fight elsewhere.
func (m *mind) botsNearer(at vec) (n int) {
	const fresh = 3 * second // after that they could be anywhere
	for _, row := range m.scores.Rows[:m.scores.Count] {
		c := &m.contacts[row.Seat]
		nearer := row.Bot && m.now-c.knownAt < fresh && c.at.distance(at) < m.at.distance(at)
		if nearer && (m.now-m.firedAt[row.Seat] >= fresh || m.setup.Sees(c.at.place(), at.place())) {
			n++
		}
	}
	return n
}

func (m *mind) weighPickups(best *goal) {
	for i, pickup := range m.setup.Arena.Pickups {
		if m.goneUntil[i] <= m.now && m.arms.Wants(pickup.Item, int(m.self.Health)) {
			g := goal{kind: collect, which: i, at: vecOf(shooter.Center(pickup.Point)), pressing: true}
			m.weigh(best, g, m.worth(pickup.Item))
		}
	}
}

// worth returns how much the bot wants an item that it can take.
func (m *mind) worth(item arenas.Item) float64 {
	hurt, need := 1-float64(m.self.Health)/100, 3.0
	for id := shooter.MachineGun; id < shooter.Saw; id++ {
		if m.arms.Ready(m.setup, id) {
			need = 1
		}
	}
	switch {
	case item == arenas.LargeMedkit:
		return healthWorth * hurt
	case item == arenas.SmallMedkit:
		return healthWorth * hurt * hurt
	case item < arenas.MachineGun:
		return roundsWorth
	case item == arenas.Saw:
		return weaponWorth // it does not stand in for a gun
	case m.arms.Owned.Has(shooter.MachineGun + shooter.WeaponID(item-arenas.MachineGun)):
		return roundsWorth * need
	default:
		return weaponWorth * need
	}
}

// stroll returns somewhere to go when nothing calls. It may draw a walled-in cell, which the next plan makes good.
func (m *mind) stroll() goal {
	if walk := m.ground.walk(&m.fromHere, m.goal.at); m.goal.kind == roam && walk > 2 && walk < unreachable {
		return m.goal
	}
	return goal{kind: roam, at: m.ground.center(int(m.ground.floor[m.random.IntN(len(m.ground.floor))]))}
}
