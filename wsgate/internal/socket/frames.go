package socket

import (
	"encoding/binary"
	"math"

	"github.com/gorilla/websocket"

	"sallyport/protocol"
)

// A frame's first byte has its kind, which is one of gorilla's message types, and its second byte has its length.
const (
	finalBit, maskBit = 0x80, 0x80

	maxShortLength     = 125
	length16, length64 = 126, 127 // in place of a length, which follows in so many bits
	maxHeaderBytes     = 10       // of a server's frame, which has no mask
	maskBytes          = 4
)

// appendHeader appends the start of a server's frame.
func appendHeader(dst []byte, kind, length int) []byte {
	dst = append(dst, finalBit|byte(kind))
	switch {
	case length <= maxShortLength:
		return append(dst, byte(length))
	case length <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(dst, length16), uint16(length))
	}
	return binary.BigEndian.AppendUint64(append(dst, length64), uint64(length))
}

// cutShortFrame returns the message at the start of p, if that is one whole, short, binary frame, as an Input or a Ping
// is. It unmasks the message in place.
func cutShortFrame(p []byte) (msg, rest []byte, ok bool) {
	start := 2 + maskBytes
	if len(p) < start || p[0] != finalBit|websocket.BinaryMessage || p[1]&maskBit == 0 || p[1] == maskBit|length64 {
		return nil, p, false
	}
	length := int(p[1] &^ maskBit)
	if length == length16 {
		start, length = start+2, int(binary.BigEndian.Uint16(p[2:]))
	}
	if length > protocol.MaxClientMessage || len(p) < start+length {
		return nil, p, false
	}
	mask, msg := p[start-maskBytes:start], p[start:start+length]
	for i := range msg {
		msg[i] ^= mask[i%maskBytes]
	}
	return msg, p[start+length:], true
}
