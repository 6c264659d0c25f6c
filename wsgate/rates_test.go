package wsgate

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/wsgate/internal/socket/secure"
)

// idleGate returns a Server that has no listener and no clock, and trusts 10.0.0.1.
func idleGate(t *testing.T) *Server {
	rooms, err := lobby.New(lobby.Config{Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}}, time.Now())
	must(t, err)
	return setup{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.1/32")}}.open(rooms, nil)
}

func (s *Server) ask(remote, path string, header ...string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	r.RemoteAddr, r.Header = remote+":9", headers(header...)
	s.ServeHTTP(w, r)
	return w
}

func TestRequestsOverTheRateWaitAndThenAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := idleGate(t)
		burst, held := s.requestRates.burst, s.requestRates.perSecond*int(maxRequestDelay/time.Second)
		var answered, refused atomic.Int64
		var all sync.WaitGroup
		for range burst + held + 10 {
			all.Go(func() {
				if s.ask("10.0.0.1", "/nodes", "X-Forwarded-For: 192.0.2.1").Code == http.StatusOK {
					answered.Add(1)
				} else {
					refused.Add(1)
				}
			})
		}
		synctest.Wait()
		if int(answered.Load()) != burst || refused.Load() != 10 {
			t.Errorf("at once, %d are answered and %d refused", answered.Load(), refused.Load())
		}
		began := time.Now()
		s.ask("10.0.0.1", "/nodes", "X-Forwarded-For: 192.0.2.2")
		for range 2 * burst {
			s.ask("10.0.0.1", "/nodes")
		}
		if time.Since(began) > 0 {
			t.Error("another address, or the proxy itself, had to wait")
		}
		all.Wait()
		if int(answered.Load()) != burst+held {
			t.Errorf("in the end, %d are answered", answered.Load())
		}
		time.Sleep(time.Minute)
		s.ask("192.0.2.3", "/nodes")
		if kept := len(s.requestRates.limiters); kept != 1 {
			t.Errorf("%d addresses are remembered", kept)
		}
	})
}

func TestAFullRoomLoadsThePageAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := idleGate(t), time.Now()
		const others = 8 // the page itself, its socket, and what its scripts and style sheets fetch
		files := len(versionRoot().FindAllString(s.ask("192.0.2.2", "/").Body.String(), -1))
		for range 2 * protocol.MaxSeats * (files + others) {
			s.ask("192.0.2.1", "/nodes")
		}
		if waited := time.Since(began); files < 50 || waited > 0 {
			t.Errorf("with %d files, the last waited %v", files, waited)
		}
	})
}

// queuedListener gives its connections, and then fails.
type queuedListener struct {
	net.Listener
	conns []*fakeConn
}

func (l *queuedListener) Accept() (net.Conn, error) {
	if len(l.conns) == 0 {
		return nil, net.ErrClosed
	}
	conn := l.conns[0]
	l.conns = l.conns[1:]
	return conn, nil
}

func TestConnectionsOverTheRateAreClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := idleGate(t)
		_, err := s.lobby.Allow(lobby.Actor{Operator: true}, "192.0.2.7", 0)
		must(t, err)
		for from, want := range map[string]int{"192.0.2.1": 5, "192.0.2.2": 5, "10.0.0.1": 0, "192.0.2.7": 0} {
			inner, refused := new(queuedListener), 0
			for range s.connRates.burst + 5 {
				inner.conns = append(inner.conns, &fakeConn{from: from})
			}
			last := inner.conns[len(inner.conns)-1]
			paced := pacedListener{inner, s.connRates, s.http2Rates, func(netip.Addr, *denial) { refused++ }}
			for err = nil; err == nil; {
				_, err = paced.Accept()
			}
			if refused != want || last.closed != (want > 0) {
				t.Errorf("%s: %d are refused, want %d", from, refused, want)
			}
		}
	})
}

func TestTheConnectionsOfAnAddressShareARateForHTTP2(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := idleGate(t)
		inner := &queuedListener{conns: []*fakeConn{{from: "192.0.2.1"}, {from: "192.0.2.1"}, {from: "192.0.2.2"}}}
		paced := pacedListener{secure.NewListener(inner, &tls.Config{}, costlyWork), s.connRates, s.http2Rates, nil}
		for i, c := range []struct {
			bytes int
			want  time.Duration
		}{{s.http2Rates.burst, 0}, {s.http2Rates.perSecond, time.Second}, {s.http2Rates.burst, 0}} {
			conn, err := paced.Accept()
			must(t, err)
			if got := secure.CarrierOf(conn).HTTP2Delay(c.bytes); got != c.want {
				t.Errorf("connection %d waits %v, want %v", i, got, c.want)
			}
		}
	})
}
