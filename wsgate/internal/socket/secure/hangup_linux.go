package secure

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// hasHungUp reports whether the client has closed or reset its end, even behind bytes that are still unread.
func hasHungUp(conn net.Conn) (hungUp bool) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) {
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, 0) // -1 if it fails
			hungUp = ready > 0
		})
	}
	return hungUp || err != nil
}
