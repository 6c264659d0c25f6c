package socket

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"time"

	"sallyport/protocol"
)

// ReadFirst returns the client's first message, text or binary, before the Pipe runs. It fails once ctx has ended. It
// reads nothing past that message, so the rest of the connection can be handed on.
func (p *Pipe) ReadFirst(ctx context.Context) ([]byte, error) {
	conn := p.stream.Socket()
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = conn.SetDeadline(time.Now()) // fails only if the connection has ended
		close(interrupted)
	})
	p.stream.link.source = byteByByte{io.LimitReader(conn, MaxFramingBytes)}
	defer func() {
		p.stream.link.source, p.stream.link.framingBytes = conn, 0
		if !stop() {
			<-interrupted // or the deadline could spoil the goodbye
		}
	}()

	p.stream.Drain(conn) // the answer to the handshake; if this fails, so does the read
	_, body, err := p.stream.ws.NextReader()
	if err != nil {
		return nil, err
	}
	msg, err := io.ReadAll(io.LimitReader(body, protocol.MaxClientMessage+1))
	if len(msg) > protocol.MaxClientMessage {
		return nil, ErrTooLong
	}
	return msg, err
}

// byteByByte keeps gorilla's buffer from reading ahead.
type byteByByte struct{ io.Reader }

func (r byteByByte) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 1)]) }

// A Handover is the http.ResponseWriter with which a proxy takes over a Pipe that has not run. The client has had its
// answer to the handshake, so the proxy's own answer is dropped.
type Handover struct {
	Taken bool // the proxy has the connection, and closes it

	conn   net.Conn
	header http.Header
}

// Handover sends the answer to the handshake, if that still waits, and returns the Pipe's Handover.
func (p *Pipe) Handover() *Handover {
	p.stream.Drain(p.stream.Socket()) // if this fails, so does the proxy's first read
	return &Handover{conn: p.stream.Socket(), header: http.Header{}}
}

// Header implements http.ResponseWriter.
func (h *Handover) Header() http.Header { return h.header }

// WriteHeader implements http.ResponseWriter.
func (*Handover) WriteHeader(int) {}

func (*Handover) Write(p []byte) (int, error) { return len(p), nil }

// Hijack implements http.Hijacker.
func (h *Handover) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	h.Taken = true
	return h.conn, bufio.NewReadWriter(bufio.NewReader(h.conn), bufio.NewWriter(io.Discard)), nil
}
