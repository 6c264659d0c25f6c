// Package canvas is a terminal's window as a picture: cells that hold either two pixels or a character.
package canvas

import "slices"

// Depth is how many colours a terminal shows.
type Depth uint8

// The depths.
const (
	Mono Depth = iota
	Colors16
	Colors256
	TrueColor
)

// A Color says how something looks at each depth. Rounding to the nearest ruins hues, so whoever draws chooses.
type Color struct {
	R, G, B uint8
	Xterm   uint8 // one of 256
	ANSI    uint8 // one of 16
	Ink     uint8 // with no colours: from 0, blank, to MaxInk, solid
}

// MaxInk is the Ink of a solid block.
const MaxInk = 4

// A Cell shows Rune in Top on Bottom or, if Rune is 0, two pixels.
type Cell struct {
	Rune        rune
	Top, Bottom Color
}

// A Canvas is Width by Height cells, or Width by 2 × Height square pixels. Drawing outside it does nothing.
type Canvas struct {
	Width, Height int
	Depth         Depth
	Cells         []Cell // row by row

	clusters map[rune]string
}

// Pixel sets a pixel, and removes any character from its cell.
func (c *Canvas) Pixel(x, y int, color Color) {
	if x < 0 || y < 0 || x >= c.Width || y >= 2*c.Height {
		return
	}
	cell := &c.Cells[y/2*c.Width+x]
	cell.Rune = 0
	if y%2 == 0 {
		cell.Top = color
	} else {
		cell.Bottom = color
	}
}

// Resize sets the size in cells. What the cells hold is then undefined.
func (c *Canvas) Resize(width, height int) {
	c.Width, c.Height = max(width, 0), max(height, 0)
	c.Cells = slices.Grow(c.Cells[:0], c.Width*c.Height)[:c.Width*c.Height]
}

// Fill paints everything.
func (c *Canvas) Fill(color Color) {
	whole := Cell{0, color, color}
	for i := range c.Cells {
		c.Cells[i] = whole
	}
}

// Rect paints width by height pixels from (x, y) on.
func (c *Canvas) Rect(x, y, width, height int, color Color) {
	for column := max(x, 0); column < min(x+width, c.Width); column++ {
		c.Column(column, y, y+height, color)
	}
}

// Column paints the pixels from top to just before bottom. It is several times faster than a Pixel for each.
func (c *Canvas) Column(x, top, bottom int, color Color) {
	top, bottom = max(top, 0), min(bottom, 2*c.Height)
	if x < 0 || x >= c.Width || top >= bottom {
		return
	}
	if top%2 == 1 {
		c.Pixel(x, top, color)
	}
	if bottom%2 == 1 {
		c.Pixel(x, bottom-1, color)
	}
	whole, cells, width := Cell{0, color, color}, c.Cells[:bottom/2*c.Width], c.Width
	for i := (top+1)/2*width + x; i < len(cells); i += width {
		cells[i] = whole
	}
}
