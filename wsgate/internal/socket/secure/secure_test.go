package secure

import (
	"crypto/tls"
	"net"
	"net/http/httptest"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestHandshakesLeaveACoreAndThoseThatStallHoldNone(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	inner, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var computing, over atomic.Int32
	l := NewListener(inner, &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		if int(computing.Add(1)) > max(runtime.GOMAXPROCS(0)-1, 1) {
			over.Add(1)
		}
		defer computing.Add(-1)
		for range 1000 {
			runtime.Gosched()
		}
		return &lender.TLS.Certificates[0], nil
	}})
	defer l.Close()
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() {
				defer conn.Close()
				_ = conn.(*tls.Conn).Handshake() // it fails for those that stall
			}()
		}
	}()
	var reached sync.WaitGroup
	for range 8 * runtime.GOMAXPROCS(0) {
		reached.Add(1)
		go func() {
			stall := func(tls.ConnectionState) error {
				reached.Done()
				<-t.Context().Done()
				return t.Context().Err()
			}
			_, _ = tls.Dial("tcp", l.Addr().String(), &tls.Config{InsecureSkipVerify: true, VerifyConnection: stall})
		}()
	}
	if reached.Wait(); over.Load() > 0 {
		t.Errorf("%d handshakes computed while too many others did", over.Load())
	}
}
