package games

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
	"time"

	"sallyport/protocol"
)

// pipeQueue is how many messages may wait each way: seconds of them, where both ends look 30 times a second.
const pipeQueue = 256

var errBacklog = protocol.Refuse(protocol.ReasonBacklog, "Your game fell too far behind.")

// A pipe joins a room and a client in one process. Neither wakes the other: each looks at its own tick.
type pipe struct {
	toRoom   chan []byte
	toClient chan arrival
	life     context.Context
	end      context.CancelCauseFunc
	delay    pingDelay
}

// A pingDelay adds the player's own round trip to a Ping, which a client that runs on the server would not measure.
type pingDelay struct {
	echo func() // takes a round trip to the player
	busy atomic.Bool
}

// after calls send after a round trip. While one is under way, it drops the call.
func (d *pingDelay) after(send func()) {
	if d.busy.Swap(true) {
		return
	}
	go func() {
		d.echo()
		d.busy.Store(false)
		send()
	}()
}

type arrival struct {
	msg []byte
	at  time.Time
}

// The ends of a pipe: a lobby.Peer and a play.Connection.
type (
	roomEnd   struct{ *pipe }
	clientEnd struct{ *pipe }
)

func newPipe(echo func()) (roomEnd, clientEnd) {
	p := &pipe{toRoom: make(chan []byte, pipeQueue), toClient: make(chan arrival, pipeQueue)}
	p.delay.echo = echo
	p.life, p.end = context.WithCancelCause(context.Background())
	return roomEnd{p}, clientEnd{p}
}

func (p roomEnd) Receive() ([]byte, error) {
	select {
	case msg := <-p.toRoom:
		return msg, nil
	default:
		return nil, context.Cause(p.life)
	}
}

func (p roomEnd) Send(msg []byte) {
	select {
	case p.toClient <- arrival{bytes.Clone(msg), time.Now()}:
	default:
		p.end(errBacklog)
	}
}

func (roomEnd) Flush() {}

func (p roomEnd) Close(*protocol.Refusal) { p.end(io.EOF) }

func (p clientEnd) Receive() (msg []byte, at time.Time, err error) {
	err = context.Cause(p.life) // first, so that a Reject sent before the end is not missed
	select {
	case a := <-p.toClient:
		return a.msg, a.at, nil
	default:
		return nil, at, err
	}
}

// Send holds back the answer to a Ping for a round trip to the player, which makes that the ping that everybody sees.
func (p clientEnd) Send(msg []byte) {
	if pong, isPing := protocol.AppendEcho(nil, msg); isPing {
		p.delay.after(func() { roomEnd(p).Send(pong) })
	}
	select {
	case p.toRoom <- bytes.Clone(msg):
	default:
		p.end(errBacklog)
	}
}

func (p clientEnd) Close() { p.end(io.EOF) }
