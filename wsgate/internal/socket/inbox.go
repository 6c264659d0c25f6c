package socket

import (
	"encoding/binary"
	"sync"
	"time"
)

// lengthBytes is the size of the length that stands before each message in an inbox.
const lengthBytes = 2

// An inbox carries messages from the reader to the room, and after the last of them the reason why there are no more.
// The reader fills one buffer while the room empties the other.
type inbox struct {
	mu        sync.Mutex
	filling   []byte
	err       error
	lastHeard time.Time

	// The room's alone.
	emptying []byte
	taken    int
}

// put copies msg in. An error means that the inbox has ended.
func (in *inbox) put(msg []byte, now time.Time) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.err == nil && len(in.filling)+lengthBytes+len(msg) > MaxInboxBytes {
		in.err = ErrFlood
	}
	if in.err == nil {
		in.filling = append(binary.LittleEndian.AppendUint16(in.filling, uint16(len(msg))), msg...)
		in.lastHeard = now
	}
	return in.err
}

// end shuts the inbox. The first reason stands.
func (in *inbox) end(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.err == nil {
		in.err = err
	}
}

// take returns the next message. An empty message is not nil.
func (in *inbox) take() ([]byte, error) {
	if in.taken == len(in.emptying) {
		in.mu.Lock()
		defer in.mu.Unlock()
		if len(in.filling) == 0 {
			return nil, in.err
		}
		in.emptying, in.filling, in.taken = in.filling, reuse(in.emptying), 0
	}
	start := in.taken + lengthBytes
	in.taken = start + int(binary.LittleEndian.Uint16(in.emptying[in.taken:]))
	return in.emptying[start:in.taken:in.taken], nil
}

func (in *inbox) hear(now time.Time) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.lastHeard = now
}

func (in *inbox) heard() time.Time {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.lastHeard
}

// keptBufferBytes is more than any tick needs. A buffer that a burst grew past it is let go.
const keptBufferBytes = 8 << 10

func reuse(buffer []byte) []byte {
	if cap(buffer) > keptBufferBytes {
		return nil
	}
	return buffer[:0]
}
