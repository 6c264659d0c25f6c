package host

import (
	"errors"
	"testing"

	"sallyport/protocol"
	"sallyport/protocol/relay"
	"sallyport/wsgate/internal/socket"
)

func TestAPeerKeepsTheGatesRules(t *testing.T) {
	link := new(uplink)
	newPeer := func(number relay.Peer) *peer { return &peer{link: link, number: number, budget: socket.NewBudget()} }
	end := func(p *peer) error {
		for {
			if msg, err := p.Receive(); msg == nil {
				return err
			}
		}
	}
	pest, slow, ann := newPeer(1), newPeer(2), newPeer(3)
	for range 10_000 {
		pest.arrive((&protocol.Ping{}).Append(nil))
		slow.Send(make([]byte, 100))
	}
	flood, backlog := end(pest), end(slow)
	if !errors.Is(flood, socket.ErrFlood) || !errors.Is(backlog, socket.ErrBacklog) {
		t.Errorf("they ended with %v and %v", flood, backlog)
	}

	// Its Pong waits for no tick, and for one frame of each of the others.
	ann.arrive((&protocol.Ping{Clock: 7}).Append(nil))
	link.nextTurn()
	link.nextTurn()
	if got := link.nextTurn(); string(got) != "\x03\x03\x00\x09\x07\x00\x00\x00" {
		t.Errorf("the third frame is %x", got)
	}
}
