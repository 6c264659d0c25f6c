// Package portable drives a WebSocket with one goroutine that reads and one that writes, which works on every system.
// The room touches only the two buffers between them, so it never waits for the network.
package portable

import (
	"sync"

	"sallyport/wsgate/internal/socket"
)

type conn struct {
	*socket.Stream
	wake chan struct{}
}

// Drive is a socket.Transport.
func Drive(stream *socket.Stream) socket.Conn { return &conn{stream, make(chan struct{}, 1)} }

func (c *conn) Run() {
	var writer sync.WaitGroup
	writer.Go(func() { c.KeepWriting(c.wake) })
	c.ReadMessages(c.Socket(), c.Flush)
	c.Discard()
	writer.Wait()
	c.Socket().Close()
}

// Flush wakes the writer, if there is work for it.
func (c *conn) Flush() {
	if c.HasUnsent() {
		select {
		case c.wake <- struct{}{}:
		default:
		}
	}
}
