package games

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/protocol"
	"sallyport/protocol/pipe"
)

func TestAPongWaitsForTheRoundTripToThePlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip = 80 * time.Millisecond
		room, client := newPipe(func() { time.Sleep(roundTrip) })
		sent := time.Now()
		client.Send((&protocol.Ping{Clock: 7}).Append(nil))
		if msg, _ := room.Receive(); protocol.TypeOf(msg) != protocol.TypePing {
			t.Errorf("the room got %v", msg)
		}
		time.Sleep(time.Second)
		var pong protocol.Pong
		if msg, at, _ := client.Receive(); pong.Decode(msg) != nil || pong.Clock != 7 || at.Sub(sent) != roundTrip {
			t.Errorf("the client got %v after %v", msg, at.Sub(sent))
		}
	})
}

func TestAPipeThatIsNotReadEnds(t *testing.T) {
	room, _ := newPipe(nil)
	for range pipe.Capacity + 1 {
		room.Send([]byte{1})
	}
	if _, err := room.Receive(); !errors.Is(err, errBacklog) {
		t.Errorf("got %v", err)
	}
}
