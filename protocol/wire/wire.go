// Package wire reads and writes the little-endian fields that messages and game payloads are made of.
package wire

import (
	"encoding/binary"
	"errors"
	"unicode/utf8"
)

// maxStr is the most bytes that a str can hold.
const maxStr = 255

// What a Reader reports. They are values so that a bad message costs no allocation either.
var (
	errShort = errors.New("bytes are missing")
	ErrLong  = errors.New("stray bytes follow the last field")
	errBool  = errors.New("a flag is neither 0 nor 1")
)

// A Writer appends fields to itself. As with append, use the result.
type Writer []byte

// U8 appends v.
func (w Writer) U8(v uint8) Writer { return append(w, v) }

// U16 appends v.
func (w Writer) U16(v uint16) Writer { return binary.LittleEndian.AppendUint16(w, v) }

// U32 appends v.
func (w Writer) U32(v uint32) Writer { return binary.LittleEndian.AppendUint32(w, v) }

// U64 appends v.
func (w Writer) U64(v uint64) Writer { return binary.LittleEndian.AppendUint64(w, v) }

// Bool appends 1 or 0.
func (w Writer) Bool(v bool) Writer {
	if v {
		return w.U8(1)
	}
	return w.U8(0)
}

// Bytes appends b as it is.
func (w Writer) Bytes(b []byte) Writer { return append(w, b...) }

// Str appends a length byte and b. Text that is too long is cut between two characters.
func (w Writer) Str(b []byte) Writer {
	n := min(len(b), maxStr)
	for n > 0 && n < len(b) && !utf8.RuneStart(b[n]) {
		n--
	}
	return w.U8(uint8(n)).Bytes(b[:n])
}

// A Reader takes fields from the front of a message. After the first error it yields zeros, so a decoder reads
// straight through and asks Done once. The slices that it returns point into the message.
type Reader struct {
	rest []byte
	err  error
}

// NewReader returns a Reader of b.
func NewReader(b []byte) Reader { return Reader{rest: b} }

// Require fails the Reader with err unless ok, and reports whether it is still sound.
func (r *Reader) Require(ok bool, err error) bool {
	if !ok && r.err == nil {
		r.rest, r.err = nil, err
	}
	return r.err == nil
}

// Bytes takes n bytes, or returns nil.
func (r *Reader) Bytes(n int) []byte {
	if !r.Require(n <= len(r.rest), errShort) {
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

var zeros [8]byte

func (r *Reader) number(size int) []byte {
	if b := r.Bytes(size); b != nil {
		return b
	}
	return zeros[:]
}

// U8 takes a byte.
func (r *Reader) U8() uint8 { return r.number(1)[0] }

// U16 takes two bytes.
func (r *Reader) U16() uint16 { return binary.LittleEndian.Uint16(r.number(2)) }

// U32 takes four bytes.
func (r *Reader) U32() uint32 { return binary.LittleEndian.Uint32(r.number(4)) }

// U64 takes eight bytes.
func (r *Reader) U64() uint64 { return binary.LittleEndian.Uint64(r.number(8)) }

// Bool takes a byte that must be 0 or 1.
func (r *Reader) Bool() bool {
	v := r.U8()
	r.Require(v <= 1, errBool)
	return v == 1
}

// Count takes a byte that must not exceed limit. It returns 0 for a larger byte, so the result is safe as an index.
func (r *Reader) Count(limit int, err error) int {
	n := int(r.U8())
	if !r.Require(n <= limit, err) {
		return 0
	}
	return n
}

// Str takes a length byte and that many bytes.
func (r *Reader) Str() []byte { return r.Bytes(int(r.U8())) }

// Rest takes all that is left.
func (r *Reader) Rest() []byte { return r.Bytes(len(r.rest)) }

// More reports whether any bytes are left.
func (r *Reader) More() bool { return len(r.rest) > 0 }

// Done returns the first error, or ErrLong if bytes are left.
func (r *Reader) Done() error {
	r.Require(!r.More(), ErrLong)
	return r.err
}
