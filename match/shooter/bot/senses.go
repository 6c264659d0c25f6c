package bot

import (
	"math"

	"sallyport/arenas"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

// This file alone reads snapshots and events. It lets through what a player's screen and speakers would.

const (
	viewCosine   = 0.64 // of half the field of view, which is 100 degrees
	hearingRange = 12.0 // a shot from further off is not noticed

	// scanEvery spares most of the rays: somebody who steps out is found up to this late, which is far less than the
	// reaction time.
	scanEvery ticks = 4
	// missedFor is how long a pickup that was seen to be gone is taken to stay so: about half the time that most
	// pickups take to return.
	missedFor = 10 * second
)

// senses are all that a bot knows.
type senses struct {
	setup  *shooter.Setup
	seat   protocol.Seat
	glance ticks
	teams  bool
	now    ticks

	self         shooter.Figure
	arms         shooter.Arms
	at, velocity vec
	facing       shooter.Angle // at the start of this life
	looking      vec           // set by think

	contacts  [protocol.MaxSeats]contact
	goneUntil [arenas.MaxPickups]ticks
	alarm     alarm

	firedAt [protocol.MaxSeats]ticks
	hints   [protocol.MaxSeats]hint
	inLine  [protocol.MaxSeats]bool
}

// A contact is what is known of another player.
type contact struct {
	at      vec
	knownAt ticks // when they were there
	seenAt  ticks
	hurtAt  ticks // when they last hurt the bot
	hinted  bool  // the place is only a guess from a hint

	visible  bool // the fields below hold only while it is set
	since    ticks
	velocity vec
	shield   bool
}

var unknownContact = contact{knownAt: longAgo, seenAt: longAgo, hurtAt: longAgo}

// A hint is where the server has last said that a player is.
type hint struct {
	at     vec
	within int  // columns or rows from there
	unread bool // the bot has not glanced at the map since
}

func (h *hint) covers(at vec) bool {
	return max(math.Abs(at.x-h.at.x), math.Abs(at.y-h.at.y)) <= float64(h.within)
}

// An alarm is the last thing that was worth turning round for.
type alarm struct {
	bearing float64
	at      ticks
}

func newSenses(setup *shooter.Setup, seat protocol.Seat, glance ticks) senses {
	s := senses{setup: setup, seat: seat, glance: glance, alarm: alarm{at: longAgo}}
	for seat := range s.contacts {
		s.contacts[seat], s.firedAt[seat] = unknownContact, longAgo
	}
	return s
}

// perceive takes in a tick.
func (s *senses) perceive(p *shooter.Predictor, view protocol.Moment) {
	own, figures := p.Predicted(), p.Figures(view)
	s.self, s.arms, s.facing = p.Self(), own.Arms, p.Latest().Own.Facing
	s.at, s.velocity = vecOf(own.Place), vec{cells(own.VX), cells(own.VY)}
	for seat := range protocol.Seat(protocol.MaxSeats) {
		figures[seat].Present = figures[seat].Present && seat != s.seat && !s.teammate(seat)
	}

	glancing := s.now%s.glance == 0
	scanning := glancing || s.now%scanEvery == 0
	s.now++
	for seat := range figures {
		f := &figures[seat]
		s.inLine[seat] = f.Alive() && (scanning || s.contacts[seat].visible) && s.setup.Sees(own.Place, f.Place)
		s.watch(&s.contacts[seat], f, s.inLine[seat] && s.inView(vecOf(f.Place)))
	}
	if glancing {
		s.readMap(&figures)
	}
	s.checkPickup(p.Latest().Gone)
}

// A teammate is no concern of a bot's, since neither can hurt the other or stand in their way.
func (s *senses) teammate(seat protocol.Seat) bool { return s.teams && shooter.Teammates(s.seat, seat) }

func (s *senses) inView(at vec) bool { return at.minus(s.at).direction().dot(s.looking) >= viewCosine }

func (s *senses) watch(c *contact, f *shooter.Figure, visible bool) {
	const (
		briefHiding = second / 2 // an enemy hidden for less, as by a pillar, needs no new reaction time
		easing      = 0.15       // a change of course takes about a tenth of a second to see
	)
	at := vecOf(f.Place)
	switch {
	case !visible:
		c.visible = false
		return
	case c.visible:
		c.velocity = c.velocity.plus(at.minus(c.at).minus(c.velocity).times(easing))
	case s.now-c.seenAt > briefHiding:
		c.since, c.velocity = s.now, vec{}
	}
	c.visible, c.at, c.knownAt, c.seenAt, c.shield, c.hinted = true, at, s.now, s.now, f.Shield, false
}

// readMap takes in the corner map, which shows whoever is in line of sight, and the hints.
func (s *senses) readMap(figures *[protocol.MaxSeats]shooter.Figure) {
	for seat := range figures {
		switch c := &s.contacts[seat]; {
		case c.visible:
		case s.inLine[seat]:
			c.at, c.knownAt, c.hinted = vecOf(figures[seat].Place), s.now, false
			if c.at.distance(s.at) < hearingRange {
				s.raiseAlarm(c.at)
			}
		case s.hints[seat].unread:
			if h := &s.hints[seat]; !c.hinted || !h.covers(c.at) { // otherwise the search goes on where it is
				c.at = h.at
			}
			c.knownAt, c.hinted = s.now, true
		}
		s.hints[seat].unread = false
	}
}

// checkPickup looks at one pickup a tick, in turn.
func (s *senses) checkPickup(gone uint64) {
	pickups := s.setup.Arena.Pickups
	if len(pickups) == 0 {
		return
	}
	i := s.now % len(pickups)
	place := shooter.Center(pickups[i].Point)
	underfoot := vecOf(place).distance(s.at) < 1
	if underfoot || s.inView(vecOf(place)) && s.setup.Sees(s.at.place(), place) {
		s.goneUntil[i] = 0
		if gone&(1<<i) != 0 {
			s.goneUntil[i] = s.now + missedFor
		}
	}
}

// notice takes in an event.
func (s *senses) notice(p *shooter.Predictor, e *shooter.Event) {
	from, own := s.hints[e.Seat].at, e.Seat == s.seat // each shot follows a hint
	if f := &p.Latest().Figures[e.Seat]; f.Present {
		from = vecOf(f.Place)
	}
	switch {
	case e.Kind == shooter.EventHint && !own:
		s.hints[e.Seat] = hint{vecOf(shooter.Center(e.Cell)), int(e.Within), true}
	case (e.Kind == shooter.EventShot || e.Kind == shooter.EventLaunch) && !own:
		s.firedAt[e.Seat] = s.now
		if from.distance(s.at) < hearingRange {
			s.raiseAlarm(from)
		}
	case e.Kind == shooter.EventHurt && e.Victim == s.seat && !own:
		s.contacts[e.Seat].hurtAt = s.now
		s.raiseAlarm(from)
	case e.Kind == shooter.EventKill: // it is in the feed
		s.contacts[e.Victim], s.hints[e.Victim].unread = unknownContact, false
	case e.Kind == shooter.EventPickup && own:
		s.goneUntil[e.Pickup] = s.now + missedFor
	}
}

// raiseAlarm notes only the direction of a noise. An alarm is not replaced until it has been dealt with, or a machine
// gun would put off the reaction for ever.
func (s *senses) raiseAlarm(from vec) {
	if s.now-s.alarm.at > 3*second/2 {
		s.alarm = alarm{from.minus(s.at).bearing(), s.now}
	}
}
