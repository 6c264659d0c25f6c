package shooter

import (
	"errors"

	"sallyport/arenas"
	"sallyport/protocol"
	"sallyport/protocol/wire"
)

// An EventKind says which of an Event's fields are in use.
type EventKind uint8

// The kinds of event.
const (
	EventShot   EventKind = 1 + iota // Seat, Weapon, Pellets, Impacts
	EventLaunch                      // Projectile, Seat, Weapon, Time, At, Velocity
	EventBurst                       // Projectile, Weapon, At
	EventHurt                        // Victim, Seat, Damage, Head
	EventKill                        // Victim, Seat, Weapon, Head
	EventPickup                      // Seat, Pickup
	EventHint                        // Seat, Cell, Within
)

var errEvent = errors.New("a figure in an event is out of range")

// maxPellets is the most that one shot can have.
const maxPellets = 16

// An Event is something that happened in a tick. All kinds share this type, so that no event costs an allocation.
type Event struct {
	Kind   EventKind
	Seat   protocol.Seat // who did it
	Victim protocol.Seat
	Weapon WeaponID
	Damage uint8
	Head   bool
	Pickup int // which of the arena's

	Cell   arenas.Point
	Within uint8 // how many columns or rows from Cell the player may be; 0 for a shot

	Pellets int
	Impacts [maxPellets]Impact

	Projectile   uint16
	Time         protocol.Tick // the State.Time at which it was At
	At, Velocity Point
}

// An Impact is where a pellet ended.
type Impact struct {
	Point
	Struck Struck
}

// Struck is what a pellet ended in.
type Struck uint8

// What a pellet can end in.
const (
	StruckNothing Struck = iota
	StruckArena
	StruckPlayer
)

func (e *Event) append(dst []byte) []byte {
	w := wire.Writer(dst).U8(uint8(e.Kind))
	switch e.Kind {
	case EventShot:
		w = w.U8(uint8(e.Seat)).U8(uint8(e.Weapon)).U8(uint8(e.Pellets))
		for _, impact := range e.Impacts[:e.Pellets] {
			w = writePoint(w, impact.Point).U8(uint8(impact.Struck))
		}
	case EventLaunch:
		w = w.U16(e.Projectile).U8(uint8(e.Seat)).U8(uint8(e.Weapon)).U32(uint32(e.Time))
		w = writeExactPoint(writeExactPoint(w, e.At), e.Velocity)
	case EventBurst:
		w = writePoint(w.U16(e.Projectile).U8(uint8(e.Weapon)), e.At)
	case EventHurt:
		w = w.U8(uint8(e.Victim)).U8(uint8(e.Seat)).U8(e.Damage).Bool(e.Head)
	case EventKill:
		w = w.U8(uint8(e.Victim)).U8(uint8(e.Seat)).U8(uint8(e.Weapon)).Bool(e.Head)
	case EventPickup:
		w = w.U8(uint8(e.Seat)).U8(uint8(e.Pickup))
	case EventHint:
		w = w.U8(uint8(e.Seat)).U8(uint8(e.Cell.X)).U8(uint8(e.Cell.Y)).U8(e.Within)
	}
	return w
}

// decode leaves Kind 0 for an event from a newer server.
func (e *Event) decode(b []byte, setup *Setup) error {
	r := wire.NewReader(b)
	*e = Event{Kind: EventKind(r.U8())}
	switch e.Kind {
	case EventShot:
		e.Seat, e.Weapon, e.Pellets = protocol.ReadSeat(&r), readWeapon(&r, setup), r.Count(maxPellets, errEvent)
		for i := range e.Pellets {
			e.Impacts[i] = Impact{readPoint(&r), Struck(r.Count(int(StruckPlayer), errEvent))}
		}
	case EventLaunch:
		e.Projectile, e.Seat, e.Weapon = r.U16(), protocol.ReadSeat(&r), readWeapon(&r, setup)
		e.Time, e.At, e.Velocity = protocol.Tick(r.U32()), readExactPoint(&r), readExactPoint(&r)
	case EventBurst:
		e.Projectile, e.Weapon, e.At = r.U16(), readWeapon(&r, setup), readPoint(&r)
	case EventHurt:
		e.Victim, e.Seat, e.Damage, e.Head = protocol.ReadSeat(&r), protocol.ReadSeat(&r), r.U8(), r.Bool()
	case EventKill:
		e.Victim, e.Seat, e.Weapon, e.Head = protocol.ReadSeat(&r), protocol.ReadSeat(&r), readWeapon(&r, setup), r.Bool()
	case EventPickup:
		e.Seat, e.Pickup = protocol.ReadSeat(&r), r.Count(len(setup.Arena.Pickups)-1, errEvent)
	case EventHint:
		e.Seat = protocol.ReadSeat(&r)
		e.Cell = arenas.Point{X: r.Count(setup.Arena.Width-1, errEvent), Y: r.Count(setup.Arena.Height-1, errEvent)}
		e.Within = r.U8()
	default:
		e.Kind = 0
		r.Rest()
	}
	return r.Done()
}

func writePoint(w wire.Writer, p Point) wire.Writer {
	return w.U16(p.X.coarse()).U16(p.Y.coarse()).U16(p.Z.coarse())
}

func readPoint(r *wire.Reader) Point { return Point{readPlace(r), fromCoarse(r.U16())} }

func writeExactPoint(w wire.Writer, p Point) wire.Writer {
	return w.U32(uint32(p.X)).U32(uint32(p.Y)).U32(uint32(p.Z))
}

func readExactPoint(r *wire.Reader) Point {
	return Point{Place{Length(r.U32()), Length(r.U32())}, Length(r.U32())}
}
