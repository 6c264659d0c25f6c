package shooter

import (
	"time"

	"sallyport/arenas"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

// How long things show. The shortest time is two frames at 30 a second.
const (
	flashTime     = 80 * time.Millisecond
	sparkTime     = 160 * time.Millisecond
	explosionTime = 360 * time.Millisecond
	hitTime       = 220 * time.Millisecond
	woundTime     = 900 * time.Millisecond // long enough to see it and find the key
	messageTime   = 1500 * time.Millisecond
	feedTime      = 5 * time.Second
	heardTime     = time.Second     // for which a shot gives a player away
	helpTime      = 3 * time.Second // for a player who finds nobody, until the next help is due
	// maxWait is more than the others are ever drawn behind. It bounds the wait of an event with a wrong tick.
	maxWait = 400 * time.Millisecond
)

// How many of each are kept. The oldest is dropped first.
const (
	maxEffects     = 64
	maxProjectiles = 128
	feedLines      = 4
)

// An eventLog is what the events have told, each part with the time at which it shows. What happens to the player shows
// at once. The rest waits for the moment at which the others are drawn, so that a flash comes from where the gun is.
type eventLog struct {
	own, eyes  protocol.Seat
	now        time.Duration   // of the latest frame
	view       protocol.Moment // of the latest frame
	eventAt    protocol.Moment // of the event that is being recorded
	matchBegan protocol.Moment

	fired, hurt [protocol.MaxSeats]span
	deaths      [protocol.MaxSeats]kill // each player's last death
	hints       [protocol.MaxSeats]hint
	feed        [feedLines]kill // newest first
	projectiles [maxProjectiles]projectile
	effects     [maxEffects]effect
	effectCount int

	// These are about the player from whose eyes the picture is drawn.
	hit      span
	head     bool
	wounds   [protocol.MaxSeats]span // by the seat of the attacker
	frag     kill
	pickedUp span
	item     arenas.Item
}

// A span is a stretch of the client's clock.
type span struct{ from, until time.Duration }

// A hint is where the server has last said that a player is.
type hint struct {
	span
	at vec
}

type kill struct {
	span
	killer, victim protocol.Seat
	weapon         shooter.WeaponID
}

// known is false for a death from before the player came.
func (k kill) known() bool { return k.weapon != 0 }

type projectile struct {
	flying       bool
	id           uint16
	owner        protocol.Seat
	weapon       shooter.WeaponID
	launched     protocol.Tick // in the match's time
	at, velocity shooter.Point
	burst        span
}

// An effect plays its pictures one after another, at a point.
type effect struct {
	span
	at   shooter.Point
	look *animation
}

func (s *eventLog) during(p span) bool { return p.from <= s.now && s.now < p.until }

func (s *eventLog) lasting(d time.Duration) span { return span{s.now, s.now + d} }

// showTime returns when to show the event that is being recorded, which is about seat.
func (s *eventLog) showTime(seat protocol.Seat, d time.Duration) span {
	if seat == s.own {
		return s.lasting(d)
	}
	wait := time.Duration((s.eventAt-s.view)/protocol.MomentsPerTick) * protocol.TickDuration
	from := s.now + min(max(wait, 0), maxWait)
	return span{from, from + d}
}

func (s *eventLog) record(e *shooter.Event, setup *shooter.Setup) {
	if e.Seat >= protocol.MaxSeats || e.Victim >= protocol.MaxSeats {
		return
	}
	switch e.Kind {
	case shooter.EventHint:
		s.hints[e.Seat] = hint{s.lasting(heardTime), toVec(shooter.Center(e.Cell))}
		if e.Within > 0 {
			s.hints[e.Seat].span = s.lasting(helpTime)
		}
	case shooter.EventShot:
		if e.Seat != s.own { // the player's own shots were predicted
			s.fired[e.Seat] = s.showTime(e.Seat, flashTime)
			for _, impact := range e.Impacts[:e.Pellets] {
				s.addImpact(impact, s.showTime(e.Seat, sparkTime))
			}
		}
	case shooter.EventLaunch:
		if e.Seat != s.own {
			s.fired[e.Seat] = s.showTime(e.Seat, flashTime)
		}
		s.projectiles[e.Projectile%maxProjectiles] = projectile{
			flying: true, id: e.Projectile, owner: e.Seat, weapon: e.Weapon, launched: e.Time, at: e.At, velocity: e.Velocity,
		}
	case shooter.EventBurst:
		s.recordBurst(e, setup)
	case shooter.EventHurt:
		s.hurt[e.Victim] = s.showTime(e.Victim, flashTime)
		if e.Victim == s.eyes {
			s.wounds[e.Seat] = s.showTime(e.Victim, woundTime)
		} else if e.Seat == s.eyes {
			s.hit, s.head = s.showTime(e.Seat, hitTime), e.Head
		}
	case shooter.EventKill:
		k := kill{s.lasting(feedTime), e.Seat, e.Victim, e.Weapon}
		copy(s.feed[1:], s.feed[:])
		s.feed[0], s.deaths[e.Victim], s.hints[e.Victim].span = k, k, span{}
		if e.Seat == s.eyes && e.Victim != s.eyes {
			s.frag, s.frag.span = k, s.showTime(e.Seat, messageTime)
		}
	case shooter.EventPickup:
		if e.Seat == s.eyes {
			s.pickedUp, s.item = s.showTime(e.Seat, messageTime), setup.Arena.Pickups[e.Pickup].Item
		}
	}
}

func (s *eventLog) recordBurst(e *shooter.Event, setup *shooter.Setup) {
	look, lasts := &plasmaBurst, sparkTime
	if setup.Weapon(e.Weapon).Splash > 0 {
		look, lasts = &explosion, explosionTime
	}
	when := s.lasting(lasts)
	if p := &s.projectiles[e.Projectile%maxProjectiles]; p.flying && p.id == e.Projectile {
		when = s.showTime(p.owner, lasts)
		p.burst = when
	}
	s.add(effect{when, e.At, look})
}

// ownPellet shows where one of the player's pellets looks to end. The hit marker waits for the server.
func (s *eventLog) ownPellet(hit shooter.Hit) { s.addImpact(hit.Impact, s.lasting(sparkTime)) }

func (s *eventLog) addImpact(impact shooter.Impact, when span) {
	switch impact.Struck {
	case shooter.StruckArena:
		s.add(effect{when, impact.Point, &spark})
	case shooter.StruckPlayer:
		s.add(effect{when, impact.Point, &blood})
	}
}

func (s *eventLog) add(e effect) {
	s.effects[s.effectCount%maxEffects] = e
	s.effectCount++
}

// locate returns where p is in this frame, if it is in the air. The player's own projectiles are drawn as of latest,
// the newest snapshot's time, so that they leave the gun as soon after the shot as can be.
func (s *eventLog) locate(p *projectile, setup *shooter.Setup, latest protocol.Tick) (at vec, z float64, flying bool) {
	if !p.flying {
		return vec{}, 0, false
	}
	clock := s.view - s.matchBegan
	if p.owner == s.own {
		clock = latest.Moment()
	}
	ticks, weapon := float64(clock-p.launched.Moment())/float64(protocol.MomentsPerTick), setup.Weapon(p.weapon)
	if p.burst != (span{}) && s.now >= p.burst.from || ticks*cells(weapon.Speed) > cells(weapon.Range) {
		p.flying = false
	}
	at = toVec(p.at.Place).plus(toVec(p.velocity.Place).times(ticks))
	return at, cells(p.at.Z) + cells(p.velocity.Z)*ticks, p.flying && ticks >= 0
}
