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

// ifOpen calls use under the lock, unless the Peer has been closed.
func (s *Shared) ifOpen(use func(Peer)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peer != nil {
		use(s.peer)
	}
}

// Receive implements Peer.
func (s *Shared) Receive() (msg []byte, err error) {
	err = net.ErrClosed
	s.ifOpen(func(p Peer) { msg, err = p.Receive() })
	return msg, err
}

// Send implements Peer.
func (s *Shared) Send(msg []byte) { s.ifOpen(func(p Peer) { p.Send(msg) }) }

// Flush implements Peer.
func (s *Shared) Flush() { s.ifOpen(Peer.Flush) }

// SetWatching implements Peer.
func (s *Shared) SetWatching(watching bool) { s.ifOpen(func(p Peer) { p.SetWatching(watching) }) }

// Close implements Peer.
func (s *Shared) Close(why *protocol.Refusal) {
	s.ifOpen(func(p Peer) {
		p.Close(why)
		s.peer = nil
	})
}

// Closed reports whether Close has been called.
func (s *Shared) Closed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peer == nil
}
