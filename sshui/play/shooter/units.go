package shooter

import (
	"math"

	"sallyport/match/shooter"
	"sallyport/protocol"
)

const (
	degree = math.Pi / 180
	// perTick turns a rate for each second into a rate for each tick.
	perTick = 1.0 / protocol.TickRate
)

// A vec is a place on the floor, or the way from one place to another.
type vec struct{ x, y float64 }

func (v vec) plus(w vec) vec      { return vec{v.x + w.x, v.y + w.y} }
func (v vec) minus(w vec) vec     { return vec{v.x - w.x, v.y - w.y} }
func (v vec) times(k float64) vec { return vec{v.x * k, v.y * k} }
func (v vec) dot(w vec) float64   { return v.x*w.x + v.y*w.y }
func (v vec) right() vec          { return vec{-v.y, v.x} }
func (v vec) bearing() float64    { return math.Atan2(v.y, v.x) }

func unit(bearing float64) vec { return vec{math.Cos(bearing), math.Sin(bearing)} }

func cells(l shooter.Length) float64 { return float64(l) / float64(shooter.Cell) }
func toVec(p shooter.Place) vec      { return vec{cells(p.X), cells(p.Y)} }

func radians(a shooter.Angle) float64 { return float64(int16(a)) * math.Pi / (1 << 15) }
func angle(r float64) shooter.Angle   { return shooter.Angle(round(r / math.Pi * (1 << 15))) }

// shortestTurn returns the same turn by the shorter way round.
func shortestTurn(turn float64) float64 { return math.Remainder(turn, 2*math.Pi) }

func clamp(v, limit float64) float64 { return min(max(v, -limit), limit) }
func round(v float64) int            { return int(math.Floor(v + 0.5)) }
