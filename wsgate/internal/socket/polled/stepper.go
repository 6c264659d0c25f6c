package polled

import (
	"iter"
	"net"
	"sync"

	"sallyport/wsgate/internal/socket"
)

// pollBytes is the most that one poll takes from a socket.
const pollBytes = 512

// A workspace is needed only during a step, so all connections share a few, which stay in the processor's cache.
type workspace struct{ polled, decrypted [pollBytes]byte }

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// A stepper runs a blocking reader a step at a time, over a source that does not block. The reader's coroutine does as
// little as it can, since its stack has left the cache by the next tick.
type stepper struct {
	source    receiver
	decrypter *decrypter // nil in the clear
	stream    *socket.Stream

	arrived []byte // what the reader has yet to take
	err     error  // and what follows that
	ended   bool
	yield   func(struct{}) bool
	resume  func() (struct{}, bool)
	stop    func()
}

func (s *stepper) start(source receiver, stream *socket.Stream, flush func()) {
	s.source, s.stream = source, stream
	s.resume, s.stop = iter.Pull(func(yield func(struct{}) bool) {
		s.yield = yield
		stream.ReadMessages(s, flush)
	})
}

// step reads what has arrived, in at most so many polls, and reports whether the reader goes on.
func (s *stepper) step(polls int, mayPeek bool) bool {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	// Asking again, just to be told that there is no more, would double the system calls.
	for more := true; more && polls > 0 && !s.ended; polls-- {
		var n int
		var err error
		n, more, err = s.source.poll(w.polled[:], mayPeek)
		if s.decrypter != nil && n > 0 {
			s.decrypter.decrypt(w.polled[:n], w.decrypted[:], s.pass)
		} else {
			s.pass(w.polled[:n], err)
		}
	}
	return !s.ended
}

// pass runs the reader until it has taken all of p, and reports whether it wants more.
func (s *stepper) pass(p []byte, err error) bool {
	p, more := s.stream.ReadShortFrames(p)
	if more && (len(p) > 0 || err != nil) {
		s.arrived, s.err = p, err
		_, more = s.resume()
	}
	s.ended = !more
	return more
}

// Read blocks, as far as its caller can tell.
func (s *stepper) Read(p []byte) (int, error) {
	for len(s.arrived) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		if !s.yield(struct{}{}) {
			return 0, net.ErrClosed
		}
	}
	n := copy(p, s.arrived)
	s.arrived = s.arrived[n:]
	return n, nil
}
