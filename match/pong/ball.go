package pong

import (
	"sallyport/match/internal/fixed"
	"sallyport/protocol"
)

// A Ball has a clock of its own, which stands still while it is Open. The bumpers go by that clock too.
type Ball struct {
	Time         protocol.Tick
	At, Velocity Vec
	Speed        int64
	Rest         uint8 // ticks until it is served
	sinceSave    uint8 // ticks since it was served or saved, up to 255
	Touch        Touch // in this tick
	Open         bool  // it is at a player's side, and whether they save it is not yet known
	Out          bool  // the player has missed it
}

// A Touch is what the ball has run into: nothing, a side or a bumper.
type Touch uint8

const firstSide, firstBumper Touch = 1, 1 + protocol.MaxSeats

// Side returns which side was touched, if any.
func (t Touch) Side() (side int, ok bool) {
	return int(t) - int(firstSide), t >= firstSide && t < firstBumper
}

// Bumper returns which bumper was touched, if any.
func (t Touch) Bumper() (bumper int, ok bool) { return int(t) - int(firstBumper), t >= firstBumper }

const (
	// wholeTick is the number of parts that a tick is divided into, to find the time of a contact.
	wholeTick = 1 << 12
	// widestShot is the angle at which the ball leaves a paddle's very end: 55 degrees.
	widestShot = 10000
	// maxDeflection is the most that a paddle or a bumper turns the ball aside at random: 3 degrees. Without it, two of
	// them could pass the ball to and fro for ever.
	maxDeflection = 500
	// Once the ball has gone unsaved for this long, a bounce sends it toward a player. Among walls it could go on for
	// ever.
	maxSinceSave = 3 * protocol.TickRate
	// A bounce sends the ball off with at least 1/minBounceDivisor of its speed, so that it never creeps along a wall.
	minBounceDivisor = 8
)

// A table is the court with its paddles and bumpers: all that the ball can run into.
type table struct {
	*Setup
	*Lineup
}

func (t table) court() Court { return t.Court(t.Count) }

// step returns b, which is not Open, a tick later. Its whole way is swept, so it passes through nothing at any speed.
// It ends the tick at the first thing that it touches: so players see the contact, and the ball's place does not depend
// on a save.
func (t table) step(b Ball) Ball {
	b.Time++
	b.Touch = 0
	switch {
	case b.Rest > 0:
		b.Rest--
		return b
	case b.Out:
		b.At = b.At.plus(b.Velocity)
		return b
	}
	part := int64(wholeTick)
	for i, side := range t.court() {
		if p := side.contact(&b); p < part {
			part, b.Touch = p, firstSide+Touch(i)
		}
	}
	for i := range t.Bumpers {
		if p := t.contact(&b, &t.Bumpers[i]); p < part {
			part, b.Touch = p, firstBumper+Touch(i)
		}
	}
	b.At, b.sinceSave = b.At.plus(b.Velocity.times(part, wholeTick)), min(b.sinceSave, 254)+1
	if side, ok := b.Touch.Side(); ok && t.Guarded(side) {
		b.Open = true
	} else if b.Touch != 0 {
		t.bounce(&b)
	}
	return b
}

// contact returns how far into the tick b reaches the side: wholeTick or more if it does not.
func (s *Side) contact(b *Ball) int64 {
	closing := b.Velocity.dot(s.Outward)
	if closing <= 0 {
		return wholeTick
	}
	return max(s.Distance*fixed.One-b.At.dot(s.Outward), 0) * wholeTick / closing
}

// contact returns how far into the tick b reaches a bumper, by solving |from + part × velocity| = reach.
func (t table) contact(b *Ball, bumper *Bumper) int64 {
	from, reach := b.At.minus(bumper.At(b.Time)), bumper.Radius+t.Tuning.BallRadius
	closing, gap, speed := -from.dot(b.Velocity), from.dot(from)-reach*reach, b.Velocity.dot(b.Velocity)
	if closing <= 0 || closing*closing < speed*gap {
		return wholeTick
	}
	return max(closing-fixed.Sqrt(closing*closing-speed*gap), 0) * wholeTick / speed
}

// bounce turns b away from the wall or the bumper that it touches.
func (t table) bounce(b *Ball) {
	var away Vec
	if side, ok := b.Touch.Side(); ok {
		away = Vec{}.minus(t.court()[side].Outward)
	} else if bumper, ok := b.Touch.Bumper(); ok {
		away = b.At.minus(t.Bumpers[bumper].At(b.Time)).resized(fixed.One).turned(uint16(pseudoRandom(b.Time, maxDeflection)))
	}
	least, into := b.Speed/minBounceDivisor, -b.Velocity.dot(away)/fixed.One
	b.Velocity = b.Velocity.plus(away.times(into+max(into, least), fixed.One)).resized(b.Speed)
	if b.sinceSave < maxSinceSave {
		return
	}
	side := t.guardedFrom(int(b.Time % protocol.MaxSeats))
	aimed := t.aim(b, side)
	if aimed.dot(t.court()[side].Outward) < least*fixed.One {
		// The aimed ball would only run along the player's side. So it crosses the court instead, a little off the
		// middle, or the same could happen again on the far side.
		aimed = Vec{}.minus(b.At).turned(uint16(pseudoRandom(b.Time, 8*maxDeflection))).resized(b.Speed)
	}
	if aimed.dot(away) >= least*fixed.One {
		b.Velocity = aimed
	}
}

// aim returns the velocity that takes b to somewhere on a side.
func (t table) aim(b *Ball, side int) Vec {
	return t.court()[side].Place(pseudoRandom(b.Time, SideEnd*2/3)).minus(b.At).resized(b.Speed)
}

// pseudoRandom returns a number between -most and most that depends on time alone, and that no player can predict.
func pseudoRandom(time protocol.Tick, most int64) int64 {
	const goldenTurn = 40503
	return int64(int16(uint16(time)*goldenTurn)) * most / (1 << 15)
}

// A span is where a paddle's centre has been during one command. It is a point, unless several commands were merged.
type span struct{ low, high int64 }

// meet returns the Open ball b once it has met a paddle, or missed it.
func (t table) meet(b Ball, paddle span) Ball {
	i, _ := b.Touch.Side()
	side := &t.court()[i]
	along := side.Along(b.At)
	off := along - min(max(along, paddle.low), paddle.high)
	reach := t.Tuning.PaddleHalf + t.Tuning.BallRadius*SideEnd/side.Half
	b.Open, b.Out = false, max(off, -off) > reach
	if b.Out {
		return b
	}
	angle := off*widestShot/reach + pseudoRandom(b.Time, maxDeflection)
	b.Speed, b.sinceSave = min(b.Speed+t.Tuning.speedGain, t.Tuning.topSpeed), 0
	b.Velocity = Vec{}.minus(side.Outward).turned(uint16(angle)).resized(b.Speed)
	return b
}
