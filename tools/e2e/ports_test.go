package e2e

import (
	"fmt"
	"net"
	"os"
	"sync/atomic"
	"testing"
)

// These lie below the ports that systems give to outgoing connections, and to listeners that ask for any.
const firstPort, portCount = 20000, 12000

var portsTaken atomic.Int64

// freePort returns a port that no other test gets, even while nothing listens on it. It is for a server whose port must
// be known before it starts, or that starts again. Each process begins elsewhere, so that two can run at once.
func freePort(t *testing.T) int {
	t.Helper()
	for range portCount {
		port := firstPort + (os.Getpid()*997+int(portsTaken.Add(1)))%portCount
		if probe, err := net.Listen("tcp", onLoopback(port)); err == nil {
			check(t, probe.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

func onLoopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

// ownPorts returns the flags that put a server on the same ports at every start.
func ownPorts(t *testing.T) []string {
	t.Helper()
	return []string{"--http", onLoopback(freePort(t)), "--ssh", onLoopback(freePort(t))}
}
