// Package simnet joins real clients to a real lobby on simulated time, for tests.
package simnet

import (
	"bytes"
	"io"
	"math/rand/v2"
	"time"

	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/delay"
)

// A pipe is one direction of a TCP connection. It delays and stalls; a packet that it loses is sent again, and holds up
// the packets behind it.
type pipe struct {
	delay      time.Duration
	jitter     func() time.Duration // nil for none
	lose       func() bool          // nil for no loss
	sentAt     time.Duration        // of the last packet
	longLossAt time.Duration
	stallUntil time.Duration
	dead       bool       // it drops everything
	inFlight   delay.Line // each message after a byte of padding, so that an empty entry can close the pipe
}

// put sends msg or, with nil, closes the pipe.
func (p *pipe) put(now time.Duration, msg []byte) {
	if p.dead {
		return
	}
	arrives := now + p.delay
	if now > p.sentAt { // what is written at one time is one packet
		if p.jitter != nil {
			arrives += p.jitter()
		}
		repair := p.repair(now - p.sentAt)
		arrives, p.sentAt = arrives+repair, now
		if repair > longLoss {
			p.longLossAt = now
		}
	}
	if msg != nil {
		msg = append([]byte{0}, msg...)
	}
	p.inFlight.Put(max(arrives, p.stallUntil), msg)
}

// repair returns how much later a packet arrives for being lost, once or more. interval is the time between packets.
//
// Linux learns of a loss when a later packet is acknowledged, a round trip after the later packet was sent. It first
// allows a quarter of a round trip for reordering, on a timer that fires a little late. With no later packet, it
// probes.
func (p *pipe) repair(interval time.Duration) (late time.Duration) {
	const timerSlack, probeAfter = 4 * time.Millisecond, 200 * time.Millisecond
	roundTrip := 2 * p.delay
	for reordering := roundTrip / 4; p.lose != nil && p.lose(); reordering = 0 {
		late += roundTrip + max(min(interval, probeAfter), reordering) + timerSlack
	}
	return late
}

// take returns the next message that has arrived and when it did, or nil. The error is io.EOF if the pipe is closed.
func (p *pipe) take(now time.Duration) (msg []byte, arrived time.Duration, err error) {
	padded, arrived, ok := p.inFlight.Take(now)
	switch {
	case !ok:
		return nil, 0, nil
	case len(padded) == 0:
		return nil, arrived, io.EOF
	}
	return bytes.Clone(padded[1:]), arrived, nil
}

// A Quality is how good a link is.
type Quality struct {
	RoundTrip, Jitter time.Duration
	LossPercent       int
}

// TableOfLinks are the links for which docs/netcode.md has figures.
var TableOfLinks = func() (links []Quality) {
	const ms = time.Millisecond
	for _, roundTrip := range []time.Duration{0, 50 * ms, 150 * ms, 300 * ms} {
		links = append(links, Quality{roundTrip, 0, 0}, Quality{roundTrip, 30 * ms, 0})
	}
	return append(links, Quality{80 * ms, 0, 1}, Quality{80 * ms, 0, 2}, Quality{150 * ms, 0, 2})
}()

// A Link is a connection on simulated time. It is the lobby's Peer; Write, Read and Hangup are the client's end.
type Link struct {
	now      func() time.Duration
	up, down pipe
	unsent   [][]byte

	// Closed is whether the server has closed the connection, and Refusal why, if it said.
	Closed  bool
	Refusal *protocol.Refusal
}

// NewLink returns a link with the given round trip, on the clock now.
func NewLink(now func() time.Duration, roundTrip time.Duration) *Link {
	return &Link{now: now, up: pipe{delay: roundTrip / 2}, down: pipe{delay: roundTrip / 2}}
}

// SetDelay changes the round trip. Each message takes up to jitter longer still, in each direction.
func (l *Link) SetDelay(roundTrip, jitter time.Duration, random *rand.Rand) {
	for _, p := range []*pipe{&l.up, &l.down} {
		p.delay, p.jitter = roundTrip/2, func() time.Duration { return time.Duration(random.Int64N(int64(jitter) + 1)) }
	}
}

// SetLoss loses a share of the packets, such as 0.02, in each direction.
func (l *Link) SetLoss(share float64, random *rand.Rand) {
	var lose func() bool
	if share > 0 {
		lose = func() bool { return random.Float64() < share }
	}
	l.up.lose, l.down.lose = lose, lose
}

// longLoss is more than the server catches up.
const longLoss = time.Duration(match.MaxLate) * protocol.TickDuration

// LongLossAt returns when a packet was last sent that took longer than longLoss to repair, or 0.
func (l *Link) LongLossAt() time.Duration { return max(l.up.longLossAt, l.down.longLossAt) }

// Vanish leaves the connection half open: nothing more gets through, and neither end is told.
func (l *Link) Vanish() { l.up, l.down = pipe{dead: true}, pipe{dead: true} }

// Cut resets the connection: what is in flight is lost, and the server is told at once.
func (l *Link) Cut() {
	l.Vanish()
	l.up.inFlight.Put(0, nil)
}

// Backlog returns how many messages are on their way to the client.
func (l *Link) Backlog() int { return l.down.inFlight.Len() }

// StallUp holds back what the client sends from now on, so that none of it arrives until d later than the first would.
func (l *Link) StallUp(d time.Duration) { l.up.stallUntil = l.now() + l.up.delay + d }

// StallDown does the same to what the server sends.
func (l *Link) StallDown(d time.Duration) { l.down.stallUntil = l.now() + l.down.delay + d }

// Write sends msg to the server.
func (l *Link) Write(msg []byte) { l.up.put(l.now(), append([]byte{}, msg...)) }

// Hangup closes the client's end.
func (l *Link) Hangup() { l.up.put(l.now(), nil) }

// Read returns the next message that has reached the client and when it did, or nil.
func (l *Link) Read() (msg []byte, arrived time.Duration) {
	msg, arrived, _ = l.down.take(l.now()) // only the client closes its pipe
	return msg, arrived
}

// Receive implements lobby.Peer.
func (l *Link) Receive() ([]byte, error) {
	msg, arrived, err := l.up.take(l.now())
	if pong, isPing := protocol.AppendEcho(nil, msg); isPing {
		l.down.put(arrived, pong)
	}
	return msg, err
}

// Send implements lobby.Peer.
func (l *Link) Send(msg []byte) { l.unsent = append(l.unsent, bytes.Clone(msg)) }

// SetWatching implements lobby.Peer.
func (*Link) SetWatching(bool) {}

// Flush implements lobby.Peer.
func (l *Link) Flush() {
	for _, msg := range l.unsent {
		l.down.put(l.now(), msg)
	}
	l.unsent = nil
}

// Close implements lobby.Peer.
func (l *Link) Close(why *protocol.Refusal) {
	if l.Closed {
		panic("simnet: a peer was closed twice")
	}
	l.Closed, l.Refusal = true, why
}
