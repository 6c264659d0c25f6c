package games

import (
	"testing"

	"sallyport/protocol"
)

func TestAPingToAnotherNodeGoesByThePlayer(t *testing.T) {
	sent, echoed := make(sink, 3), make(chan struct{})
	d := &remoteConn{Connection: recorder{sink: sent}, delay: pingDelay{echo: func() { <-echoed }}}
	d.Send((&protocol.Ping{}).Append(nil))
	d.Send((&protocol.Control{}).Append(nil))
	if first := <-sent; first != protocol.TypeControl {
		t.Fatalf("message %d went first", first)
	}
	close(echoed)
	if second := <-sent; second != protocol.TypePing {
		t.Errorf("message %d went second", second)
	}
}

type sink chan protocol.Type

type recorder struct {
	*clientEnd
	sink sink
}

func (r recorder) Send(msg []byte) { r.sink <- protocol.TypeOf(msg) }
