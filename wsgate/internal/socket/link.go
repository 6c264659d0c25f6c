package socket

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Traffic counts WebSocket bytes, framing included.
type Traffic struct{ Received, Sent atomic.Int64 }

// A link is the connection as gorilla sees it. Its Write only collects frames, so that it never blocks and a tick's
// messages leave in one packet.
type link struct {
	net.Conn
	source  io.Reader // what Read reads
	traffic *Traffic

	maxFramingBytes int
	framingBytes    int // read since the last whole message; the reader's alone
	recordBytes     int // the same before decryption, if they are counted

	mu     sync.Mutex
	unsent []byte
}

// A hijacker slips a link between gorilla and the socket.
type hijacker struct {
	http.ResponseWriter
	link *link
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	raw, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	h.link.Conn = raw
	return h.link, buffers, err
}

func (l *link) Read(p []byte) (int, error) {
	if l.framingBytes > l.maxFramingBytes {
		return 0, ErrFragments
	}
	n, err := l.source.Read(p)
	l.framingBytes += n
	l.traffic.Received.Add(int64(n))
	return n, err
}

func (l *link) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unsent = append(l.unsent, p...)
	return len(p), nil
}

// SetWriteDeadline does nothing: gorilla calls it for every frame, and would undo the deadline of Stream.finish.
func (l *link) SetWriteDeadline(time.Time) error { return nil }

// peek returns what waits to be sent. Later writes only add to its end, so it can be read without the lock.
func (l *link) peek() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unsent
}

// sent drops the first n bytes of what waits.
func (l *link) sent(n int) {
	l.traffic.Sent.Add(int64(n))
	l.mu.Lock()
	defer l.mu.Unlock()
	if n == len(l.unsent) {
		l.unsent = reuse(l.unsent)
	} else {
		l.unsent = l.unsent[n:]
	}
}
