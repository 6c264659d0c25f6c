package secure

import (
	"bytes"
	"crypto"
	"crypto/tls"
	"io"
	"net"
	"net/http/httptest"
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/wsgate/internal/turns"
)

var certificate = sync.OnceValue(func() tls.Certificate {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	return lender.TLS.Certificates[0]
})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A server notes whom it signs for. It has one core, which is taken until release is called.
type server struct {
	t       *testing.T
	config  *tls.Config
	queue   *turns.Queue
	release func()

	mu     sync.Mutex
	signed []string // the clients' addresses
}

type notingKey struct {
	crypto.Signer
	server  *server
	carrier *Carrier
}

func (k notingKey) Sign(random io.Reader, digest []byte, options crypto.SignerOpts) ([]byte, error) {
	if k.carrier.turnDone.Load() == nil {
		k.server.t.Error("a signature is made outside a turn")
	}
	k.server.mu.Lock()
	defer k.server.mu.Unlock()
	k.server.signed = append(k.server.signed, k.carrier.RemoteAddr().String())
	return k.Signer.Sign(random, digest, options)
}

func newServer(t *testing.T, lent tls.Certificate) *server {
	s := &server{t: t, queue: turns.New()}
	for range max(runtime.GOMAXPROCS(0)-1, 1) {
		var err error
		s.release, err = s.queue.Take(t.Context(), netip.Addr{})
		must(t, err)
	}
	s.config = &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		key := notingKey{lent.PrivateKey.(crypto.Signer), s, hello.Conn.(*Carrier)}
		return &tls.Certificate{Certificate: lent.Certificate, PrivateKey: key}, nil
	}}
	return s
}

type oneConn struct {
	net.Listener
	conn net.Conn
}

func (l oneConn) Accept() (net.Conn, error) { return l.conn, nil }

// serve begins a handshake, whose result the channel gets.
func (s *server) serve(raw net.Conn) (*Carrier, <-chan error) {
	conn, err := NewListener(oneConn{conn: raw}, s.config, s.queue).Accept()
	must(s.t, err)
	s.t.Cleanup(func() { CarrierOf(conn).Close() })
	must(s.t, conn.SetWriteDeadline(time.Now().Add(time.Minute)))
	ended := make(chan error, 1)
	go func() { ended <- conn.(*tls.Conn).Handshake() }()
	return CarrierOf(conn), ended
}

type pipeFrom struct {
	net.Conn
	from string
}

func (p pipeFrom) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(p.from))
}

// connect runs client against a new handshake, until both stand still.
func (s *server) connect(from string, client func(net.Conn)) (*Carrier, <-chan error) {
	near, far := net.Pipe()
	carrier, ended := s.serve(pipeFrom{near, from})
	go client(far)
	synctest.Wait()
	return carrier, ended
}

// shake is a client that finishes its handshake, and then reads until the end.
func shake(conn net.Conn) {
	_, _ = io.Copy(io.Discard, tls.Client(conn, &tls.Config{InsecureSkipVerify: true}))
}

const ann, bo = "192.0.2.1:1", "192.0.2.2:1"

func simulated(t *testing.T, test func(*testing.T, *server)) {
	lent := certificate()
	synctest.Test(t, func(t *testing.T) { test(t, newServer(t, lent)) })
}

func TestANewcomerWaitsForOneSignatureOfABusyAddress(t *testing.T) {
	simulated(t, func(t *testing.T, s *server) {
		var last <-chan error
		for range 10 {
			_, last = s.connect(ann, shake)
		}
		s.connect(bo, shake)
		s.release()
		must(t, <-last)
		if len(s.signed) != 11 || s.signed[1] != bo {
			t.Errorf("signed for %v", s.signed)
		}
	})
}

func TestNothingIsSignedForAConnectionThatIsClosedOrOutOfTime(t *testing.T) {
	simulated(t, func(t *testing.T, s *server) {
		ousted, oustedEnded := s.connect(ann, shake)
		_, lateEnded := s.connect(ann, shake)
		ousted.Close()
		if <-oustedEnded == nil || <-lateEnded == nil {
			t.Error("a handshake succeeded")
		}
		s.release()

		sound := s.config.GetCertificate
		s.config = &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			if hello.Conn.RemoteAddr().String() == ann {
				hello.Conn.Close() // in the middle of its turn
			}
			return sound(hello)
		}}
		s.connect(ann, shake)
		_, ended := s.connect(bo, shake)
		must(t, <-ended)
		if len(s.signed) != 1 {
			t.Errorf("signed for %v", s.signed)
		}
	})
}

