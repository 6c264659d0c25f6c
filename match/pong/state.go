package pong

import (
	"sallyport/protocol"
	"sallyport/protocol/wire"
)

// A Phase is how far a round has come.
type Phase uint8

// The phases.
const (
	Gathering Phase = iota // a warm-up, in which nobody loses a life
	Ready                  // a warm-up that lacks only a second player
	Countdown              // until the ball's Rest is over
	Playing
	Holding // the ball waits for a player who has dropped out, and would otherwise have lost
)

// A State is a snapshot's payload. It is the same for everybody.
type State struct {
	Phase Phase
	Lineup
	Ball Ball
}

// A Lineup says who has which side.
type Lineup struct {
	Count int
	Posts [protocol.MaxSeats]Post
}

// A Post is a side of the court, with its player's seat, lives and paddle.
type Post struct {
	Seat   protocol.Seat // NoSeat if they have left
	Lives  uint8
	Paddle int64
}

// Guarded reports whether a side of the court has a paddle. Otherwise it is a wall.
func (l *Lineup) Guarded(side int) bool {
	return side < l.Count && l.Posts[side].Seat != protocol.NoSeat && l.Posts[side].Lives > 0
}

// AwaitsReturn reports whether a round in play would be over, but for a player who has dropped out.
func (l *Lineup) AwaitsReturn() bool {
	in, gone := 0, false
	for side, post := range l.Posts[:l.Count] {
		if l.Guarded(side) {
			in++
		} else if post.Lives > 0 {
			gone = true
		}
	}
	return gone && in < minPlayers
}

// SideOf returns the side of the player in seat, or -1 if they have none.
func (l *Lineup) SideOf(seat protocol.Seat) int {
	for side, post := range l.Posts[:l.Count] {
		if post.Seat == seat && seat != protocol.NoSeat {
			return side
		}
	}
	return -1
}

// guardedFrom returns the first guarded side from start on, or any side if there is none.
func (l *Lineup) guardedFrom(start int) int {
	for i := range l.Count {
		if side := (start + i) % l.Count; l.Guarded(side) {
			return side
		}
	}
	return 0
}

// A shape is all of a Lineup that the ball's way depends on.
type shape struct {
	count   int
	guarded [protocol.MaxSeats]bool
}

func (l *Lineup) shape() shape {
	s := shape{count: l.Count}
	for side := range l.Count {
		s.guarded[side] = l.Guarded(side)
	}
	return s
}

func (s *State) append(dst []byte) []byte {
	b := &s.Ball
	w := appendVec(appendVec(wire.Writer(dst).U8(uint8(s.Phase)).U32(uint32(b.Time)), b.At), b.Velocity).
		U16(uint16(b.Speed)).U8(b.Rest).U8(b.sinceSave).U8(uint8(b.Touch)).Bool(b.Open).Bool(b.Out).U8(uint8(s.Count))
	for _, post := range s.Posts[:s.Count] {
		w = w.U8(uint8(post.Seat)).U8(post.Lives).U16(uint16(post.Paddle))
	}
	return w
}

func (s *State) decode(payload []byte, setup *Setup) error {
	r := wire.NewReader(payload)
	*s = State{Phase: Phase(r.Count(int(Holding), errRange)), Ball: Ball{
		Time: protocol.Tick(r.U32()), At: readVec(&r),
		Velocity: Vec{readWithin(&r, -maxSmall, maxSmall), readWithin(&r, -maxSmall, maxSmall)},
		Speed:    readWithin(&r, 1, maxSmall),
		Rest:     r.U8(), sinceSave: r.U8(), Touch: Touch(r.U8()), Open: r.Bool(), Out: r.Bool(),
	}}
	s.Count = r.Count(protocol.MaxSeats, errRange)
	for i := range s.Count {
		s.Posts[i] = Post{protocol.ReadSeatOrNone(&r), r.U8(), readWithin(&r, -SideEnd, SideEnd)}
	}
	side, atSide := s.Ball.Touch.Side()
	r.Require(s.Count >= minPlayers && s.Ball.Time < 1<<31 && int(s.Ball.Touch) < int(firstBumper)+len(setup.Bumpers) &&
		(!s.Ball.Open || atSide && side < s.Count), errRange)
	return r.Done()
}

// A Goal is Pong's one event. It is final.
type Goal struct {
	Time   protocol.Tick // the ball's
	Victim protocol.Seat
	Scorer protocol.Seat // who saved the ball last, or NoSeat
}

const kindGoal = 1

func (g Goal) append(dst []byte) []byte {
	return wire.Writer(dst).U8(kindGoal).U32(uint32(g.Time)).U8(uint8(g.Victim)).U8(uint8(g.Scorer))
}

// decodeGoal reports false for an event of a kind that it does not know.
func decodeGoal(event []byte) (goal Goal, known bool, err error) {
	r := wire.NewReader(event)
	if r.U8() != kindGoal {
		return goal, false, nil
	}
	goal = Goal{protocol.Tick(r.U32()), protocol.ReadSeat(&r), protocol.ReadSeatOrNone(&r)}
	err = r.Done()
	return goal, err == nil, err
}
