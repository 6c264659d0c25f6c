package draw

import (
	"slices"
	"strings"

	"github.com/skip2/go-qrcode"
)

// Pixels draws a picture with two pixels to a cell, one above the other, which makes them square.
func Pixels(width, height int, lit func(x, y int) bool) []string {
	halves := []rune(" ▀▄█")
	var lines []string
	for y := 0; y < height; y += 2 {
		var line strings.Builder
		for x := range width {
			half := 0
			if lit(x, y) {
				half++
			}
			if y+1 < height && lit(x, y+1) {
				half += 2
			}
			line.WriteRune(halves[half])
		}
		lines = append(lines, line.String())
	}
	return lines
}

// QR returns text as a QR code that fits a size, or nil if none does. It brings its own black and white. A terminal
// without colour shows the light modules in the colour of text, so on a light background the code must be inverted.
func QR(text string, width, height int, inverted bool) []string {
	code, err := qrcode.New(text, qrcode.Low) // a screen has no stains to correct for
	if err != nil {
		return nil
	}
	code.DisableBorder = true
	dark := code.Bitmap()
	// The standard asks for a margin of four modules. Phones manage with a single module.
	margin := min((min(width, 2*height)-len(dark))/2, 4)
	if margin < 1 {
		return nil
	}
	side := len(dark) + 2*margin
	lines := Pixels(side, side+side%2, func(x, y int) bool {
		x, y = x-margin, y-margin
		return (min(x, y) >= 0 && max(x, y) < len(dark) && dark[y][x]) == inverted
	})
	if !inverted {
		for i, line := range lines {
			lines[i] = paper(line)
		}
	}
	return lines
}

// letters are five pixels square, with five bits for each row. They are enough for room codes and for "OPEN".
var letters = map[rune][5]uint8{
	'A': {0b01110, 0b10001, 0b11111, 0b10001, 0b10001}, 'C': {0b01111, 0b10000, 0b10000, 0b10000, 0b01111},
	'D': {0b11110, 0b10001, 0b10001, 0b10001, 0b11110}, 'E': {0b11111, 0b10000, 0b11110, 0b10000, 0b11111},
	'F': {0b11111, 0b10000, 0b11110, 0b10000, 0b10000}, 'H': {0b10001, 0b10001, 0b11111, 0b10001, 0b10001},
	'J': {0b00001, 0b00001, 0b00001, 0b10001, 0b01110}, 'K': {0b10001, 0b10010, 0b11100, 0b10010, 0b10001},
	'M': {0b10001, 0b11011, 0b10101, 0b10001, 0b10001}, 'N': {0b10001, 0b11001, 0b10101, 0b10011, 0b10001},
	'O': {0b01110, 0b10001, 0b10001, 0b10001, 0b01110}, 'P': {0b11110, 0b10001, 0b11110, 0b10000, 0b10000},
	'Q': {0b01110, 0b10001, 0b10101, 0b10010, 0b01101}, 'R': {0b11110, 0b10001, 0b11110, 0b10010, 0b10001},
	'T': {0b11111, 0b00100, 0b00100, 0b00100, 0b00100}, 'V': {0b10001, 0b10001, 0b10001, 0b01010, 0b00100},
	'W': {0b10001, 0b10001, 0b10101, 0b11011, 0b10001}, 'X': {0b10001, 0b01010, 0b00100, 0b01010, 0b10001},
	'Y': {0b10001, 0b01010, 0b00100, 0b00100, 0b00100}, '2': {0b11110, 0b00001, 0b01110, 0b10000, 0b11111},
	'3': {0b11110, 0b00001, 0b01110, 0b00001, 0b11110}, '4': {0b10010, 0b10010, 0b11111, 0b00010, 0b00010},
	'5': {0b11111, 0b10000, 0b11110, 0b00001, 0b11110}, '6': {0b01110, 0b10000, 0b11110, 0b10001, 0b01110},
	'7': {0b11111, 0b00001, 0b00010, 0b00100, 0b00100}, '8': {0b01110, 0b10001, 0b01110, 0b10001, 0b01110},
	'9': {0b01110, 0b10001, 0b01111, 0b00001, 0b01110},
}

// Large returns a room's code in letters three lines tall.
func Large(code string) []string {
	const side, pitch = 5, 6
	return Pixels(len(code)*pitch-1, side+1, func(x, y int) bool {
		return y > 0 && x%pitch < side && letters[rune(code[x/pitch])][y-1]>>(side-1-x%pitch)&1 == 1
	})
}

// Spark draws a bar for each value, the tallest for ceiling or the largest value. Zero is a gap.
func Spark(values []uint16, ceiling int) string {
	bars := []rune(" ▁▂▃▄▅▆▇") // a full block would touch the line above
	ceiling = max(ceiling, int(slices.Max(values)))
	var line strings.Builder
	for _, v := range values {
		line.WriteRune(bars[(int(v)*(len(bars)-1)+ceiling-1)/ceiling])
	}
	return line.String()
}
