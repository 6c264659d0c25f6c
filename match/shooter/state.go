package shooter

import (
	"sallyport/protocol"
	"sallyport/protocol/wire"
)

// A State is what a snapshot says.
type State struct {
	Time    protocol.Tick // played in this match
	Gone    uint64        // bit i: pickup i is not there
	Figures [protocol.MaxSeats]Figure
	Seated  bool // the receiver has a seat, so Own follows
	Own     Own
}

// lendFigures gives an earlier state the figures that it lacks, and reports whether there were any. So a figure is
// drawn as soon as it is sent, which matters most after a respawn: the earlier states were meant for another place.
func (s *State) lendFigures(earlier *State) (lent bool) {
	for seat := range s.Figures {
		if s.Figures[seat].Present && !earlier.Figures[seat].Present {
			earlier.Figures[seat], lent = s.Figures[seat], true
		}
	}
	return lent
}

// A Figure is a player as the others see them.
type Figure struct {
	Present bool // otherwise the seat is empty, or its player is out of sight and hearing
	Place
	Yaw    Angle
	Pitch  Pitch
	Health uint8
	Weapon WeaponID
	Shield bool
	Life   uint8 // changes with each respawn, and wraps at lifeCount
}

// Alive reports whether the figure is there to be seen and hit.
func (f *Figure) Alive() bool { return f.Present && f.Health > 0 }

func (f *Figure) sameLife(other *Figure) bool {
	return f.Present && other.Present && f.Life == other.Life
}

// toward returns f part/256 of the way to next. Nothing blends across a respawn: the old life stays to its end.
func (f *Figure) toward(next *Figure, part int32) Figure {
	between := *f
	if f.sameLife(next) {
		between.Place = f.Place.toward(next.Place, part)
		between.Yaw = f.Yaw.toward(next.Yaw, part)
		between.Pitch = Pitch(Angle(f.Pitch).toward(Angle(next.Pitch), part))
	}
	return between
}

// Own is what only the player is told.
type Own struct {
	Predicted
	Facing    Angle // the way to look at the start of this life
	RespawnIn uint8 // ticks
}

// The layout of a figure's last byte.
const (
	weaponMask = 0b111
	shieldBit  = 1 << 3
	lifeShift  = 4
	lifeCount  = 1 << (8 - lifeShift)
)

func (s *State) append(dst []byte) []byte {
	w := wire.Writer(dst).U32(uint32(s.Time)).U64(s.Gone).U16(0) // 16 bits, to align the rest with a Delta's words
	present := len(w) - 2
	for seat := range s.Figures {
		f := &s.Figures[seat]
		if !f.Present {
			continue
		}
		w[present] |= 1 << seat
		bits := uint8(f.Weapon) | f.Life<<lifeShift
		if f.Shield {
			bits |= shieldBit
		}
		w = w.U16(f.X.coarse()).U16(f.Y.coarse()).U16(uint16(f.Yaw)).U16(uint16(f.Pitch)).U8(f.Health).U8(bits)
	}
	if !s.Seated {
		return w
	}
	o := &s.Own
	return w.U32(uint32(o.X)).U32(uint32(o.Y)).U16(uint16(o.VX)).U16(uint16(o.VY)).
		U8(uint8(o.Weapon)).U8(o.Cooldown).U8(o.Shots).U8(uint8(o.Owned)).Bytes(o.Rounds[:]).
		U16(uint16(o.Facing)).U8(o.RespawnIn)
}

func (s *State) decode(b []byte, setup *Setup) error {
	r := wire.NewReader(b)
	*s = State{Time: protocol.Tick(r.U32()), Gone: r.U64()}
	present := r.U16()
	for seat := range s.Figures {
		if present&(1<<seat) == 0 {
			continue
		}
		f := Figure{Present: true, Place: readPlace(&r), Yaw: Angle(r.U16()), Pitch: Pitch(r.U16()), Health: r.U8()}
		bits := r.U8()
		f.Weapon, f.Shield, f.Life = WeaponID(bits&weaponMask), bits&shieldBit != 0, bits>>lifeShift
		r.Require(setup.hasWeapon(f.Weapon), errWeapon)
		s.Figures[seat] = f
	}
	s.Seated = r.More()
	if s.Seated {
		o := &s.Own
		o.Body = Body{Place{Length(r.U32()), Length(r.U32())}, Length(int16(r.U16())), Length(int16(r.U16()))}
		o.Arms = Arms{Weapon: readWeapon(&r, setup), Cooldown: r.U8(), Shots: r.U8(), Owned: WeaponSet(r.U8())}
		copy(o.Rounds[:], r.Bytes(len(o.Rounds)))
		o.Facing, o.RespawnIn = Angle(r.U16()), r.U8()
	}
	return r.Done()
}

func readPlace(r *wire.Reader) Place { return Place{fromCoarse(r.U16()), fromCoarse(r.U16())} }

func readWeapon(r *wire.Reader, setup *Setup) WeaponID {
	id := WeaponID(r.U8())
	r.Require(setup.hasWeapon(id), errWeapon)
	return id
}
