// Package pending holds connections until they have said Hello. No room is made or disturbed before the Hello.
package pending

import (
	"errors"
	"slices"
	"sync"
	"time"

	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/peer"
	"sallyport/protocol"
)

const (
	helloWait = 10 * time.Second
	// overLimitWait is the helloWait of an address over the guess limit. It is enough for a Hello that was sent at
	// once, and a relay's guest, who sends no Hello, is told sooner that it must wait.
	overLimitWait = 2 * time.Second
	// maxConns bounds the connections that have yet to say Hello, from all addresses together.
	maxConns = 4096
)

// A Conn is a connection that has yet to say Hello.
type Conn struct {
	peer.Conn
	Since time.Time
	// OverGuessLimit says that its address has guessed too often, so that only a Hello, with a token, can help it.
	OverGuessLimit bool
	// Greet takes the connection over when its Hello has come.
	Greet func(protocol.Hello)
	// Refuse ends a connection that has failed or been refused.
	Refuse func(cause error)
}

// A List is the connections that wait. Add may be called from any goroutine, but the other methods are not safe for
// concurrent use.
type List struct {
	mu      sync.Mutex
	arrived []Conn // since the last Step
	count   int    // of arrived and waiting together
	closed  bool

	waiting []Conn
}

// Add adds c, or says why it cannot.
func (l *List) Add(c Conn) *protocol.Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closed:
		return peer.ErrStopping
	case l.count >= maxConns:
		return protocol.Refuse(protocol.ReasonFull, "The server is busy. Try again in a moment.")
	}
	l.arrived, l.count = append(l.arrived, c), l.count+1
	return nil
}

// Empty reports whether no connection waits.
func (l *List) Empty() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.count == 0
}

func (l *List) collect(closing bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting, l.arrived...)
	l.arrived, l.count, l.closed = nil, len(l.waiting), l.closed || closing
}

// Close sends away the waiting connections, and refuses all later connections.
func (l *List) Close() {
	l.collect(true)
	for _, c := range l.waiting {
		c.Refuse(peer.ErrStopping)
	}
	l.waiting = nil
}

// Step greets the connections whose Hello has come, and ends the connections that have taken too long.
func (l *List) Step(now time.Time) {
	l.collect(false)
	l.waiting = slices.DeleteFunc(l.waiting, func(c Conn) bool {
		done, err := c.poll(now)
		if err != nil {
			c.Refuse(err)
		}
		return done || err != nil
	})
}

func (c *Conn) poll(now time.Time) (greeted bool, err error) {
	msg, err := c.Peer.Receive()
	noHello := protocol.TypeOf(msg) != protocol.TypeHello && (msg != nil || now.Sub(c.Since) >= overLimitWait)
	switch {
	case err != nil:
		return false, err
	case c.OverGuessLimit && noHello:
		return false, limits.ErrGuessing
	case msg == nil && now.Sub(c.Since) >= helloWait:
		return false, protocol.Refuse(protocol.ReasonSilent, "No Hello came within %v.", helloWait)
	case msg == nil:
		return false, nil
	}
	hello, refusal := readHello(msg)
	if refusal != nil {
		return false, refusal
	}
	c.Greet(hello)
	return true, nil
}

func readHello(msg []byte) (hello protocol.Hello, refusal *protocol.Refusal) {
	if protocol.TypeOf(msg) != protocol.TypeHello {
		return hello, peer.Unexpected(msg)
	}
	switch err := hello.Decode(msg); {
	case errors.Is(err, protocol.ErrVersion):
		refusal = protocol.Refuse(protocol.ReasonVersion,
			"This server speaks version %d of the protocol, and your game another. Reload or update it.", protocol.Version)
	case errors.Is(err, protocol.ErrName):
		refusal = peer.BadName(string(hello.Name))
	case err != nil:
		refusal = protocol.Malformed("Hello", err)
	}
	return hello, refusal
}
