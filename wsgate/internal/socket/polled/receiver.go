package polled

import (
	"io"

	"sallyport/protocol"
)

const (
	// maxHeld is the most that stays in the socket after being peeked at: less than the low-water mark.
	maxHeld = protocol.PaddedPing - 1
	// releaseAt leaves room under that mark for the Inputs of two ticks, which would otherwise wake the goroutine that
	// waits for Pings.
	releaseAt = protocol.PaddedPing / 2
)

// A receiver takes bytes from a socket that does not block, in a way that spares the kernel an acknowledgement.
//
// Linux answers the read of a second small packet with an ACK of its own, which costs as much as sending a snapshot. It
// does not for a peek. So the tick only peeks, the snapshot carries the ACK, and the bytes are released after a
// snapshot once enough have gathered to be worth a system call. Until then each poll sees them again, and skips them.
type receiver struct {
	read, peek, drop io.Reader // each returns 0 and no error if the socket is empty; drop writes nothing
	held             int       // bytes that have been passed on, but are still in the socket
}

// nowhere tells drop how much to take.
var nowhere [maxHeld]byte

// release takes out of the socket what has been peeked at, if it is enough.
func (r *receiver) release() {
	if r.held >= releaseAt {
		n, _ := r.drop.Read(nowhere[:r.held]) // the next poll will meet the same error
		r.held -= n
	}
}

// poll returns new bytes, and whether more may wait.
func (r *receiver) poll(p []byte, mayPeek bool) (n int, more bool, err error) {
	if mayPeek {
		n, err = r.peek.Read(p)
		mayHideEnd := r.held > 0 && n <= r.held // only a read gets past the held bytes to a hang-up
		if !mayHideEnd && n <= maxHeld && n < len(p) {
			n, r.held = copy(p, p[r.held:n]), n
			return n, false, err
		}
	}
	n, err = r.read.Read(p)
	old := min(r.held, n)
	r.held -= old
	return copy(p, p[old:n]), n == len(p), err
}
