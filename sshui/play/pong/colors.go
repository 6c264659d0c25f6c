package pong

import "sallyport/sshui/play/canvas"

func color(rgb uint32, xterm, ansi, ink uint8) canvas.Color {
	return canvas.Color{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), Xterm: xterm, ANSI: ansi, Ink: ink}
}

var (
	backdrop   = color(0x0b0d1c, 232, 0, 0)
	wall       = color(0x4a5182, 60, 7, 2)
	white      = color(0xffffff, 231, 15, canvas.MaxInk)
	trailColor = color(0x7d82a6, 103, 8, 1)
)

// dimSeats are canvas.Seats for a goal line, which must not be taken for the paddle on it.
var dimSeats = [len(canvas.Seats)]canvas.Color{
	color(0x6e1f28, 52, 8, 1), color(0x1e4678, 24, 8, 1), color(0x6b611e, 58, 8, 1), color(0x4f2d78, 54, 8, 1),
	color(0x14646c, 23, 8, 1), color(0x6e3160, 89, 8, 1), color(0x2c6e29, 22, 8, 1), color(0x666a78, 241, 8, 1),
}

// A theme is a map's colours, as in a browser. With 256 colours the floor is grey, since no other colour is dark
// enough.
type theme struct{ floor, marking, accent canvas.Color }

var (
	themes = map[string]theme{
		"garden":     {color(0x122a34, 234, 0, 0), color(0x24484c, 237, 8, 1), color(0x9fe3b4, 151, 2, 3)},
		"desert":     {color(0x2c202c, 234, 0, 0), color(0x4e3a3c, 237, 8, 1), color(0xffc98a, 222, 3, 3)},
		"industrial": {color(0x162548, 234, 0, 0), color(0x2a4068, 237, 8, 1), color(0x9ccdf5, 153, 6, 3)},
	}
	plainTheme = theme{color(0x1c2240, 234, 0, 0), color(0x363b63, 237, 8, 1), color(0xa9adc9, 146, 7, 3)}
)

func themeOf(name string) theme {
	if t, ok := themes[name]; ok {
		return t
	}
	return plainTheme
}
