package grid

import (
	"strconv"
	"strings"
)

// A Color is a colour as a terminal is told it.
type Color uint32

// The top byte of a Color is its kind, and the rest its number.
const (
	// defaultColor is the terminal's own.
	defaultColor Color = iota << 24
	basic
	indexed
	rgb
	// Any is the foreground of a cell that shows only its background, and a colour in force that is not known.
	Any

	kindBits Color = 0xff << 24
)

// Basic returns one of 16 colours.
func Basic(n uint8) Color { return basic | Color(n%16) }

// Indexed returns one of 256 colours.
func Indexed(n uint8) Color { return indexed | Color(n) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return rgb | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Attrs has bit n set for each SGR parameter n from 1 to 9 that is in force: bold, faint, underline and so on.
type Attrs uint32

// Inverse swaps a cell's colours.
const Inverse Attrs = 1 << 7

const lastAttr = 9

// A Style is how a cell looks. The zero Style is the terminal's own.
type Style struct {
	Fg, Bg Color
	Attrs  Attrs
}

// The SGR parameters of colours are a layer plus a number: 0 to 7, extended, own, or bright plus 0 to 7.
const (
	foreground, background = 30, 40
	extended, own, bright  = 8, 9, 60
)

// covers reports whether a cell of style want can be written while s is in force.
func (s Style) covers(want Style) bool {
	return s.Bg == want.Bg && s.Attrs == want.Attrs && (s.Fg == want.Fg || want.Fg == Any)
}

// Change appends the sequence that takes a terminal from s to want, if the two differ, and updates s.
//
// With attributes the whole style is sent: a writer that strips colours leaves a reset in place of a bare colour.
func (s *Style) Change(dst []byte, want Style) []byte {
	if s.covers(want) {
		return dst
	}
	dst = append(dst, "\x1b["...)
	if s.Attrs|want.Attrs != 0 ||
		want.Fg == defaultColor && s.Fg != defaultColor || want.Bg == defaultColor && s.Bg != defaultColor {
		*s = Style{Attrs: want.Attrs}
		if want == (Style{}) {
			return append(dst, 'm')
		}
		dst = append(dst, "0;"...)
		for n := byte(1); n <= lastAttr; n++ {
			if want.Attrs&(1<<n) != 0 {
				dst = append(dst, '0'+n, ';')
			}
		}
	}
	if want.Fg != s.Fg && want.Fg != Any {
		dst, s.Fg = append(appendColor(dst, foreground, want.Fg), ';'), want.Fg
	}
	if want.Bg != s.Bg {
		dst, s.Bg = append(appendColor(dst, background, want.Bg), ';'), want.Bg
	}
	dst[len(dst)-1] = 'm'
	return dst
}

func appendColor(dst []byte, layer int, color Color) []byte {
	switch n := int(color &^ kindBits); color & kindBits {
	case rgb:
		dst = appendNumber(append(appendNumber(dst, layer+extended), ";2;"...), n>>16)
		dst = appendNumber(append(dst, ';'), n>>8&0xff)
		return appendNumber(append(dst, ';'), n&0xff)
	case indexed:
		return appendNumber(append(appendNumber(dst, layer+extended), ";5;"...), n)
	default:
		return appendNumber(dst, layer+n/8*bright+n%8)
	}
}

// appendNumber is faster than strconv for the few digits that colours and columns have.
func appendNumber(dst []byte, n int) []byte {
	if n >= 10 {
		dst = appendNumber(dst, n/10)
	}
	return append(dst, '0'+byte(n%10))
}

// attrsOff is what the parameters from 22 to 29 turn off.
var attrsOff = [...]Attrs{22: 1<<1 | 1<<2, 23: 1 << 3, 24: 1 << 4, 25: 1<<5 | 1<<6, 27: Inverse, 28: 1 << 8, 29: 1 << 9}

// Apply changes s as the parameters of an SGR sequence do, such as "1;38;5;166". It skips unknown parameters.
func (s *Style) Apply(parameters string) {
	more := true
	next := func() int {
		var digits string
		digits, parameters, more = strings.Cut(parameters, ";")
		if digits == "" {
			return 0
		}
		n, err := strconv.ParseUint(digits, 10, 8)
		if err != nil {
			return -1
		}
		return int(n)
	}
	for more {
		switch n := next(); {
		case n < 0:
		case n == 0:
			*s = Style{}
		case n <= lastAttr:
			s.Attrs |= 1 << n
		case n < foreground:
			s.Attrs &^= attrsOff[n]
		case n <= foreground+own:
			s.Fg = readColor(n-foreground, next)
		case n <= background+own:
			s.Bg = readColor(n-background, next)
		case n >= foreground+bright && n < foreground+bright+8:
			s.Fg = Basic(uint8(n - foreground - bright + 8))
		case n >= background+bright && n < background+bright+8:
			s.Bg = Basic(uint8(n - background - bright + 8))
		}
	}
}

func readColor(n int, next func() int) Color {
	switch {
	case n == own:
		return defaultColor
	case n != extended:
		return Basic(uint8(n))
	case next() == 2:
		return RGB(uint8(next()), uint8(next()), uint8(next()))
	default:
		return Indexed(uint8(next()))
	}
}
