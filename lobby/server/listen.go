package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
)

// Listen listens on the address that a flag gives. Its errors name that flag.
func (s *Server) Listen(flag, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	if errors.Is(err, os.ErrPermission) && runtime.GOOS == "linux" {
		program, _ := os.Executable()
		return nil, fmt.Errorf("cannot listen on %s: this user has no right to ports below 1024; grant it with "+
			"`sudo setcap cap_net_bind_service=+ep %s`, or choose another address with --%s", address, program, flag)
	}
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s: %w; choose another address with --%s", address, cause.Err, flag)
	}
	if err != nil {
		return nil, UsageError{fmt.Errorf("--%s must be an address such as :8080 or 127.0.0.1:8080: %w", flag, err)}
	}
	s.listening = append(s.listening, flag, listener.Addr())
	return listener, nil
}

// PublicAddress returns the host and port at which others reach l. host may be empty.
func PublicAddress(host string, l net.Listener) string {
	bound, port, _ := net.SplitHostPort(l.Addr().String())
	if host == "" && net.ParseIP(bound).IsUnspecified() {
		host = lanAddress()
	}
	return net.JoinHostPort(cmp.Or(host, bound), port)
}

// lanAddress returns the first IPv4 address that a friend in the same room could reach. Interfaces are listed in the
// order they were made, which puts real interfaces before containers and tunnels.
func lanAddress() string {
	interfaces, _ := net.Interfaces() // without any, localhost still works
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			if n, ok := address.(*net.IPNet); ok && i.Flags&net.FlagRunning != 0 && n.IP.To4() != nil && n.IP.IsGlobalUnicast() {
				return n.IP.String()
			}
		}
	}
	return "localhost"
}
