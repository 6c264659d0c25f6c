// Package bot is a computer player of the shooter. It perceives (senses.go), picks somewhere to go (plan.go), finds the
// way (route.go), moves (movement.go), and fights (fight.go) with an imperfect aim (mouse.go).
//
// Lengths are in cells, angles in radians and times in ticks. Floats do no harm here: only the commands reach the game.
package bot

import (
	"math/rand/v2"

	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

// New returns a bot's client. New is a match.Mode's Bot.
func New(skill match.Skill, seed uint64, scores *protocol.Scores) client.Game {
	c := &connection{ability: abilities[skill], random: rand.New(rand.NewPCG(seed, 0)), scores: scores}
	c.Steer = func(view protocol.Moment) shooter.Command {
		c.player.perceive(&c.Predictor, view)
		return c.player.think()
	}
	c.OnEvent = func(e *shooter.Event) {
		if e.Kind == shooter.EventKill || e.Kind == shooter.EventPickup || !c.player.teammate(e.Seat) {
			c.player.notice(&c.Predictor, e)
		}
	}
	return c
}

// A connection is what outlasts a match. It holds the snapshots, which tell of more than is on a screen; the player
// learns from them only what its senses let through.
type connection struct {
	shooter.Predictor
	player  player
	ability ability
	random  *rand.Rand
	scores  *protocol.Scores
}

// Start implements client.Game.
func (c *connection) Start(welcome *protocol.Welcome) error {
	if err := c.Predictor.Start(welcome); err != nil {
		return err
	}
	c.player = player{
		senses: newSenses(c.Setup(), c.Seat(), c.ability.glance), ability: c.ability, random: c.random, scores: c.scores,
		grid: newWalkGrid(c.Setup()), target: protocol.NoSeat,
	}
	c.player.teams = string(welcome.Mode) == shooter.TeamsName
	c.player.fromHere, c.player.toGoal = c.player.grid.newCostMap(), c.player.grid.newCostMap()
	return nil
}

type player struct {
	senses
	ability ability
	random  *rand.Rand
	scores  *protocol.Scores

	grid             walkGrid
	fromHere, toGoal costMap
	goal             goal
	planAt           ticks
	waypoint         vec

	mouse      mouse
	target     protocol.Seat
	side       float64 // which way it strafes: -1, 1, or 0 for a pause
	sideAt     ticks   // when side changes
	rocketHeld ticks   // for which it has not dared to fire a rocket

	living    bool
	life      uint8
	respawnAt ticks
}

func (m *player) think() shooter.Command {
	if !m.self.Alive() {
		return m.awaitRespawn()
	}
	if !m.living || m.life != m.self.Life {
		m.living, m.life = true, m.self.Life
		m.mouse, m.target, m.goal = mouse{yaw: radians(m.facing)}, protocol.NoSeat, goal{}
	}
	m.chooseTarget()
	m.plan()

	var c shooter.Command
	heading := m.followRoute()
	if m.target != protocol.NoSeat {
		enemy := &m.contacts[m.target]
		c.Weapon, heading = m.chooseWeapon(enemy.at.distance(m.at)), m.fightHeading(enemy, heading)
		fire := m.aim(enemy)
		if fire {
			c.Buttons = shooter.Trigger
		}
	} else {
		c.Weapon = m.chooseWeapon(usualRange)
		m.mouse.turn(&m.ability, m.lookBearing(heading), 0)
	}
	c.Yaw, c.Pitch = angle(m.mouse.yaw), shooter.Pitch(angle(m.mouse.pitch))
	c.Forward, c.Strafe = m.keys(heading)
	m.looking = unit(m.mouse.yaw)
	return c
}

// awaitRespawn clicks after a delay like a person's.
func (m *player) awaitRespawn() shooter.Command {
	if m.living {
		// The game takes no click in the first second.
		m.living, m.respawnAt = false, m.now+second+m.about(3*m.ability.reaction)
	}
	c := shooter.Command{Yaw: angle(m.mouse.yaw)}
	if m.now >= m.respawnAt {
		c.Buttons, m.respawnAt = shooter.Press, m.now+second/2
	}
	return c
}

// lookBearing returns where to look with nobody to aim at: toward the last alarm, toward where somebody should appear,
// or ahead.
func (m *player) lookBearing(heading vec) float64 {
	const (
		alarmLasts   = second // long enough to turn right round
		cautionRange = 7.0    // within this distance, it faces the hunted player as it comes round corners
	)
	if since := m.now - m.alarm.at - m.ability.reaction; since >= 0 && since < alarmLasts {
		return m.alarm.bearing
	}
	if toward := m.goal.at.minus(m.at); m.goal.kind == hunt && toward.length() < cautionRange {
		return toward.bearing()
	}
	if heading == (vec{}) {
		return m.mouse.yaw
	}
	return heading.bearing()
}

// about returns from a half to one and a half times t, so that nothing the bot does has a fixed rhythm.
func (m *player) about(t ticks) ticks { return t/2 + m.random.IntN(t+1) }