func TestNothingIsSignedForAClientThatHasGone(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	s, greeted := newServer(t, certificate()), make(chan struct{})
	s.config.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) {
		close(greeted)
		return nil, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	must(t, err)
	raw, err := listener.Accept()
	must(t, err)
	_, ended := s.serve(raw)
	go shake(client)
	<-greeted
	client.Close()
	_, _ = io.Copy(io.Discard, raw) // until the close has arrived
	s.release()
	if <-ended == nil || len(s.signed) > 0 {
		t.Errorf("signed for %v", s.signed)
	}
}

// A recorder keeps what a client writes.
type recorder struct {
	net.Conn
	sent *bytes.Buffer
}

func (r recorder) Write(p []byte) (int, error) {
	r.sent.Write(p)
	return r.Conn.Write(p)
}

// buffered takes what the server writes without waiting for the client, as a socket's buffer does.
func (s *server) buffered(conn net.Conn) net.Conn {
	near, far := net.Pipe()
	s.t.Cleanup(func() { far.Close() })
	chunks := make(chan []byte, 16)
	go func() { _, _ = io.Copy(conn, near) }()
	go func() {
		defer near.Close()
		for chunk := range chunks {
			_, _ = near.Write(chunk)
		}
	}()
	go func() {
		defer close(chunks)
		for {
			chunk := make([]byte, 8192)
			n, err := conn.Read(chunk)
			if err != nil {
				return
			}
			chunks <- chunk[:n]
		}
	}()
	return far
}

func TestASecondClientHelloIsSignedForInATurnToo(t *testing.T) {
	simulated(t, func(t *testing.T, s *server) {
		s.config.CurvePreferences = []tls.CurveID{tls.CurveP384} // for which no client sends a key at first
		s.release()
		var sent bytes.Buffer
		_, ended := s.connect(ann, func(conn net.Conn) {
			client := tls.Client(recorder{s.buffered(conn), &sent}, &tls.Config{InsecureSkipVerify: true})
			if client.Handshake() != nil || !client.ConnectionState().HelloRetryRequest {
				t.Error("there was no handshake with a HelloRetryRequest")
			}
		})
		must(t, <-ended)
		synctest.Wait()
		_, ended = s.connect(bo, func(conn net.Conn) { _, _ = s.buffered(conn).Write(sent.Bytes()) }) // both hellos at once
		if <-ended == nil || len(s.signed) != 2 {
			t.Errorf("signed for %v", s.signed)
		}
	})
}

func TestHandshakesThatStallHoldNoCore(t *testing.T) {
	simulated(t, func(t *testing.T, s *server) {
		s.release()
		var stalled atomic.Int32
		stall := func() {
			stalled.Add(1)
			<-t.Context().Done()
		}
		for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
			s.connect(ann, func(conn net.Conn) { // reads the server's answer, and sends nothing more
				verify := func(tls.ConnectionState) error { stall(); return io.EOF }
				config := &tls.Config{InsecureSkipVerify: true, MaxVersion: version, VerifyConnection: verify}
				_ = tls.Client(s.buffered(conn), config).Handshake()
			})
		}
		s.connect(ann, func(conn net.Conn) { shake(deaf{conn, stall}) })
		_, ended := s.connect(bo, shake)
		began := time.Now()
		must(t, <-ended)
		if waited := time.Since(began); stalled.Load() != 3 || waited > 2*maxWriteInTurn {
			t.Errorf("behind %d that stall, a newcomer waited %v of simulated time", stalled.Load(), waited)
		}
	})
}

// A deaf connection stalls in place of reading.
type deaf struct {
	net.Conn
	stall func()
}

func (d deaf) Read([]byte) (int, error) {
	d.stall()
	return 0, io.EOF
}

func TestOnlyHTTP2IsSlowedDown(t *testing.T) {
	for protocol, slowed := range map[string]bool{"h2": true, "http/1.1": false} {
		simulated(t, func(t *testing.T, s *server) {
			s.config.NextProtos = []string{protocol}
			carrier, ended := s.connect(ann, func(conn net.Conn) {
				_ = tls.Client(s.buffered(conn), &tls.Config{InsecureSkipVerify: true, NextProtos: []string{protocol}}).Handshake()
			})
			carrier.HTTP2Delay = func(int) time.Duration { return time.Second }
			began := time.Now()
			s.release()
			must(t, <-ended) // which reads the client's last message
			if waited := time.Since(began); (waited >= time.Second) != slowed {
				t.Errorf("%s waited %v of simulated time", protocol, waited)
			}
		})
	}
}
