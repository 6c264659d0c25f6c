package socket_test

import (
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"sallyport/wsgate/internal/socket/secure"
)

// packetsSent asks the kernel, which sees every write however it was made. No write is held back to join the next.
func (p *pair) packetsSent() (n uint32) {
	p.Helper()
	tcp := p.socket
	if carrier := secure.CarrierOf(tcp); carrier != nil {
		tcp = carrier.Conn
	}
	raw, err := tcp.(syscall.Conn).SyscallConn()
	p.must(err)
	p.must(raw.Control(func(fd uintptr) {
		info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO)
		p.must(err)
		n = info.Data_segs_out
	}))
	return n
}

func TestATicksMessagesLeaveInOnePacket(t *testing.T) {
	eachTransport(t, func(p *pair) {
		before := p.packetsSent()
		p.server.Flush()
		scratch := make([]byte, 100)
		for i := range 5 {
			copy(scratch, filled(100, i))
			p.server.Send(scratch)
		}
		p.server.Flush()
		for i := range 5 {
			p.clientGets(filled(100, i))
		}
		if packets := p.packetsSent() - before; packets != 1 {
			p.Errorf("%d packets, want 1", packets)
		}
	})
}
