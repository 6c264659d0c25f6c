package cluster

import (
	"errors"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

// These are the failures that a test cannot bring about on loopback. tools/e2e has the rest.
func TestAFailureToConnectIsExplained(t *testing.T) {
	for _, c := range []struct {
		err     error
		want    string
		passing bool
	}{
		{&net.OpError{Op: "dial", Err: &net.DNSError{Name: "nats", IsNotFound: true}}, "does not resolve", true},
		{&net.OpError{Op: "dial", Err: os.ErrDeadlineExceeded}, "firewall", true},
		{&net.OpError{Op: "dial", Err: syscall.EHOSTUNREACH}, "firewall", true},
		{&net.OpError{Op: "remote error", Err: errors.New("tls: certificate required")}, "--nats-cert", false},
	} {
		passing, err := explainDial(c.err)
		if passing != c.passing || !strings.Contains(err.Error(), c.want) || !errors.Is(err, c.err) {
			t.Errorf("%v: %v, and passing is %v", c.err, err, passing)
		}
	}
}
