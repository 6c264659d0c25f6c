package polled

import (
	"iter"
	"net"
)

// A stepper runs a blocking reader a step at a time, over a source that does not block.
type stepper struct {
	source receiver
	polls  int // left to this step
	yield  func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
}

// start takes the function that reads, from s or from something on top of it.
func (s *stepper) start(source receiver, read func()) {
	s.source = source
	s.resume, s.stop = iter.Pull(func(yield func(struct{}) bool) {
		s.yield = yield
		read()
	})
}

// step reads what has arrived, in at most so many polls, and reports whether the reader goes on.
func (s *stepper) step(polls int, mayPeek bool) bool {
	s.polls, s.source.mayPeek = polls, mayPeek
	_, more := s.resume()
	return more
}

// Read blocks, as far as its caller can tell.
func (s *stepper) Read(p []byte) (int, error) {
	for {
		if s.polls == 0 && !s.yield(struct{}{}) {
			return 0, net.ErrClosed
		}
		// Asking again, just to be told that there is no more, would double the system calls.
		n, more, err := s.source.poll(p)
		s.polls--
		if !more {
			s.polls = 0
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
}
