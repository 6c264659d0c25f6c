package socket

import (
	"bytes"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/protocol/relay"
)

const (
	// PingEvery keeps a silent protocol's live socket well short of the 5 s after which it would have to make way.
	PingEvery = 2 * time.Second
	// maxPipeSilence is the same as a room allows its players.
	maxPipeSilence = 30 * time.Second
)

var (
	errPipeSilent  = protocol.Refuse(protocol.ReasonSilent, "No ping was answered for %v.", maxPipeSilence)
	errPipeTooLong = protocol.Refuse(protocol.ReasonMalformed, "A message may have at most %d bytes.", relay.MaxMessage)
)

// PipeLimits are what one end of a relay may do.
type PipeLimits struct {
	rate                       relay.Rate
	messageBytes, backlogBytes int
}

var (
	// GuestLimits let a second of all that a host may send wait for one guest.
	GuestLimits = PipeLimits{relay.GuestRate, relay.MaxMessage, relay.HostRate.Bytes}
	// HostLimits let the bursts of all guests wait at once, so that they cannot get a sound host cut off.
	HostLimits = PipeLimits{
		relay.HostRate, relay.HeaderBytes + relay.MaxMessage,
		relay.MaxGuests*relay.BurstSeconds*relay.GuestRate.Bytes + 1<<20,
	}
)

// A Pipe is a WebSocket of the relay, and a lobby.Line. It carries somebody else's protocol, so it reads nothing in a
// message, passes each on as it arrives, and asks by WebSocket's own pings whether the client is still there.
type Pipe struct {
	stream *Stream
	limits PipeLimits
	wake   chan struct{} // the writer
	ended  chan error    // holds the first cause

	// The reader's alone.
	messages, bytes *rate.Limiter
	message         bytes.Buffer
}

// UpgradePipe is Upgrade for the relay. header is added to the handshake's answer.
func UpgradePipe(w http.ResponseWriter, r *http.Request, header http.Header, t *Traffic, l PipeLimits) (*Pipe, error) {
	stream, err := upgrade(w, r, header, t)
	if err != nil {
		return nil, err
	}
	// As with MaxFramingBytes, but for the longest message in frames of a few bytes.
	stream.link.source, stream.link.maxFramingBytes = stream.Socket(), 2*l.messageBytes
	return &Pipe{
		stream: stream, limits: l, wake: make(chan struct{}, 1), ended: make(chan error, 1),
		messages: rate.NewLimiter(rate.Limit(l.rate.Messages), relay.BurstSeconds*l.rate.Messages),
		bytes:    rate.NewLimiter(rate.Limit(l.rate.Bytes), relay.BurstSeconds*l.rate.Bytes),
	}, nil
}

// Run moves the bytes between the socket and jack, which is nil if the lobby has closed the Pipe already. It returns
// when the connection has ended, at most Linger after Close.
func (p *Pipe) Run(jack lobby.RelayEnd) {
	var halves sync.WaitGroup
	halves.Go(func() { p.stream.KeepWriting(p.wake) })
	halves.Go(func() {
		if jack != nil {
			p.end(p.read(jack))
		}
		p.stream.Discard()
	})
	if jack != nil {
		jack.Disconnected(p.watch())
	}
	halves.Wait()
	p.stream.Socket().Close()
}

// watch pings until the connection must end, and returns why.
func (p *Pipe) watch() error {
	beat := time.NewTicker(PingEvery)
	defer beat.Stop()
	// Silence is counted in pings, since none is sent while the server does not run.
	for silence, heard := time.Duration(0), p.LastHeard(); ; {
		select {
		case cause := <-p.ended:
			return cause
		case <-p.stream.Finished():
			return io.ErrClosedPipe
		case <-beat.C:
			silence += PingEvery
			if latest := p.LastHeard(); latest.After(heard) {
				silence, heard = 0, latest
			}
			if silence >= maxPipeSilence {
				return errPipeSilent
			}
			if refusal := p.send(websocket.PingMessage, nil); refusal != nil {
				return refusal
			}
		}
	}
}

func (p *Pipe) end(cause error) {
	select {
	case p.ended <- cause:
	default:
	}
}

func (p *Pipe) read(jack lobby.RelayEnd) error {
	ws := p.stream.ws
	ws.SetPongHandler(func(payload string) error { return p.spend(len(payload)) })
	ws.SetPingHandler(func(payload string) error {
		if refusal := p.send(websocket.PongMessage, []byte(payload)); refusal != nil {
			return refusal
		}
		return p.spend(len(payload))
	})
	for {
		err := p.next()
		if websocket.IsCloseError(err, protocol.ReasonClosed.CloseCode()) {
			return lobby.ErrFarewell
		}
		if err != nil {
			return blame(err)
		}
		jack.Deliver(p.message.Bytes())
	}
}

func (p *Pipe) next() error {
	kind, body, err := p.stream.ws.NextReader()
	if err != nil {
		return err
	}
	if kind != websocket.BinaryMessage {
		return ErrText
	}
	p.message.Reset()
	_, err = p.message.ReadFrom(io.LimitReader(body, int64(p.limits.messageBytes)+1))
	switch {
	case err != nil:
		return err
	case p.message.Len() > p.limits.messageBytes:
		return errPipeTooLong
	}
	return p.spend(p.message.Len())
}

// spend charges for a message or a control frame, and for another with each kilobyte of mere framing.
func (p *Pipe) spend(size int) error {
	now, link := time.Now(), &p.stream.link
	cost := 1 + max(link.framingBytes-size, 0)>>10
	link.framingBytes = 0
	if !p.messages.AllowN(now, cost) || !p.bytes.AllowN(now, size) {
		return protocol.Refuse(protocol.ReasonFlood,
			"You sent too much, too fast: the limit is %d messages and %d kB a second.",
			p.limits.rate.Messages, p.limits.rate.Bytes>>10)
	}
	p.stream.inbox.hear(now)
	return nil
}

// Send implements lobby.Line.
func (p *Pipe) Send(msg []byte) *protocol.Refusal { return p.send(websocket.BinaryMessage, msg) }

func (p *Pipe) send(kind int, payload []byte) *protocol.Refusal {
	p.stream.sending.Lock()
	defer p.stream.sending.Unlock()
	if len(p.stream.link.peek())+len(payload) > p.limits.backlogBytes {
		return ErrBacklog
	}
	p.stream.link.writeFrame(kind, payload)
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return nil
}

// Unsent implements lobby.Line.
func (p *Pipe) Unsent() int { return len(p.stream.link.peek()) }

// Close implements lobby.Line.
func (p *Pipe) Close(why *protocol.Refusal) { p.stream.Close(why) }

// LastHeard implements Held.
func (p *Pipe) LastHeard() time.Time { return p.stream.LastHeard() }

// Refuse implements Held.
func (p *Pipe) Refuse(why *protocol.Refusal) { p.end(why) }

// Abort implements Held.
func (p *Pipe) Abort() { p.stream.Abort() }
