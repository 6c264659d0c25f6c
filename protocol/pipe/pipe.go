// Package pipe is a client's end of a connection to a room, for a loop that must never wait.
package pipe

import (
	"bytes"
	"context"
	"io"
	"time"
)

// A Connection carries messages to a room and back. No method may block. One goroutine may receive, and any may send.
type Connection interface {
	// Receive returns the next message and when it arrived, or nil if none waits. An error ends the connection.
	Receive() (msg []byte, at time.Time, err error)
	// Send queues a copy of msg.
	Send(msg []byte)
	Close()
}

// A Dialer connects to the room with a code or, if the code is empty, to a new room.
type Dialer func(ctx context.Context, code string, watch bool) (Connection, error)

// Capacity is how many messages may wait each way: several seconds of play, after which the link counts as dead.
const Capacity = 256

// An Arrival is a message for the client, and when it came.
type Arrival struct {
	Msg []byte
	At  time.Time
}

// A Pipe is a Connection made of two queues. Its fields are for the other end, which is a socket or a room.
type Pipe struct {
	Sent    chan []byte
	Arrived chan Arrival
	Life    context.Context // its cause is what Receive returns after the last message
	End     context.CancelCauseFunc

	backlog error
}

// New returns a Pipe that ends with ctx, or with the error backlog once too much of what was sent is left waiting.
func New(ctx context.Context, backlog error) *Pipe {
	p := &Pipe{Sent: make(chan []byte, Capacity), Arrived: make(chan Arrival, Capacity), backlog: backlog}
	p.Life, p.End = context.WithCancelCause(ctx)
	return p
}

// Receive implements Connection.
func (p *Pipe) Receive() (msg []byte, at time.Time, err error) {
	err = context.Cause(p.Life) // first, so that a Reject sent before the end is not missed
	select {
	case a := <-p.Arrived:
		return a.Msg, a.At, nil
	default:
		return nil, at, err
	}
}

// Send implements Connection.
func (p *Pipe) Send(msg []byte) {
	select {
	case p.Sent <- bytes.Clone(msg):
	default:
		p.End(p.backlog)
	}
}

// Close implements Connection.
func (p *Pipe) Close() { p.End(io.EOF) }
