package socket

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// Traffic counts WebSocket bytes, framing included.
type Traffic struct{ Received, Sent atomic.Int64 }

// A link is the connection as gorilla sees it. It only collects what is written, so that writing never blocks and a
// tick's messages leave in one packet.
type link struct {
	net.Conn
	source    io.Reader     // what Read reads
	readAhead *bufio.Reader // gorilla's buffer
	traffic   *Traffic

	maxFramingBytes int
	framingBytes    int // read since the last whole message; the reader's alone
	recordBytes     int // the same before decryption, if they are counted

	mu     sync.Mutex
	unsent []byte
	closed bool // a close frame has been queued, and nothing may follow it
}

// A hijacker slips a link between gorilla and the socket.
type hijacker struct {
	http.ResponseWriter
	link *link
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	raw, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	h.link.Conn = raw
	if err == nil && buffers.Reader.Buffered() == 0 { // otherwise the client has spoken too early, and gorilla refuses it
		h.link.readAhead = bufio.NewReaderSize(h.link, readBufferBytes)
		buffers.Reader = h.link.readAhead
	}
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

// Write takes the little that gorilla writes: its answer to the handshake, and a close frame.
func (l *link) Write(p []byte) (int, error) {
	l.queue(p, nil)
	return len(p), nil
}

func (l *link) writeFrame(kind int, payload []byte) {
	l.queue(appendHeader(make([]byte, 0, maxHeaderBytes), kind, len(payload)), payload)
}

func (l *link) queue(header, payload []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.unsent = append(append(l.unsent, header...), payload...)
		l.closed = header[0] == finalBit|websocket.CloseMessage
	}
}

// SetWriteDeadline does nothing: gorilla calls it for a close frame, and would undo the deadline of Stream.finish.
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
