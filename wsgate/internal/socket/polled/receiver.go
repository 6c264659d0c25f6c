package polled

import (
	"io"

	"sallyport/protocol"
)

// maxHeld is the most that stays in the socket after being peeked at. With the next Input it must stay under the
// low-water mark, or it would wake the goroutine that waits for Pings.
const maxHeld = protocol.PaddedPing / 2

// A receiver takes bytes from a socket that does not block, in a way that spares the kernel an acknowledgement.
//
// Linux answers the read of a second small packet with an ACK of its own, which costs as much as sending a snapshot. It
// does not for a peek. So the tick only peeks, the snapshot carries the ACK, and then the bytes are released. If no
// snapshot goes out, the next read takes them along with the new ones.
type receiver struct {
	read, peek io.Reader // both return 0 and no error if the socket is empty
	mayPeek    bool
	held       int // bytes that have been passed on, but are still in the socket
	scratch    [maxHeld]byte
}

// release takes out of the socket what has been peeked at.
func (r *receiver) release() {
	if r.held > 0 {
		n, _ := r.read.Read(r.scratch[:r.held]) // the next poll will meet the same error
		r.held -= n
	}
}

// poll returns new bytes, and whether more may wait.
func (r *receiver) poll(p []byte) (n int, more bool, err error) {
	if r.mayPeek && r.held == 0 {
		n, err = r.peek.Read(p)
		if n <= maxHeld && n < len(p) {
			r.held = n
			return n, false, err
		}
	}
	n, err = r.read.Read(p)
	old := min(r.held, n)
	r.held -= old
	return copy(p, p[old:n]), n == len(p), err
}
