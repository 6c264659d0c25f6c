package socket_test

import (
	"bytes"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"sallyport/protocol"
	"sallyport/wsgate/internal/socket"
	"sallyport/wsgate/internal/socket/polled"
	"sallyport/wsgate/internal/socket/portable"
	"sallyport/wsgate/internal/socket/secure"
	"sallyport/wsgate/internal/turns"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is how long a test waits for what should come at once. Only a failing test waits it out.
const patience = 30 * time.Second

// Every test of this suite runs against each of these.
var transports = map[string]socket.Transport{"portable": portable.Drive, "polled": polled.Drive}

// A pair is the two ends of a connection over loopback. The test plays both the room and the client.
type pair struct {
	*testing.T
	server socket.Conn
	client *websocket.Conn
	ended  chan struct{} // closed when Run has returned
	socket net.Conn      // the server's

	wire    wire // the client's
	secrets bytes.Buffer
}

// A wire is a socket whose writes the test can hold back.
type wire struct {
	net.Conn
	held *bytes.Buffer // if it is not nil, it gets them
}

func (w *wire) dial(network, address string) (_ net.Conn, err error) {
	w.Conn, err = net.Dial(network, address)
	return w, err
}

func (w *wire) Write(p []byte) (int, error) {
	if w.held != nil {
		return w.held.Write(p)
	}
	return w.Conn.Write(p)
}

func eachTransport(t *testing.T, test func(p *pair)) {
	t.Helper()
	for name, drive := range transports {
		t.Run(name, func(t *testing.T) { test(newPair(t, drive, 0)) })
	}
	eachOverTLS(t, test)
}

func eachOverTLS(t *testing.T, test func(p *pair)) {
	t.Helper()
	t.Run("portable over TLS", func(t *testing.T) { test(newPair(t, portable.Drive, tls.VersionTLS13)) })
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		t.Run("polled over "+tls.VersionName(version), func(t *testing.T) { test(newPair(t, polled.Drive, version)) })
	}
}

// tlsConfigs returns a server's, with a certificate for loopback, and that of a client which trusts it.
var tlsConfigs = sync.OnceValues(func() (server, client *tls.Config) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	return &tls.Config{Certificates: lender.TLS.Certificates}, lender.Client().Transport.(*http.Transport).TLSClientConfig
})

// newPair uses a version of TLS, or with 0 none.
func newPair(t *testing.T, drive socket.Transport, version uint16) *pair {
	p := &pair{T: t, ended: make(chan struct{})}
	accepted := make(chan socket.Conn, 1)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stream, err := socket.Upgrade(w, r, new(socket.Traffic)); err == nil {
			p.socket = stream.Socket()
			conn := drive(stream)
			accepted <- conn
			conn.Run()
			close(p.ended)
		}
	}))
	serverConfig, clientConfig := tlsConfigs()
	scheme, dialer := "ws", websocket.Dialer{TLSClientConfig: clientConfig.Clone(), NetDial: p.wire.dial}
	if version != 0 {
		scheme, server.Listener = "wss", secure.NewListener(server.Listener, serverConfig, turns.New())
		dialer.TLSClientConfig.MaxVersion, dialer.TLSClientConfig.KeyLogWriter = version, &p.secrets
	}
	server.Start()
	t.Cleanup(server.Close)

	client, response, err := dialer.Dial(strings.Replace(server.URL, "http", scheme, 1), nil)
	p.must(err)
	response.Body.Close()
	p.must(client.NetConn().SetDeadline(time.Now().Add(patience)))
	p.client, p.server = client, <-accepted
	t.Cleanup(func() {
		p.server.Abort()
		p.awaitEnd()
		client.Close()
	})
	return p
}

func (p *pair) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *pair) say(msg []byte) {
	p.Helper()
	p.must(p.client.WriteMessage(websocket.BinaryMessage, msg))
}

func (p *pair) sayRaw(frames []byte) {
	p.Helper()
	_, err := p.client.NetConn().Write(frames)
	p.must(err)
}

// The first byte of a frame is one of gorilla's message types or a continuation, and may be marked as final.
const continuation, final = 0, 0x80

// frame returns a client's frame, with the longest form of length if it is no control frame, and a mask of zeros.
func frame(first byte, payload []byte) []byte {
	header := []byte{first, 0x80 | byte(len(payload))}
	if first&^final < websocket.CloseMessage {
		header = binary.BigEndian.AppendUint64([]byte{first, 0x80 | 127}, uint64(len(payload)))
	}
	return append(append(header, 0, 0, 0, 0), payload...)
}

// receive asks at every "tick" until there is a message or an error.
func (p *pair) receive() ([]byte, error) {
	p.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(time.Millisecond) {
		if msg, err := p.server.Receive(); msg != nil || err != nil {
			return msg, err
		}
	}
	p.Fatal("the server received nothing")
	return nil, nil
}

func (p *pair) serverGets(want []byte) {
	p.Helper()
	if got, err := p.receive(); err != nil || !bytes.Equal(got, want) {
		p.Fatalf("the server received %x, %v; want %x", got, err, want)
	}
}

// serverFails takes messages up to the error, and counts them.
func (p *pair) serverFails() (messages int, err error) {
	p.Helper()
	for ; ; messages++ {
		if _, err := p.receive(); err != nil {
			return messages, err
		}
	}
}

func (p *pair) clientGets(want []byte) {
	p.Helper()
	if _, got, err := p.client.ReadMessage(); err != nil || !bytes.Equal(got, want) {
		p.Fatalf("the client received %.40x, %v; want %.40x", got, err, want)
	}
}

func (p *pair) clientGetsClose(code int) (reason string) {
	p.Helper()
	_, msg, err := p.client.ReadMessage()
	closed, ok := errors.AsType[*websocket.CloseError](err)
	if !ok || closed.Code != code {
		p.Fatalf("the client received %.40x, %v; want close code %d", msg, err, code)
	}
	return closed.Text
}

// reject does what the lobby does, and returns the Reject.
func (p *pair) reject(why *protocol.Refusal) []byte {
	msg := (&protocol.Reject{Reason: why.Reason, Text: []byte(why.Text)}).Append(nil)
	p.server.Send(msg)
	p.server.Flush()
	p.server.Close(why)
	return msg
}

// isRefused follows a broken rule from Receive to the client's close frame, and returns how many messages came first.
func (p *pair) isRefused(want *protocol.Refusal) (messages int) {
	p.Helper()
	messages, err := p.serverFails()
	if !errors.Is(err, want) {
		p.Fatalf("Receive failed with %v, want %v", err, want)
	}
	p.clientGets(p.reject(want))
	if reason := p.clientGetsClose(want.Reason.CloseCode()); reason != want.Text {
		p.Errorf("the close reason is %q, want %q", reason, want.Text)
	}
	return messages
}

func (p *pair) awaitEnd() {
	p.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.Fatal("Run has not returned")
	}
}
