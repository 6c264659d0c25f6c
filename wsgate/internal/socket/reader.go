package socket

import (
	"errors"
	"io"
	"net"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"sallyport/protocol"
)

// A reader is the state of whatever fills a connection's inbox.
type reader struct {
	stream  *Stream
	idle    bool // ReadMessages waits for the first byte of a message
	flush   func()
	budget  *rate.Limiter
	message []byte // has a byte more than a message may, which shows one to be too long
	pong    []byte
}

// ReadMessages reads messages from source, for Receive, until it fails or breaks a rule. It answers Pings on the way,
// and calls flush to have the answers sent.
func (s *Stream) ReadMessages(source io.Reader, flush func()) {
	s.link.source = source
	r := &s.reader
	*r = reader{stream: s, flush: flush, budget: NewBudget(), message: make([]byte, protocol.MaxClientMessage+1)}
	s.ws.SetPongHandler(func(string) error { return r.spend(time.Now()) })
	s.ws.SetPingHandler(func(payload string) error {
		if err := r.spend(time.Now()); err != nil {
			return err
		}
		s.send(websocket.PongMessage, []byte(payload))
		flush()
		return nil
	})
	s.inbox.end(r.readUntilError())
}

// ReadShortFrames is a shortcut for a transport whose ReadMessages waits in a coroutine. It takes the short frames with
// which p starts, and returns the rest, which is for ReadMessages. ok is false if the connection has ended.
func (s *Stream) ReadShortFrames(p []byte) (rest []byte, ok bool) {
	if !s.reader.idle {
		return p, true
	}
	now := time.Now()
	msg, rest, found := cutShortFrame(p)
	for ; found; msg, rest, found = cutShortFrame(rest) {
		if err := s.reader.accept(msg, now); err != nil {
			s.inbox.end(err)
			return nil, false
		}
	}
	s.link.traffic.Received.Add(int64(len(p) - len(rest)))
	return rest, true
}

func (r *reader) readUntilError() error {
	for {
		r.idle = true
		_, err := r.stream.link.readAhead.Peek(1)
		r.idle = false
		if err != nil {
			return blame(err)
		}
		msg, err := r.next()
		if err != nil {
			return blame(err)
		}
		if err := r.accept(msg, time.Now()); err != nil {
			return err
		}
	}
}

func (r *reader) accept(msg []byte, now time.Time) error {
	if err := r.spend(now); err != nil {
		return err
	}
	if err := r.stream.inbox.put(msg, now); err != nil {
		return err
	}
	if pong, ok := protocol.AppendEcho(r.pong[:0], msg); ok {
		r.pong = pong
		r.stream.Send(pong)
		r.flush()
	}
	return nil
}

// next reads one message. It keeps the size limit itself, because gorilla's would close before the Reject is sent.
func (r *reader) next() ([]byte, error) {
	kind, body, err := r.stream.ws.NextReader()
	if err != nil {
		return nil, err
	}
	if kind != websocket.BinaryMessage {
		return nil, ErrText
	}
	for size := 0; ; {
		n, err := body.Read(r.message[size:])
		size += n
		most := protocol.TypeOf(r.message[:size]).MaxSize()
		if size == len(r.message) && size <= most { // few connections ever send a long Message
			r.message = append(r.message, make([]byte, most+1-size)...)
		}
		switch {
		case size > most:
			return nil, ErrTooLong
		case err == io.EOF:
			return r.message[:size], nil
		case err != nil:
			return nil, err
		}
	}
}

// spend charges the budget for a whole message or control frame, and again for each kilobyte that it took to frame.
func (r *reader) spend(now time.Time) error {
	link := &r.stream.link
	cost := 1 + max(link.framingBytes, link.recordBytes/2)>>10
	link.framingBytes, link.recordBytes = 0, 0
	if !r.budget.AllowN(now, cost) {
		return ErrFlood
	}
	return nil
}

// blame turns gorilla's complaints about framing, which have no type of their own, into a Refusal. Gorilla has by then
// sent close code 1002 with the cause, as WebSocket requires, so the Refusal is only logged.
func blame(err error) error {
	var (
		refusal *protocol.Refusal
		closed  *websocket.CloseError
		network net.Error
	)
	if errors.As(err, &refusal) || errors.As(err, &closed) || errors.As(err, &network) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	return protocol.Malformed("WebSocket", err)
}
