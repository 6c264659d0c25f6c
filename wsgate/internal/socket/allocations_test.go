// The race detector empties the pool of buffers that crypto/tls writes from.

//go:build !race

package socket_test

import (
	"testing"

	"sallyport/protocol"
)

func TestATickAllocatesNothing(t *testing.T) {
	eachTransport(t, func(p *pair) {
		snapshot := filled(140, int(protocol.TypeSnapshot))
		packet, raw := make([]byte, 1500), p.wire.Conn
		allocations := testing.AllocsPerRun(200, func() {
			_, err := p.server.Receive()
			p.must(err)
			p.server.Send(snapshot)
			p.server.Flush()
			_, err = raw.Read(packet)
			p.must(err)
		})
		if allocations > 0 {
			p.Errorf("%v allocations a tick", allocations)
		}
	})
}
