// Package secure accepts TLS connections whose records a transport can move at its own pace, and whose handshakes leave
// a core to the clock.
package secure

import (
	"crypto/tls"
	"io"
	"net"
	"runtime"
	"sync/atomic"
	"time"
)

type listener struct {
	net.Listener
	config *tls.Config
	// cores has a place for each handshake that may compute at once. One that waits for its client holds none, so slow
	// clients cannot keep others out.
	cores chan struct{}
}

// NewListener is tls.NewListener. Whoever accepts from it must bound the time and the number of handshakes.
func NewListener(inner net.Listener, config *tls.Config) net.Listener {
	l := &listener{inner, config.Clone(), make(chan struct{}, max(runtime.GOMAXPROCS(0)-1, 1))}
	l.config.DynamicRecordSizingDisabled = true // a tick's messages are one record
	l.config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (chosen *tls.Config, err error) {
		if config.GetConfigForClient != nil {
			chosen, err = config.GetConfigForClient(hello)
		}
		if err == nil {
			hello.Conn.(*Carrier).takeCore()
		}
		return chosen, err
	}
	return l
}

func (l *listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return tls.Server(&Carrier{Conn: conn, cores: l.cores, closed: make(chan struct{})}, l.config), nil
}

// A Carrier is what a tls.Conn from the listener has for its socket.
type Carrier struct {
	net.Conn
	in  io.Reader // in place of Conn, once diverted
	out io.Writer // likewise

	cores     chan struct{}
	computing atomic.Bool
	closing   atomic.Bool
	closed    chan struct{}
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
	c.leaveCore()
	return c.Conn.Read(p)
}

func (c *Carrier) Write(p []byte) (int, error) {
	if c.out != nil {
		return c.out.Write(p)
	}
	c.leaveCore()
	return c.Conn.Write(p)
}

// SetWriteDeadline does nothing once diverted: TLS sets its own for the close alert, and would undo the transport's.
func (c *Carrier) SetWriteDeadline(deadline time.Time) error {
	if c.out != nil {
		return nil
	}
	return c.Conn.SetWriteDeadline(deadline)
}

// Close closes the socket.
func (c *Carrier) Close() error {
	if !c.closing.Swap(true) {
		close(c.closed)
	}
	c.leaveCore()
	return c.Conn.Close()
}

// takeCore is followed by the handshake's key exchange and signature, and then by a Write or a Close.
func (c *Carrier) takeCore() {
	select {
	case c.cores <- struct{}{}:
		c.computing.Store(true)
	case <-c.closed:
	}
}

func (c *Carrier) leaveCore() {
	if c.computing.Swap(false) {
		<-c.cores
	}
}
