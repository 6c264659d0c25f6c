package shooter

import (
	"math"
	"time"

	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
)

// Turning by keys.
const (
	tapTurn    = 10 * degree  // less than the pull's cone is wide, so that taps cannot step over a figure
	fineTurn   = 1.5 * degree // about a pixel or two
	coarseTurn = 45 * degree  // a little over half the view, so that nothing passes unseen
	tapPitch   = 2 * degree   // from the chest to the head at five cells

	// repeatGap is more than a keyboard leaves between repeats, and less than a finger does between taps.
	repeatGap = 110 * time.Millisecond
	// heldTurnSpeed is for each second, whatever the keyboard's rate of repeats.
	heldTurnSpeed = 150 * degree
	// rampTicks is how long a key that is known to be held takes to reach heldTurnSpeed, so that a short press is fine.
	rampTicks = protocol.TickRate / 4
	// ease is the share of a tap's turn that is made in each tick: nine tenths are done in a tenth of a second.
	ease = 0.33
)

// The pull is aim assist, for keys that turn in steps. It acts only on a figure in plain sight and already near the
// crosshair, only sideways, only while the player turns or fires by key, and too slowly to follow a running figure.
const (
	pullCone  = 8 * degree            // beyond either edge of the figure
	pullSpeed = 3.5 * perTick         // in cells at the figure, who runs at 4.5
	maxPull   = 60 * degree * perTick // or a figure at close range would jerk the view round
	pullTicks = protocol.TickRate / 2 // for which it lasts after a turn
	// drag slows a sweep across a figure, as whoever holds the key is a third of a second from letting go.
	drag = 0.3
)

// Turning by mouse. A terminal cannot hold the pointer, so the view goes on turning while it is at a side.
const (
	windowTurn = 200 * degree // for the pointer's way across the window
	edgeWidth  = 2
	edgeTicks  = protocol.TickRate // after which a pointer that lies still there has probably left the window
)

// aim is where the player looks.
type aim struct {
	yaw, pitch  float64
	pendingTurn float64 // what taps have asked for, and is not yet turned
	sweeping    bool    // the turn comes from a held key

	held      axis
	heldTicks int
	lastKey   play.Key
	way       float64 // of the last turn by key: -1 or 1
	pulling   int     // ticks left

	pointer pointer
}

type pointer struct {
	taken     bool
	x, y      int
	edge      float64 // the side that it is at: -1, 1 or 0
	edgeTicks int
}

// An aimTarget is the visible figure nearest to the crosshair, if any is within the pull's cone.
type aimTarget struct {
	found    bool
	off      float64 // the turn that would face it
	distance float64
}

func nearestTarget(
	setup *shooter.Setup, figures *[protocol.MaxSeats]shooter.Figure, own protocol.Seat, from shooter.Place, yaw float64,
) (nearest aimTarget) {
	for seat := range protocol.Seat(protocol.MaxSeats) {
		f := &figures[seat]
		if seat == own || !f.Alive() {
			continue
		}
		way := toVec(f.Place).minus(toVec(from))
		off, distance := shortestTurn(way.bearing()-yaw), max(math.Hypot(way.x, way.y), 1)
		body := math.Atan2(cells(setup.Tuning.Radius), distance)
		nearer := !nearest.found || math.Abs(off) < math.Abs(nearest.off)
		if math.Abs(off) <= body+pullCone && nearer && setup.Sees(from, f.Place) {
			nearest = aimTarget{true, off, distance}
		}
	}
	return nearest
}

func (a *aim) key(key play.Key, releases bool) {
	switch key.Name {
	case "left", "j":
		a.turnKey(-1, key, releases)
	case "right", "l":
		a.turnKey(1, key, releases)
	}
	if key.Motion == play.Up {
		return
	}
	switch key.Name {
	case "q", "u":
		a.tap(-1, key, coarseTurn, 2*heldTurnSpeed)
	case "e", "o":
		a.tap(1, key, coarseTurn, 2*heldTurnSpeed)
	case "r":
		a.tap(1, key, math.Pi, 0)
	case "i":
		a.pitch += tapPitch
	case "k":
		a.pitch -= tapPitch
	case "c":
		a.pitch = 0
	}
}

func (a *aim) turnKey(way int8, key play.Key, releases bool) {
	switch {
	case key.Motion == play.Up:
		a.held.key(way, play.Up, true)
	case key.Shift:
		a.held = axis{}
		a.tap(float64(way), key, fineTurn, heldTurnSpeed/5)
		a.pulling = 0 // a player who turns finely wants no help
	case !releases:
		a.tap(float64(way), key, tapTurn, heldTurnSpeed)
	default:
		a.held.key(way, key.Motion, true)
		if key.Motion == play.Down {
			a.tap(float64(way), key, fineTurn, heldTurnSpeed) // or a press shorter than a tick would do nothing
		}
	}
}

// tap turns by step or, if the key is repeating, by as much as keeps up a speed.
func (a *aim) tap(way float64, key play.Key, step, speed float64) {
	gap := key.At - a.lastKey.At
	a.sweeping = key.Name == a.lastKey.Name && gap < repeatGap
	if a.sweeping {
		step = speed * gap.Seconds()
	}
	a.pendingTurn = clamp(a.pendingTurn+way*step, math.Pi)
	a.lastKey, a.way, a.pulling = key, way, pullTicks
}

// point follows the pointer to a cell.
func (a *aim) point(x, y, width int) {
	p := &a.pointer
	if !p.taken || width == 0 {
		return
	}
	// A pointer that leaps has come back into the window somewhere else.
	if dx, dy := float64(x-p.x)/float64(width), float64(y-p.y)/float64(width); math.Hypot(dx, 2*dy) < 1.0/3 {
		a.yaw += dx * windowTurn
		a.pitch -= dy * windowTurn / 2 // a cell is twice as tall as wide, and targets do not move up and down
	}
	p.x, p.y, p.edge, p.edgeTicks, a.way, a.pulling = x, y, 0, edgeTicks, 0, 0
	if x < edgeWidth {
		p.edge = -1
	} else if x >= width-edgeWidth {
		p.edge = 1
	}
}

// step moves the view for a tick. firing says that a key, not the mouse, is the trigger.
func (a *aim) step(target aimTarget, firing bool) {
	turn := a.pendingTurn * ease
	a.pendingTurn -= turn
	if way := float64(a.held.value()); way != 0 {
		a.heldTicks, a.way, a.pulling, a.sweeping = min(a.heldTicks+1, rampTicks), way, pullTicks, true
		turn += way * heldTurnSpeed * perTick * float64(a.heldTicks) / rampTicks
	} else {
		a.heldTicks = 0
	}
	if target.found && a.sweeping {
		turn *= drag
	}
	byMouse := a.pointer.taken && a.way == 0
	// The pull never works against a turn, unless the player is firing.
	if target.found && !byMouse && (firing || a.pulling > 0 && target.off*a.way > 0) {
		turn += clamp(target.off, min(pullSpeed/target.distance, maxPull))
	}
	if p := &a.pointer; p.edgeTicks > 0 {
		p.edgeTicks--
		turn += p.edge * heldTurnSpeed * perTick
	}
	a.yaw, a.pulling = shortestTurn(a.yaw+turn), max(a.pulling-1, 0)
}
