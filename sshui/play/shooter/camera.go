package shooter

import (
	"math"
	"slices"

	"sallyport/sshui/play/canvas"
)

const (
	// The focal length is this share of the width, for a view of 78 degrees: a wider view would leave too few pixels for a
	// figure. A low window gets a wider view all the same, or it would show no floor.
	focalOfWidth  = 0.62
	focalOfHeight = 1.15
	// nearest is the depth at which things are cut off, before they fill the picture.
	nearest = 0.3
)

// A camera turns places into pixels. Looking up or down slides the picture, as the browser's does.
type camera struct {
	at, ahead     vec
	z             float64
	width, height int     // in pixels
	focal         float64 // the pixels that a cell takes at a depth of one
	horizon       float64
	depths        []float64 // of the first wall in each column
}

func (l *camera) set(c *canvas.Canvas, at vec, z, yaw, pitch float64) {
	const steepest = 45 * degree
	l.at, l.ahead, l.z, l.width, l.height = at, unit(yaw), z, c.Width, 2*c.Height
	l.focal = min(focalOfWidth*float64(l.width), focalOfHeight*float64(l.height))
	l.horizon = float64(c.Height) + 0.5 + math.Tan(clamp(pitch, steepest))*l.focal
	l.depths = slices.Grow(l.depths[:0], l.width)[:l.width]
}

// ray returns the way through the middle of a column, for each cell of depth.
func (l *camera) ray(x int) vec {
	return l.ahead.plus(l.ahead.right().times(float64(x-l.width/2) / l.focal))
}

func (l *camera) depth(at vec) float64 { return at.minus(l.at).dot(l.ahead) }

// across and down return where a point at some depth is in the picture.
func (l *camera) across(at vec, depth float64) float64 {
	return float64(l.width/2) + 0.5 + at.minus(l.at).dot(l.ahead.right())*l.focal/depth
}

func (l *camera) down(z, depth float64) float64 { return l.horizon + (l.z-z)*l.focal/depth }

// row returns the first row of pixels below a height, kept within the picture.
func (l *camera) row(z, depth float64) int {
	// The min and max of floats allow for NaN, and took a tenth of a frame's time here.
	switch y := l.down(z, depth) + 0.5; {
	case y >= float64(l.height):
		return l.height
	case y > 0:
		return int(y)
	}
	return 0
}

// shows reports whether something at a depth in column x is before the walls.
func (l *camera) shows(x int, depth float64) bool {
	return x >= 0 && x < l.width && depth < l.depths[x]
}
