package shooter

import (
	"sallyport/arenas"
	"sallyport/sshui/play/canvas"
)

// A theme is the look of an arena: the browser's, in flat colours. With 16 colours it keeps to grey walls, and
// without colours to the light inks, so that bright colours and solid inks are left for what moves.
type theme struct {
	sky, glow canvas.Color
	glowRise  float64                                 // how far up the sky the glow goes, for each cell of depth
	floors    [arenas.Lamp + 1]canvas.Color           // by cell
	walls     [arenas.Landmark - arenas.Wall + 1]wall // by cell
}

type wall struct {
	height  float64
	body    paint
	patches []patch
}

// A patch is a rectangle in the middle of a wall's face. A patch that is a cell wide is a band along the wall.
type patch struct {
	width, bottom, top float64
	paint              paint
}

const (
	tallest = 3.5
	band    = 1.1 // the width of a patch that is sure to reach both edges
	hazes   = 3
)

// A paint is a colour on the lit and the shaded side of a wall, at each step of depth.
type paint [2][hazes]canvas.Color

// A pair is a colour's number in the light and in the shade.
type pair [2]uint8

// A hazeColor is what distant walls fade to. Only true colour has steps fine enough for the fade.
type hazeColor uint32

func (a hazeColor) paint(rgb uint32, xterm, ansi, ink pair) (p paint) {
	const shade, haze = 0.28, 0.16
	for side := range p {
		for step := range p[side] {
			mixed := mix(mix(rgb, 0x181428, shade*float64(side)), uint32(a), haze*float64(step))
			p[side][step] = color(mixed, xterm[side], ansi[side], ink[side])
		}
	}
	return p
}

func mix(from, to uint32, share float64) (mixed uint32) {
	for shift := 0; shift < 24; shift += 8 {
		mixed |= uint32(float64(from>>shift&0xff)*(1-share)+float64(to>>shift&0xff)*share) << shift
	}
	return mixed
}

// The inks of walls, and of what is painted on them.
var (
	wallInk  = pair{2, 1}
	patchInk = pair{1, 2}
)

var themes = map[string]*theme{"desert": desert(), "garden": garden(), "industrial": industrial()}

// themeNamed falls back on industrial for a theme that it does not know, as from a newer server.
func themeNamed(name string) *theme {
	if t, known := themes[name]; known {
		return t
	}
	return themes["industrial"]
}

func (t *theme) floor(cell arenas.Cell) canvas.Color {
	if cell > arenas.Lamp {
		cell = arenas.Floor
	}
	return t.floors[cell]
}

func (t *theme) wall(cell arenas.Cell) *wall {
	if cell > arenas.Landmark {
		cell = arenas.Wall
	}
	return &t.walls[cell-arenas.Wall]
}

// desert is a bazaar at sunset.
func desert() *theme {
	const a hazeColor = 0xe89c78
	var (
		clay   = a.paint(0xd8b080, pair{180, 137}, pair{7, 8}, wallInk)
		rose   = a.paint(0xcc8c68, pair{173, 131}, pair{7, 8}, wallInk)
		cream  = a.paint(0xeedcbc, pair{223, 180}, pair{7, 8}, wallInk)
		wood   = a.paint(0xa06c38, pair{130, 94}, pair{7, 8}, wallInk)
		plank  = a.paint(0x6c4428, pair{94, 58}, pair{8, 7}, patchInk)
		teal   = a.paint(0x348c8c, pair{30, 23}, pair{6, 6}, patchInk)
		madder = a.paint(0x9c4838, pair{131, 95}, pair{1, 1}, patchInk)
	)
	return &theme{
		sky: color(0x5c4c8c, 60, 0, 0), glow: color(0xe08878, 174, 1, 0), glowRise: 0.3,
		floors: [...]canvas.Color{
			color(0x806048, 95, 0, 0), color(0x70584c, 240, 0, 0), color(0x486068, 59, 0, 0), color(0xa88050, 137, 0, 0),
		},
		walls: [...]wall{
			{1.5, clay, nil},
			{2, rose, []patch{{band, 0.85, 1.15, teal}}},
			{1, wood, []patch{{0.66, 0.17, 0.83, plank}}},
			{1.75, cream, []patch{{band, 1.1, 1.4, madder}}},
			{tallest, cream, []patch{{0.6, 0, 1.1, teal}, {band, 2.8, tallest, teal}}},
		},
	}
}

// garden is a walled courtyard on a bright day.
func garden() *theme {
	const a hazeColor = 0xb4cce0
	var (
		stone  = a.paint(0xb8b098, pair{144, 101}, pair{7, 8}, wallInk)
		brick  = a.paint(0xb87858, pair{173, 131}, pair{7, 8}, wallInk)
		hedge  = a.paint(0x3c7c3c, pair{28, 22}, pair{2, 2}, wallInk)
		marble = a.paint(0xdcd4c0, pair{187, 144}, pair{7, 8}, wallInk)
		slate  = a.paint(0x546880, pair{60, 239}, pair{4, 4}, patchInk)
	)
	return &theme{
		sky: color(0x6ca4dc, 110, 4, 0), glow: color(0xa8cce8, 152, 4, 0), glowRise: 0.22,
		floors: [...]canvas.Color{
			color(0x50703c, 65, 0, 0), color(0x6c685c, 241, 0, 0), color(0x80604c, 95, 0, 0), color(0x988860, 101, 0, 0),
		},
		walls: [...]wall{
			{1.5, stone, nil},
			{2, brick, []patch{{band, 1.75, 2, slate}}},
			{1, hedge, nil},
			{1.75, marble, []patch{{band, 0, 0.2, stone}}},
			{tallest, marble, []patch{{0.6, 2.4, 3, slate}, {0.5, 0.25, 1, slate}}},
		},
	}
}

// industrial is a warehouse yard at night.
func industrial() *theme {
	const a hazeColor = 0x2c3c60
	var (
		concrete = a.paint(0x8490a4, pair{103, 60}, pair{7, 8}, wallInk)
		rust     = a.paint(0xa05840, pair{131, 95}, pair{7, 8}, wallInk)
		crate    = a.paint(0xa88858, pair{137, 94}, pair{7, 8}, wallInk)
		sheet    = a.paint(0xb4bcc8, pair{250, 245}, pair{7, 8}, wallInk)
		petrol   = a.paint(0x386478, pair{24, 23}, pair{6, 6}, patchInk)
		plank    = a.paint(0x786040, pair{94, 58}, pair{8, 7}, patchInk)
		hazard   = a.paint(0xb89830, pair{136, 100}, pair{3, 3}, patchInk)
	)
	return &theme{
		sky: color(0x101838, 233, 0, 0), glow: color(0x243460, 17, 4, 0), glowRise: 0.3,
		floors: [...]canvas.Color{
			color(0x383c48, 237, 0, 0), color(0x444c5c, 239, 0, 0), color(0x585030, 58, 0, 0), color(0x887450, 101, 0, 0),
		},
		walls: [...]wall{
			{1.75, concrete, nil},
			{2, rust, []patch{{band, 1, 2, petrol}}},
			{1, crate, []patch{{0.66, 0.17, 0.83, plank}}},
			{2, sheet, []patch{{band, 0, 0.3, hazard}}},
			{tallest, sheet, []patch{{band, 1.5, 2, rust}, {band, 2.5, 3, rust}}},
		},
	}
}
