package pong

import (
	"bytes"
	"errors"

	"sallyport/arenas"
	"sallyport/protocol"
	"sallyport/protocol/wire"
)

// A Setup is all that stays the same through a round. The server sends it, so a client needs no maps of its own.
type Setup struct {
	Theme   string
	Tuning  Tuning
	courts  [protocol.MaxSeats - minPlayers + 1]Court
	Bumpers []Bumper
}

// Tuning is the figures that prediction needs. Speeds are per tick.
type Tuning struct {
	BallRadius          int64
	speedGain, topSpeed int64 // of the ball's speed: what each save adds, and the most
	PaddleHalf          int64 // half of a paddle's length, in paddle units
	PaddleMove          int64 // the furthest that a paddle moves in a tick, in paddle units
}

var tuning = Tuning{
	BallRadius: 260,
	speedGain:  18,  // so that a rally of a dozen saves doubles the speed
	topSpeed:   720, // across the court in half a second, which nobody keeps up with for long
	PaddleHalf: 860, // a fifth of the side
	PaddleMove: 300, // from end to end in a third of a second, so a mouse does not feel held back
}

// Limit returns how far from the middle of its side a paddle's centre can be.
func (t *Tuning) Limit() int64 { return SideEnd - t.PaddleHalf }

// Court returns the court for a number of players.
func (s *Setup) Court(players int) Court { return s.courts[players-minPlayers] }

const (
	cellSize = 900 // of a map, whose furthest bumper then leaves the ball a way past in the narrowest court
	// Bumpers go round in about eight seconds: slower than any ball, so that no bumper catches a ball from behind.
	bumperRate = 140
)

func newSetup(arena *arenas.Arena) Setup {
	s := Setup{Theme: arena.Theme, Tuning: tuning}
	for i := range s.courts {
		s.courts[i] = newCourt(minPlayers + i)
	}
	place := func(p arenas.Point) Vec {
		return Vec{int64(p.X-arena.Width/2) * cellSize, int64(p.Y-arena.Height/2) * cellSize}
	}
	bumpers, _ := arena.Own.(drawnBumpers) // a blank arena has none
	for _, drawn := range bumpers {
		b := Bumper{From: place(drawn.from), To: place(drawn.to), Radius: cellSize / 2, rate: int16(drawn.spin) * bumperRate}
		if drawn.large {
			b.Radius = cellSize
		}
		if b.From != b.To {
			b.rate = bumperRate
		}
		s.Bumpers = append(s.Bumpers, b)
	}
	return s
}

func appendVec(w wire.Writer, v Vec) wire.Writer { return w.U16(uint16(v.X)).U16(uint16(v.Y)) }

func readSigned(r *wire.Reader) int64 { return int64(int16(r.U16())) }

func readVec(r *wire.Reader) Vec { return Vec{readSigned(r), readSigned(r)} }

var errRange = errors.New("a figure is out of range")

// readWithin takes a figure from least to most, so that no arithmetic on it can overflow or divide by zero.
func readWithin(r *wire.Reader, least, most int64) int64 {
	n := readSigned(r)
	r.Require(n >= least && n <= most, errRange)
	return n
}

func (s *Setup) append(dst []byte) []byte {
	t := &s.Tuning
	w := wire.Writer(dst).Str([]byte(s.Theme))
	for _, figure := range []int64{t.BallRadius, t.speedGain, t.topSpeed, t.PaddleHalf, t.PaddleMove} {
		w = w.U16(uint16(figure))
	}
	for _, court := range s.courts {
		w = w.U8(uint8(len(court)))
		for _, side := range court {
			w = appendVec(w, side.Outward).U16(uint16(side.Distance)).U16(uint16(side.Half))
		}
	}
	w = w.U8(uint8(len(s.Bumpers)))
	for _, b := range s.Bumpers {
		w = appendVec(appendVec(w, b.From), b.To).U16(uint16(b.Radius)).U16(uint16(b.rate))
	}
	return w
}

// The most that a server may send as a speed or a radius, and as any other length.
const maxSmall, maxLength = 1 << 10, 1<<15 - 1

func (s *Setup) decode(b []byte) error {
	r := wire.NewReader(b)
	*s = Setup{Theme: string(bytes.ToValidUTF8(r.Str(), nil)), Tuning: Tuning{
		BallRadius: readWithin(&r, 1, maxSmall), speedGain: readWithin(&r, 0, maxSmall),
		topSpeed: readWithin(&r, 1, maxSmall), PaddleHalf: readWithin(&r, 1, SideEnd), PaddleMove: readWithin(&r, 1, SideEnd),
	}}
	for i := range s.courts {
		for range r.Count(protocol.MaxSeats, errRange) {
			s.courts[i] = append(s.courts[i], Side{readVec(&r), readWithin(&r, 1, maxLength), readWithin(&r, 1, maxLength)})
		}
		r.Require(len(s.courts[i]) >= minPlayers+i, errRange)
	}
	for range r.Count(maxBumpers, errRange) {
		s.Bumpers = append(s.Bumpers, Bumper{readVec(&r), readVec(&r), readWithin(&r, 1, maxSmall), int16(r.U16())})
	}
	return r.Done()
}
