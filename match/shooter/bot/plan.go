package bot

import (
	"sallyport/arenas"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

const (
	planEvery = second
	// lastSeenExpiry is how long a player's last known place is worth going to: time to cross the largest arena.
	lastSeenExpiry = 10 * second
	// arrived is nearer than a pickup's reach, and further than a cell's middle can be missed by.
	arrived = 0.5
	// distanceOffset is added to every distance when goals are weighed, or a worthless item nearby would beat anything
	// further off.
	distanceOffset = 5.0
	// currentGoalBonus favours the current goal, so that a bot between two goals does not keep changing.
	currentGoalBonus = 1.3
)

// What a goal is worth, before the walk to it.
const (
	roundsWorth = 0.35
	playerWorth = 1.0
	weaponWorth = 1.0 // three times as much to a bot that has only a pistol
	healthWorth = 5.0 // with almost no health left

	// People came for a fight, so the bot nearest to a person hunts them above all. The second nearest bot hunts them
	// less, and the other bots keep away, or the person would be outnumbered.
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
	kind           goalKind
	which          int // pickup or seat
	at             vec
	rating         float64
	overridesFight bool // it goes on there through a fight, shooting as it runs
	chosenAt       ticks
}

// plan picks a goal anew now and then, and when the current goal is reached or gone.
func (m *player) plan() {
	cornered := m.rocketHeld > second
	if m.now < m.planAt && m.goalStands() && !cornered {
		return
	}
	for seat := range m.contacts {
		if c := &m.contacts[seat]; !c.visible && c.at.distance(m.at) < 2*arrived || c.hinted && m.hasInSight(c.at) {
			m.lookElsewhere(c, &m.hints[seat])
		}
	}
	m.grid.flood(&m.fromHere, m.grid.cell(m.at))
	var best goal
	if !cornered {
		m.weighPlayers(&best)
		m.weighPickups(&best)
	}
	if best.kind == none {
		best = m.roamingGoal()
		best.overridesFight, m.rocketHeld = cornered, 0 // anywhere is better than where it cannot fire
	}
	m.goal, m.planAt = best, m.now+m.about(planEvery)
	m.goal.chosenAt = m.now
	m.grid.flood(&m.toGoal, m.grid.cell(best.at))
}

// lookElsewhere is for a player who is not where the bot has looked. After a hint it tries a hiding place nearby, and
// otherwise they have moved on.
func (m *player) lookElsewhere(c *contact, h *hint) {
	const tries = 32
	aside := func() float64 { return float64(m.random.IntN(2*h.within+1) - h.within) }
	for try := 0; c.hinted && try < tries; try++ {
		c.at = h.at.plus(vec{aside(), aside()})
		if !m.setup.Arena.At(int(c.at.x), int(c.at.y)).Solid() && !m.hasInSight(c.at) {
			return
		}
	}
	c.knownAt, c.hinted = longAgo, false
}

func (m *player) hasInSight(at vec) bool { return m.setup.Sees(m.at.place(), at.place()) }

func (m *player) goalStands() bool {
	const minGap = second / 6 // the least time between two plans, which are a bot's costliest work
	switch g := &m.goal; {
	case g.kind == none:
		return false
	case m.now-g.chosenAt < minGap:
		return true
	case g.kind == collect && m.goneUntil[g.which] > m.now, g.kind == hunt && m.contacts[g.which].knownAt == longAgo:
		return false
	default:
		return m.grid.cell(g.at) != m.grid.cell(m.at)
	}
}

// weigh rates g by its worth and its distance, and replaces best if g rates higher.
func (m *player) weigh(best *goal, g goal, worth float64) {
	g.rating = worth / (m.grid.walk(&m.fromHere, g.at) + distanceOffset)
	if g.kind == m.goal.kind && g.which == m.goal.which {
		g.rating *= currentGoalBonus
	}
	if g.rating > best.rating {
		*best = g
	}
}

func (m *player) weighPlayers(best *goal) {
	for _, row := range m.scores.Rows[:m.scores.Count] {
		c := &m.contacts[row.Seat]
		if m.now-c.knownAt > lastSeenExpiry {
			continue
		}
		g, worth := goal{kind: hunt, which: int(row.Seat), at: c.at}, playerWorth
		if !row.Bot && !row.Away {
			worth = [...]float64{firstWorth, secondWorth, crowdWorth}[min(m.botsNearer(c.at), 2)]
		}
		if row.Seat == m.target {
			worth = 2 * playerWorth
		} else {
			g.overridesFight = worth == firstWorth
			if m.target != protocol.NoSeat && !g.overridesFight {
				continue // one fight at a time
			}
		}
		m.weigh(best, g, worth)
	}
}

// botsNearer counts the other bots that are, as far as this bot knows, nearer to a place and not in a fight elsewhere.
func (m *player) botsNearer(at vec) (n int) {
	const fresh = 3 * second // a bot that was last seen longer ago could be anywhere
	for _, row := range m.scores.Rows[:m.scores.Count] {
		c := &m.contacts[row.Seat]
		nearer := row.Bot && m.now-c.knownAt < fresh && c.at.distance(at) < m.at.distance(at)
		if nearer && (m.now-m.firedAt[row.Seat] >= fresh || m.setup.Sees(c.at.place(), at.place())) {
			n++
		}
	}
	return n
}

func (m *player) weighPickups(best *goal) {
	for i, pickup := range m.setup.Arena.Pickups {
		if m.goneUntil[i] <= m.now && m.arms.Wants(pickup.Item, int(m.self.Health)) {
			g := goal{kind: collect, which: i, at: vecOf(shooter.Center(pickup.Point)), overridesFight: true}
			m.weigh(best, g, m.worth(pickup.Item))
		}
	}
}

// worth returns how much the bot wants an item that it can take.
func (m *player) worth(item arenas.Item) float64 {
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

// roamingGoal returns somewhere to go when no other goal is worth anything. It may pick an unreachable cell, which the
// next plan replaces.
func (m *player) roamingGoal() goal {
	if walk := m.grid.walk(&m.fromHere, m.goal.at); m.goal.kind == roam && walk > 2 && walk < unreachable {
		return m.goal
	}
	return goal{kind: roam, at: m.grid.center(int(m.grid.floor[m.random.IntN(len(m.grid.floor))]))}
}
