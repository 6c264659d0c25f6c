package socket

import (
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"sallyport/protocol"
)

// readBufferBytes holds a tick's worth. Gorilla reads a longer message in parts.
const readBufferBytes = 512

// With no ReadBufferSize, gorilla reads through the buffer that the hijacker gives it.
var upgrader = websocket.Upgrader{
	WriteBufferSize: 1,                                        // the link writes the messages
	CheckOrigin:     func(*http.Request) bool { return true }, // the gate has done it
}

// A Stream is all of a Conn that does not depend on when bytes are moved: gorilla, the rules, and a buffer each way.
// A transport embeds it, and adds the goroutines and the system calls.
type Stream struct {
	// Watching is where SetWatching stores its argument. The gate sets it before the lobby gets the Stream.
	Watching *atomic.Bool

	link   link
	ws     *websocket.Conn
	reader reader
	inbox  inbox

	sending    sync.Mutex // both the room and the reader send
	overflowed bool

	finishing sync.Mutex
	deadline  time.Time     // zero until finish
	finished  chan struct{} // closed then
}

// Upgrade answers a request with the handshake, which waits in the Stream like all that is sent after it.
func Upgrade(w http.ResponseWriter, r *http.Request, traffic *Traffic) (*Stream, error) {
	return upgrade(w, r, nil, traffic)
}

func upgrade(w http.ResponseWriter, r *http.Request, header http.Header, traffic *Traffic) (s *Stream, err error) {
	s = &Stream{
		link:  link{traffic: traffic, maxFramingBytes: MaxFramingBytes},
		inbox: inbox{lastHeard: time.Now()}, finished: make(chan struct{}),
	}
	s.ws, err = upgrader.Upgrade(hijacker{w, &s.link}, r, header)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// SetWatching implements lobby.Peer.
func (s *Stream) SetWatching(watching bool) { s.Watching.Store(watching) }

// Socket returns the connection underneath.
func (s *Stream) Socket() net.Conn { return s.link.Conn }

// SetSocket replaces the socket, for what is done after the last tick: the goodbye, discarding and closing.
func (s *Stream) SetSocket(conn net.Conn) { s.link.Conn = conn }

// ChargeRecords counts bytes of TLS records as framing, since a record need not hold any data. It is the reader's.
func (s *Stream) ChargeRecords(bytes int) error {
	s.link.recordBytes += bytes
	if s.link.recordBytes > maxRecordBytes {
		return ErrFragments
	}
	return nil
}

// Receive implements lobby.Peer, from the messages that have been read so far.
func (s *Stream) Receive() ([]byte, error) { return s.inbox.take() }

// LastHeard implements Conn.
func (s *Stream) LastHeard() time.Time { return s.inbox.heard() }

// Refuse implements Conn.
func (s *Stream) Refuse(why *protocol.Refusal) { s.inbox.end(why) }

// Send implements lobby.Peer.
func (s *Stream) Send(msg []byte) { s.send(websocket.BinaryMessage, msg) }

// send queues one frame. After an overflow only the Reject gets through, so that the client never sees a gap.
func (s *Stream) send(kind int, payload []byte) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if !s.overflowed && len(s.link.peek())+len(payload) > MaxBacklogBytes {
		s.overflowed = true
		s.inbox.end(ErrBacklog)
	}
	if !s.overflowed || kind == websocket.BinaryMessage && protocol.TypeOf(payload) == protocol.TypeReject {
		s.link.writeFrame(kind, payload)
	}
}

// HasUnsent reports whether Drain has work.
func (s *Stream) HasUnsent() bool { return len(s.link.peek()) > 0 }

// Drain gives what waits to be sent to one call of to.Write, which may take less than all. If that fails, Receive
// will say so. It is for one goroutine at a time.
func (s *Stream) Drain(to io.Writer) (ok bool) {
	unsent := s.link.peek()
	if len(unsent) == 0 {
		return true
	}
	n, err := to.Write(unsent)
	s.link.sent(n)
	if err != nil {
		s.inbox.end(err)
	}
	return err == nil
}

// KeepWriting blocks in the socket's writes, so that nobody else has to. It sends what waits whenever it is woken, and
// last the goodbye.
func (s *Stream) KeepWriting(wake <-chan struct{}) {
	for s.Drain(s.Socket()) {
		select {
		case <-wake:
		case <-s.Finished():
			s.SayGoodbye()
			return
		}
	}
}

// Close implements lobby.Peer.
func (s *Stream) Close(why *protocol.Refusal) {
	s.inbox.end(net.ErrClosed)
	s.link.writeFrame(websocket.CloseMessage, closeFrame(why))
	s.finish(time.Now().Add(Linger))
}

// Abort implements Conn.
func (s *Stream) Abort() {
	s.inbox.end(net.ErrClosed)
	s.finish(time.Now())
}

// finish makes reads and writes fail from the earliest deadline given.
func (s *Stream) finish(deadline time.Time) {
	s.finishing.Lock()
	defer s.finishing.Unlock()
	first := s.deadline.IsZero()
	if first || deadline.Before(s.deadline) {
		s.deadline = deadline
		_ = s.Socket().SetDeadline(deadline) // fails only if they already do
	}
	if first {
		close(s.finished)
	}
}

// Finished returns a channel that is closed by Close or Abort. The transport then calls SayGoodbye.
func (s *Stream) Finished() <-chan struct{} { return s.finished }

// SayGoodbye sends the last that waits and ends the stream in that direction. It blocks, for at most Linger.
func (s *Stream) SayGoodbye() {
	if closer, ok := s.Socket().(interface{ CloseWrite() error }); s.Drain(s.Socket()) && ok {
		_ = closer.CloseWrite() // the client is gone, then
	}
}

// Discard reads and forgets until the client hangs up or Linger is over. It follows ReadMessages.
func (s *Stream) Discard() { _, _ = io.Copy(io.Discard, s.Socket()) }
