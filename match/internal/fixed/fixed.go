// Package fixed is the arithmetic that games need beyond + and ×. It is in integers, because two libraries' sines need
// not agree, and integers give the same results on every machine and in every language.
package fixed

import "math/bits"

// One is the sine of a quarter turn, and the length of a unit vector.
const One = 1 << 14

const quarterTurn, halfTurn = 1 << 14, 1 << 15

// Sin takes an angle in 1/65536 turn. It is an odd polynomial, right to 4 in 16384.
func Sin(angle uint16) int32 {
	z := int32(angle % halfTurn)
	if z > quarterTurn {
		z = halfTurn - z
	}
	q := z * z >> 14
	s := z * (25736 - q*(10582-q*(1301-q*71>>14)>>14)>>14) >> 14
	if angle >= halfTurn {
		return -s
	}
	return s
}

// Cos takes an angle in 1/65536 turn.
func Cos(angle uint16) int32 { return Sin(angle + quarterTurn) }

// Sqrt returns the square root of n, which must not be negative, rounded down.
func Sqrt(n int64) int64 {
	root := int64(1) << ((bits.Len64(uint64(n)) + 1) / 2)
	for root*root > n {
		root = (root + n/root) / 2
	}
	return root
}
