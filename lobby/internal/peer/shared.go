package peer

import (
	"net"
	"sync"

	"sallyport/protocol"
)

// A Shared is a Peer that several goroutines may call, and that does nothing once it is closed. So the people in a room
// whose game hangs can be sent away, although that game may yet come back and write to them.
type Shared struct {
	mu   sync.Mutex
	peer Peer // nil once closed
}

// Share wraps a Peer.
func Share(p Peer) *Shared { return &Shared{peer: p} }

// Receive implements Peer.
func (s *Shared) Receive() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peer == nil {
		return nil, net.ErrClosed
	}
	return s.peer.Receive()
}

// Send implements Peer.
func (s *Shared) Send(msg []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peer != nil {
		s.peer.Send(msg)
	}
}

// Flush implements Peer.
func (s *Shared) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peer != nil {
		s.peer.Flush()
	}
}

// SetWatching implements Peer.
func (s *Shared) SetWatching(watching bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peer != nil {
		s.peer.SetWatching(watching)
	}
}

// Close implements Peer.
func (s *Shared) Close(why *protocol.Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peer != nil {
		s.peer.Close(why)
		s.peer = nil
	}
}

// Closed reports whether Close has been called.
func (s *Shared) Closed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peer == nil
}
