package shooter

import (
	"math"

	"sallyport/arenas"
	"sallyport/sshui/play/canvas"
)

const (
	// floorDetail is the depth beyond which all floor is plain: its cells would be less than a pixel deep, and flicker.
	floorDetail = 6
	// patchDetail is the depth beyond which all walls are plain.
	patchDetail = 9
	// jointDetail is the depth within which a wall fills the picture, and without joints would not show its angle.
	jointDetail = 0.6
	// hazeStep is how many cells of depth share a shade.
	hazeStep = 6
)

// drawWorld paints every pixel with sky, wall or floor, and notes the depth of each column.
func drawWorld(c *canvas.Canvas, l *camera, arena *arenas.Arena, t *theme) {
	for x := range l.width {
		sky := drawColumn(c, l, arena, t, x)
		glow := min(l.row(l.z+t.glowRise, 1), sky)
		c.Column(x, 0, glow, t.sky)
		c.Column(x, glow, sky, t.glow)
	}
}

// drawColumn paints upward from the player's feet, cell by cell along the ray: the floor, the first wall, and then any
// taller walls that show over it. It returns the row above which the sky is left.
func drawColumn(c *canvas.Canvas, l *camera, arena *arenas.Arena, t *theme, x int) (top int) {
	const touching = 0.01
	ray := l.ray(x)
	east, south := newCrossing(l.at.x, ray.x), newCrossing(l.at.y, ray.y)
	top, l.depths[x] = l.height, math.Inf(1)
	for cell, walled := arena.At(east.cell, south.cell), false; ; {
		side, next := 0, &east
		if south.depth < east.depth {
			side, next = 1, &south
		}
		depth := max(next.cross(), touching)
		if !walled {
			if depth > floorDetail {
				cell = arenas.Floor
			}
			edge := min(l.row(0, depth), top)
			c.Column(x, edge, top, t.floor(cell))
			top = edge
		}
		cell = arena.At(east.cell, south.cell)
		if cell.Solid() {
			if !walled {
				walled, l.depths[x] = true, depth
			}
			hit := l.at.plus(ray.times(depth))
			along := [...]float64{hit.y - float64(south.cell), hit.x - float64(east.cell)}[side]
			middle := l.depth(vec{float64(east.cell) + 0.5, float64(south.cell) + 0.5})
			top = drawFace(c, l, x, top, face{t.wall(cell), depth, along, side, min(max(int(middle/hazeStep), 0), hazes-1)})
		}
		outside := east.cell < 0 || south.cell < 0 || east.cell >= arena.Width || south.cell >= arena.Height
		if outside || walled && l.row(tallest, depth) >= top {
			return top
		}
	}
}

// A face is where a ray meets a wall.
type face struct {
	*wall
	depth, along float64
	side, haze   int
}

// drawFace paints what shows of a wall above the row bottom, and returns the new top of all that is painted.
func drawFace(c *canvas.Canvas, l *camera, x, bottom int, f face) (top int) {
	top = min(l.row(f.height, f.depth), bottom)
	c.Column(x, top, bottom, f.body[f.side][f.haze])
	for i := range f.patches {
		p := &f.patches[i]
		if math.Abs(f.along-0.5) <= p.width/2 && f.depth < patchDetail*f.height/1.5 {
			c.Column(x, l.row(p.top, f.depth), min(l.row(p.bottom, f.depth), bottom), p.paint[f.side][f.haze])
		}
	}
	if f.depth < jointDetail {
		drawJoints(c, l, x, f)
	}
	return top
}

// drawJoints draws a course of masonry at the height of the eyes.
func drawJoints(c *canvas.Canvas, l *camera, x int, f face) {
	const low, high, thickness = 0.42, 0.62, 0.006
	mortar, top, bottom := f.body[1-f.side][0], l.row(high, f.depth), l.row(low, f.depth)
	if math.Abs(f.along-0.5) < thickness {
		c.Column(x, top, bottom, mortar)
	}
	c.Pixel(x, round(l.down(high, f.depth)), mortar)
	c.Pixel(x, round(l.down(low, f.depth)), mortar)
}

// A crossing follows a ray over the grid's lines of one direction.
type crossing struct {
	cell, way    int
	depth, apart float64 // of the next line, and between lines
}

func newCrossing(from, rate float64) crossing {
	cell := math.Floor(from)
	switch {
	case rate > 0:
		return crossing{int(cell), 1, (cell + 1 - from) / rate, 1 / rate}
	case rate < 0:
		return crossing{int(cell), -1, (cell - from) / rate, -1 / rate}
	}
	return crossing{cell: int(cell), depth: math.Inf(1)}
}

// cross goes over the next line, and returns its depth.
func (c *crossing) cross() float64 {
	depth := c.depth
	c.cell, c.depth = c.cell+c.way, depth+c.apart
	return depth
}
