package pong

import (
	"math"
	"math/cmplx"

	"sallyport/match/pong"
)

// classic is the number of players whose court is long, and lies on its side with the player's goal on the left.
const classic = 2

const (
	// In the court's units, as in a browser.
	thickness, glowDepth, serveRing = 380, 1100, 850
	// On the left and the right, labels get labelColumns, or one column in labelShare if that is more.
	labelColumns, labelShare = 6, 10
	// captionRow is the first row that the session leaves free.
	captionRow = 1
	// From roomyRows on, a label has two rows, a paddle two pixels, and the countdown is drawn large.
	roomyRows = 22
)

// A shape is all that a layout depends on.
type shape struct {
	width, height int // in cells
	players, own  int
}

func (s shape) roomy() bool { return s.height >= roomyRows }

// A layout fits a court to a canvas. Places on the canvas are complex, in pixels, so that one product turns and scales.
type layout struct {
	shape
	court      pong.Court
	ballRadius int64
	turn       complex128 // its length is pixels to a unit
	middle     complex128
	rim        float64 // the thickness of a wall or a paddle, in whole pixels
	spots      []spot  // by pixel, row by row
}

// A spot is what lies under a pixel.
type spot struct {
	zone  zone
	side  uint8 // the nearest side
	along int16 // the place on the side, in paddle units
}

type zone uint8

const (
	outside  zone = iota
	backRim       // the rest of a wall's or a paddle's thickness
	frontRim      // its first pixel, where a goal line is
	goalArea      // the floor before a side
	marking
	floor
	zones
)

func point(v pong.Vec) complex128 { return complex(float64(v.X), float64(v.Y)) }

func unit(z complex128) complex128 { return z / complex(cmplx.Abs(z), 0) }

func newLayout(s shape, court pong.Court, ballRadius int64) layout {
	l := layout{shape: s, court: court, ballRadius: ballRadius}
	ownWay := 1i
	if s.players == classic {
		ownWay = -1
	}
	l.turn = ownWay * cmplx.Rect(1, -cmplx.Phase(point(court[s.own].Outward)))
	l.fit()
	l.spots = make([]spot, 0, s.width*2*s.height)
	for y := range 2 * s.height {
		for x := range s.width {
			l.spots = append(l.spots, l.spotAt(complex(float64(x)+0.5, float64(y)+0.5)))
		}
	}
	return l
}

// fit makes the court as large as the rows that the session, the caption and the labels leave.
func (l *layout) fit() {
	var left, right, top, bottom float64
	above, below := captionRow+1, 1 // rows
	for i, side := range l.court {
		grown := complex(1+float64(l.ballRadius)/float64(side.Distance), 0)
		for _, end := range [...]int64{-pong.SideEnd, pong.SideEnd} {
			corner := point(side.Place(end)) * grown * l.turn
			left, right = min(left, real(corner)), max(right, real(corner))
			top, bottom = min(top, imag(corner)), max(bottom, imag(corner))
		}
		if across, down := l.facing(i); i < l.players && across == 0 {
			above, below = above+max(-down, 0), below+max(down, 0)
		}
	}
	width, height := float64(l.width-2*max(labelColumns, l.width/labelShare)), float64(2*(l.height-above-below))
	scaleWith := func(rim float64) float64 {
		const least = 1e-4 // of a court of two pixels
		return max(min((width-2*rim)/(right-left), (height-2*rim)/(bottom-top)), least)
	}
	l.rim = 1
	if l.roomy() { // a paddle that is thicker than its goal line is told from it by shape
		l.rim = max(math.Round(thickness*scaleWith(1)), 2)
	}
	scale := scaleWith(l.rim)
	l.turn *= complex(scale, 0)
	l.middle = complex(math.Floor(float64(l.width)/2), float64(2*above)+height/2-(top+bottom)/2*scale)
}

func (l *layout) scale() float64 { return cmplx.Abs(l.turn) }

func (l *layout) toCanvas(at pong.Vec) complex128 { return l.middle + point(at)*l.turn }

func (l *layout) toCourt(at complex128) pong.Vec {
	at = (at - l.middle) / l.turn
	return pong.Vec{X: int64(real(at)), Y: int64(imag(at))}
}

// outward returns the way out through a side, one pixel long.
func (l *layout) outward(side int) complex128 { return unit(point(l.court[side].Outward) * l.turn) }

// facing returns outward roughly: -1, 0 or 1 each way.
func (l *layout) facing(side int) (across, down int) {
	const slant = 0.35 // any side that is not level or upright slants more
	out := l.outward(side)
	return int(clamp(int64(real(out)/slant), 1)), int(clamp(int64(imag(out)/slant), 1))
}

// along returns the place on the player's side that is level with a cell.
func (l *layout) along(x, y int) int64 {
	return l.court[l.own].Along(l.toCourt(complex(float64(x)+0.5, float64(2*y+1))))
}

func (l *layout) spotAt(pixel complex128) spot {
	at, nearest := l.toCourt(pixel), 0
	for i := range l.court {
		if l.court[i].Beyond(at) > l.court[nearest].Beyond(at) {
			nearest = i
		}
	}
	side, scale := &l.court[nearest], l.scale()
	s := spot{floor, uint8(nearest), int16(clamp(side.Along(at), math.MaxInt16))}
	switch beyond := float64(side.Beyond(at)-l.ballRadius) * scale; {
	case beyond >= l.rim:
		s.zone = outside
	case beyond >= 1:
		s.zone = backRim
	case beyond >= 0:
		s.zone = frontRim
	case beyond >= -glowDepth*scale:
		s.zone = goalArea
	case l.marked(pixel - l.middle):
		s.zone = marking
	}
	return s
}

// marked reports whether a pixel, from the middle, is on the classic court's net or another court's serving ring.
func (l *layout) marked(pixel complex128) bool {
	if l.players == classic {
		return real(pixel) > 0 && real(pixel) < 1 && int(math.Abs(imag(pixel))/l.rim+1)%4 < 2
	}
	const smallest = 2 // pixels; a smaller ring has no hole
	radius := serveRing * l.scale()
	return radius >= smallest && math.Abs(cmplx.Abs(pixel)-radius) < 0.5
}
