// Package secure accepts TLS connections whose records a transport can move at its own pace, and whose handshakes
// compute in turns.
package secure

import (
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"net"
	"sync/atomic"
	"time"

	"sallyport/wsgate/internal/turns"
)

type listener struct {
	net.Listener
	config *tls.Config
	turns  *turns.Queue
}

// NewListener is tls.NewListener, for a config without VerifyConnection. Whoever accepts from it must bound the time
// and the number of handshakes.
func NewListener(inner net.Listener, config *tls.Config, queue *turns.Queue) net.Listener {
	l := &listener{inner, config.Clone(), queue}
	l.config.DynamicRecordSizingDisabled = true // a tick's messages are one record
	l.config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (chosen *tls.Config, err error) {
		if config.GetConfigForClient != nil { // which may wait, so it comes before the turn
			chosen, err = config.GetConfigForClient(hello)
		}
		if err != nil {
			return nil, err
		}
		return hello.Conn.(*Carrier).beginHandshake(hello.Context(), cmp.Or(chosen, l.config))
	}
	return l
}

func (l *listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	carrier := &Carrier{Conn: conn, turns: l.turns}
	carrier.open, carrier.markClosed = context.WithCancel(context.Background())
	return tls.Server(carrier, l.config), nil
}

// A Carrier is what a tls.Conn from the listener has for its socket.
type Carrier struct {
	net.Conn
	in  io.Reader // in place of Conn, once diverted
	out io.Writer // likewise

	open          context.Context // ends with Close
	markClosed    context.CancelFunc
	writeDeadline atomic.Pointer[time.Time]

	turns       *turns.Queue
	turnDone    atomic.Pointer[func()] // nil unless the handshake has a turn
	handshaking bool                   // what is read next leads to costly work; the reader's alone

	// HTTP2Delay, if it is set before the handshake, says how long to wait after reading some bytes of HTTP/2. Many of
	// that protocol's frames are no request, and cost work that no handler sees.
	HTTP2Delay func(bytes int) time.Duration
	isHTTP2    bool
}

// CarrierOf returns the Carrier under conn, or nil if that is not from this package's listener.
func CarrierOf(conn net.Conn) *Carrier {
	var carrier *Carrier
	if secured, ok := conn.(*tls.Conn); ok {
		carrier, _ = secured.NetConn().(*Carrier)
	}
	return carrier
}

// Divert makes TLS read and write its records elsewhere from now on. Nothing else may be using the connection.
func (c *Carrier) Divert(in io.Reader, out io.Writer) { c.in, c.out = in, out }

func (c *Carrier) Read(p []byte) (int, error) {
	if c.in != nil {
		return c.in.Read(p)
	}
	c.endTurn()
	n, err := c.Conn.Read(p)
	if err == nil && c.handshaking { // a second ClientHello, or the key exchange of TLS 1.2
		err = c.takeTurn()
		if err != nil {
			return 0, err // with the bytes, TLS would go on regardless
		}
	}
	if c.isHTTP2 && c.HTTP2Delay != nil {
		c.wait(c.HTTP2Delay(n))
	}
	return n, err
}

func (c *Carrier) wait(delay time.Duration) {
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-c.open.Done():
		}
	}
}

func (c *Carrier) Write(p []byte) (int, error) {
	if c.out != nil {
		return c.out.Write(p)
	}
	// The turn outlasts a write, since a client can send its second ClientHello ahead, so that no read comes between.
	if c.turnDone.Load() != nil {
		defer time.AfterFunc(maxWriteInTurn, c.endTurn).Stop()
	}
	return c.Conn.Write(p)
}

// SetWriteDeadline does nothing once diverted: TLS sets its own for the close alert, and would undo the transport's.
func (c *Carrier) SetWriteDeadline(deadline time.Time) error {
	if c.out != nil {
		return nil
	}
	c.writeDeadline.Store(&deadline)
	return c.Conn.SetWriteDeadline(deadline)
}

// Close closes the socket. A handshake that is computing keeps its turn until it has stopped.
func (c *Carrier) Close() error {
	c.markClosed()
	return c.Conn.Close()
}
