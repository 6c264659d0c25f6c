// Package bot is the mind of a computer player of the shooter. It perceives (senses.go), picks somewhere to go
// (plan.go), finds the way (route.go), and fights (fight.go) with a hand that errs (hand.go).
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

// New returns a mind; it is a match.Mode's Bot.
func New(skill match.Skill, seed uint64, scores *protocol.Scores) client.Game {
	c := &connection{talent: talents[skill], random: rand.New(rand.NewPCG(seed, 0)), scores: scores}
	c.Steer = func(view protocol.Moment) shooter.Command {
		c.mind.perceive(&c.Predictor, view)
		return c.mind.think()
	}
	c.OnEvent = func(e *shooter.Event) {
		if e.Kind == shooter.EventKill || e.Kind == shooter.EventPickup || !c.mind.teammate(e.Seat) {
			c.mind.notice(&c.Predictor, e)
		}
	}
	return c
}

// A connection is what outlasts a match. It holds the snapshots, which tell of everybody; the mind has no way to them
// but through its senses.
type connection struct {
	shooter.Predictor
	mind   mind
	talent talent
	random *rand.Rand
	scores *protocol.Scores
}

// Start implements client.Game.
func (c *connection) Start(welcome *protocol.Welcome) error {
	if err := c.Predictor.Start(welcome); err != nil {
		return err
	}
	c.mind = mind{
		senses: newSenses(c.Setup(), c.Seat(), c.talent.glance), talent: c.talent, random: c.random, scores: c.scores,
		ground: newGround(c.Setup()), target: protocol.NoSeat,
	}
	c.mind.teams = string(welcome.Mode) == shooter.TeamsName
	c.mind.fromHere, c.mind.toGoal = c.mind.ground.newField(), c.mind.ground.newField()
	return nil
}

type mind struct {
	senses
	talent talent
	random *rand.Rand
	scores *protocol.Scores

	ground           ground
	fromHere, toGoal field
	goal             goal
	planAt           ticks
	waypoint         vec

	hand   hand
	target protocol.Seat
	side   float64 // which way it strafes: -1, 1, or 0 for a pause
	sideAt ticks   // when that changes
	balked ticks   // for which it has not dared to fire a rocket

	living    bool
	life      uint8
	respawnAt ticks
}

func (m *mind) think() shooter.Command {
	if !m.self.Alive() {
		return m.awaitRespawn()
	}
	if !m.living || m.life != m.self.Life {
		m.living, m.life = true, m.self.Life
		m.hand, m.target, m.goal = hand{yaw: radians(m.facing)}, protocol.NoSeat, goal{}
	}
	m.chooseTarget()
	m.plan()

	var c shooter.Command
	heading := m.followRoute()
	if m.target != protocol.NoSeat {
		enemy := &m.contacts[m.target]
		c.Weapon, heading = m.chooseWeapon(enemy.at.distance(m.at)), m.footwork(enemy, heading)
		if m.aim(enemy) {
			c.Buttons = shooter.Trigger
		}
	} else {
		c.Weapon = m.chooseWeapon(usualRange)
		m.hand.turn(&m.talent, m.gaze(heading), 0)
	}
	c.Yaw, c.Pitch = angle(m.hand.yaw), shooter.Pitch(angle(m.hand.pitch))
	c.Forward, c.Strafe = m.keys(heading)
	m.looking = unit(m.hand.yaw)
	return c
}

// awaitRespawn clicks once the bot has got over its death.
func (m *mind) awaitRespawn() shooter.Command {
	if m.living {
		// The game takes no click in the first second.
		m.living, m.respawnAt = false, m.now+second+m.about(3*m.talent.reaction)
	}
	c := shooter.Command{Yaw: angle(m.hand.yaw)}
	if m.now >= m.respawnAt {
		c.Buttons, m.respawnAt = shooter.Press, m.now+second/2
	}
	return c
}

// gaze returns where to look with nobody to aim at: at what startled it, at where somebody should appear, or ahead.
func (m *mind) gaze(heading vec) float64 {
	const (
		startled = second // long enough to turn right round
		wary     = 7.0    // nearer than this, it comes round corners facing its quarry
	)
	if since := m.now - m.alarm.at - m.talent.reaction; since >= 0 && since < startled {
		return m.alarm.bearing
	}
	if toward := m.goal.at.minus(m.at); m.goal.kind == hunt && toward.length() < wary {
		return toward.bearing()
	}
	if heading == (vec{}) {
		return m.hand.yaw
	}
	return heading.bearing()
}

// about returns from a half to one and a half times t, so that no habit keeps a beat.
func (m *mind) about(t ticks) ticks { return t/2 + m.random.IntN(t+1) }
