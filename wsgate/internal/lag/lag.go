// Package lag makes a connection as slow as a bad link, so that a game can be felt on one without leaving the machine.
package lag

import (
	"bufio"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"time"
)

// maxInFlight is how many reads may be on their way in one direction: some seconds of a game. Further ones wait.
const maxInFlight = 512

// A Link is the round trip that is added, and by how much that varies either way.
type Link struct{ RoundTrip, Jitter time.Duration }

// Slow returns a writer whose connection, once it is hijacked, has the link in its way.
func (l Link) Slow(w http.ResponseWriter) http.ResponseWriter {
	if l == (Link{}) {
		return w
	}
	return hijacker{w, l}
}

type hijacker struct {
	http.ResponseWriter
	link Link
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	raw, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	return h.link.Wrap(raw), buffers, nil
}

// Wrap returns the near end of the link, at whose far end conn is. Closing either closes the other, after what is on
// its way has arrived.
func (l Link) Wrap(conn net.Conn) net.Conn {
	near, far := net.Pipe()
	go l.carry(conn, far)
	go l.carry(far, conn)
	return near
}

func (l Link) carry(to, from net.Conn) {
	const writeWait = 10 * time.Second // or a reader that has stalled would hold this for good
	type packet struct {
		due   time.Time
		bytes []byte
	}
	packets := make(chan packet, maxInFlight)
	go func() {
		defer close(packets)
		for buffer := make([]byte, 4<<10); ; {
			n, err := from.Read(buffer)
			delay := (l.RoundTrip - l.Jitter + rand.N(2*l.Jitter+1)) / 2
			if n > 0 {
				packets <- packet{time.Now().Add(delay), slices.Clone(buffer[:n])}
			}
			if err != nil {
				return
			}
		}
	}()
	defer to.Close()
	for p := range packets { // in order, as TCP delivers: a late one holds up those behind it
		time.Sleep(time.Until(p.due))
		_ = to.SetWriteDeadline(time.Now().Add(writeWait)) // it fails only if Write will
		if _, err := to.Write(p.bytes); err != nil {
			from.Close()
		}
	}
}
