package pong

import (
	"sallyport/match/internal/fixed"
	"sallyport/protocol"
)

// A Vec is a place, a velocity or a direction. The middle of the court is 0, 0, and Y points down.
type Vec struct{ X, Y int64 }

func (v Vec) plus(w Vec) Vec  { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) minus(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }
func (v Vec) dot(w Vec) int64 { return v.X*w.X + v.Y*w.Y }

// times returns v × n / d.
func (v Vec) times(n, d int64) Vec { return Vec{v.X * n / d, v.Y * n / d} }

// resized returns v with another length.
func (v Vec) resized(length int64) Vec { return v.times(length, max(fixed.Sqrt(v.dot(v)), 1)) }

// turned returns v after a clockwise turn, in 1/65536.
func (v Vec) turned(angle uint16) Vec {
	sin, cos := int64(fixed.Sin(angle)), int64(fixed.Cos(angle))
	return Vec{(v.X*cos - v.Y*sin) / fixed.One, (v.X*sin + v.Y*cos) / fixed.One}
}

// SideEnd is the end of every side, whatever its length, in the units that paddles are in. 0 is its middle, and
// positive is to the right for whoever has the side at the bottom.
const SideEnd = 4096

// A Side bounds the ball's centre, so it is drawn one ball's radius further out.
type Side struct {
	Outward  Vec   // of length 16384
	Distance int64 // from the middle of the court
	Half     int64 // of its length
}

func (s *Side) rightward() Vec { return Vec{s.Outward.Y, -s.Outward.X} }

// Along returns the point of the side that is level with at, in paddle units.
func (s *Side) Along(at Vec) int64 { return at.dot(s.rightward()) * SideEnd / (s.Half * fixed.One) }

// Place is the reverse of Along.
func (s *Side) Place(along int64) Vec {
	return s.Outward.times(s.Distance, fixed.One).plus(s.rightward().times(along*s.Half, SideEnd*fixed.One))
}

// Beyond returns how far outside of the side at is.
func (s *Side) Beyond(at Vec) int64 { return at.dot(s.Outward)/fixed.One - s.Distance }

// A Court is its sides, the players' first.
type Court []Side

const (
	minPlayers = 2
	// inradius is the same for every polygon, so that every map fits every court.
	inradius = 10000
	// The classic court, from its middle.
	classicLength, classicWidth = 13000, 9000
)

// newCourt returns the classic court for two, and a regular polygon for more.
func newCourt(players int) (court Court) {
	down := Vec{0, fixed.One}
	if players == minPlayers {
		return Court{
			{down, classicLength, classicWidth},
			{Vec{0, -fixed.One}, classicLength, classicWidth},
			{Vec{-fixed.One, 0}, classicWidth, classicLength},
			{Vec{fixed.One, 0}, classicWidth, classicLength},
		}
	}
	toCorner := uint16(1 << 15 / players)
	half := inradius * int64(fixed.Sin(toCorner)) / int64(fixed.Cos(toCorner))
	for i := range players {
		court = append(court, Side{down.turned(uint16(i << 16 / players)), inradius, half})
	}
	return court
}

// A Bumper is a round obstacle. Where it is follows from the ball's time alone, so nothing need be sent about it.
type Bumper struct {
	From, To Vec
	Radius   int64
	// rate is in 1/65536 of its round a tick. If From and To differ it slides there and back, and otherwise it
	// circles the middle.
	rate int16
}

// At returns where b is at a time of the ball's.
func (b *Bumper) At(time protocol.Tick) Vec {
	switch angle := uint16(time) * uint16(b.rate); {
	case b.rate == 0:
		return b.From
	case b.From == b.To:
		return b.From.turned(angle)
	default:
		return b.From.plus(b.To.minus(b.From).times(fixed.One-int64(fixed.Cos(angle)), 2*fixed.One))
	}
}
