package sshd

import (
	"errors"
	"net"
	"net/netip"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"sallyport/tools/terminal"
)

// A relabeled listener is on loopback, and says that its clients come from another address.
type relabeled struct {
	net.Listener
	from net.Addr
}

type relabeledConn struct {
	net.Conn
	from net.Addr
}

func (l relabeled) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return relabeledConn{conn, l.from}, err
}

func (c relabeledConn) RemoteAddr() net.Addr { return c.from }

// doorFor returns where to connect in order to come from 192.0.2.host.
func (s *testServer) doorFor(host byte) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.t, err)
	go func() { _ = s.Serve(relabeled{l, &net.TCPAddr{IP: net.IPv4(192, 0, 2, host)}}) }()
	return l.Addr().String()
}

func (s *testServer) openFrom(host byte) *terminal.Screen {
	s.t.Helper()
	screen := terminal.Dial(s.t, s.doorFor(host), terminal.ClientConfig(nil)).Open(terminal.Options{Width: 130, Height: 9})
	screen.WaitFor("keys=.")
	return screen
}

func (s *testServer) refuses(host byte) bool {
	client, err := gossh.Dial("tcp", s.doorFor(host), terminal.ClientConfig(nil))
	if err != nil {
		return true
	}
	defer client.Close()
	_, err = client.NewSession()
	return err != nil
}

func TestTheAddressWithTheMostMakesWayForOneWithNone(t *testing.T) {
	for name, lower := range map[string]func(*Limits){
		"connections": func(l *Limits) { l.Conns = 5 },
		"sessions":    func(l *Limits) { l.Channels = 5 },
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, programs("probe"), func(c *Config) { lower(&c.Limits) })
			few := []*terminal.Screen{s.openFrom(1), s.openFrom(1)}
			busy, idle, latest := s.openFrom(2), s.openFrom(2), s.openFrom(2)
			busy.Send("a")
			busy.WaitFor("keys=a.")
			if !s.refuses(1) {
				t.Error("an address that has places got another")
			}
			makesWay := func(screen *terminal.Screen, host byte) {
				s.openFrom(host)
				if why := receive(t, s.ended); !errors.Is(why, errMadeWay) {
					t.Fatalf("a session ended with %v", why)
				}
				screen.WaitFor("a newcomer got this place")
				eventually(t, "it has gone", func() bool { return s.Sessions() == 5 })
			}
			makesWay(idle, 3)
			makesWay(few[0], 4)
			makesWay(latest, 5)
			if !s.refuses(6) {
				t.Error("an address lost its last connection")
			}
		})
	}
}

func TestAnAllowedAddressDoesNotMakeWay(t *testing.T) {
	s := serve(t, programs("probe"), func(c *Config) {
		c.Limits.Conns, c.Lifted = 2, func(netip.Addr) bool { return true }
	})
	s.openFrom(1)
	s.openFrom(1)
	if !s.refuses(2) {
		t.Error("it made way")
	}
}
