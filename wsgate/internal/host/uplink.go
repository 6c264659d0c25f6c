package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/protocol/lazy"
	"sallyport/protocol/relay"
	"sallyport/wsgate/dial"
	"sallyport/wsgate/internal/socket"
)

// maxSilence is three pings missed in a row.
const maxSilence = 4 * socket.PingEvery

// maxURL leaves room for a host link in the text of a message.
const maxURL = 160

// What the relay says is printed and put into links, so it must look as it should.
var (
	plainWord = lazy.Regexp(`^[0-9A-Za-z]{1,32}$`)
	plainURL  = lazy.Regexp(`^https?://[][0-9A-Za-z.:_-]+[/\w.~-]*$`)
)

// An uplink is one connection to the relay, and the guests that came by it.
type uplink struct {
	conn   *dial.Conn
	room   relay.Room
	invite string
	wake   chan struct{} // the writer

	peers map[relay.Peer]*peer // the reader's alone

	mu    sync.Mutex // also for the peers' fields
	turns []*peer    // the peers with something to send, the next first
}

// connect opens a relay room or, with a token, takes one back.
func connect(ctx context.Context, route *dial.Route, token string) (*uplink, error) {
	options := dial.Options{MaxMessage: relay.HeaderBytes + relay.MaxMessage, MaxSilence: maxSilence}
	if token != "" {
		options.Subprotocols, options.First = []string{relay.Resume}, []byte(token)
	}
	conn, err := route.Open(ctx, "/relay", options, nil)
	if err != nil {
		return nil, err
	}
	server := route.Home
	u := &uplink{conn: conn, wake: make(chan struct{}, 1), peers: map[relay.Peer]*peer{}}
	frame, err := u.next()
	if err == nil && (frame.Kind != relay.Open || u.room.Decode(frame.Body) != nil ||
		!plainWord().MatchString(u.room.Code) || !plainWord().MatchString(u.room.Token)) {
		err = fmt.Errorf("%s does not answer as a relay does", server.Server())
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	if public := conn.Header.Get(relay.PublicURLHeader); len(public) <= maxURL && plainURL().MatchString(public) {
		if parsed, err := dial.Parse(public); err == nil {
			server = parsed
		}
	}
	u.invite = server.Server() + dial.Link{Code: u.room.Code}.Path()
	return u, nil
}

func (u *uplink) next() (frame relay.Frame, err error) {
	msg, err := u.conn.Read()
	if err == nil {
		err = frame.Decode(msg)
	}
	return frame, err
}

// serve shows the relay's guests to the lobby until the link fails. If ctx ends first, it closes the relay's room.
func (u *uplink) serve(ctx context.Context, rooms *lobby.Lobby) error {
	defer context.AfterFunc(ctx, func() {
		_ = u.conn.SayGoodbye(protocol.ReasonClosed) // failing that, the room waits like any that is empty
		time.AfterFunc(socket.Linger, func() { u.conn.Close() })
	})()
	writing, stop := context.WithCancel(ctx)
	var writer sync.WaitGroup
	writer.Go(func() { u.write(writing) })
	err := u.read(rooms)
	stop()
	u.conn.Close()
	writer.Wait()
	for number := range u.peers {
		u.forget(number)
	}
	return err
}

// read skips kinds that it does not know, so that a newer relay may have more.
func (u *uplink) read(rooms *lobby.Lobby) error {
	for {
		frame, err := u.next()
		if err != nil {
			return err
		}
		switch p := u.peers[frame.Peer]; {
		case frame.Kind == relay.Joined && (p != nil || len(frame.Body) == 0 || len(u.peers) == relay.MaxGuests):
			return errors.New("the relay announced a guest that there cannot be")
		case frame.Kind == relay.Joined:
			p = &peer{link: u, number: frame.Peer, budget: socket.NewBudget()}
			u.peers[p.number] = p
			rooms.Admit(p, lobby.Arrival{Code: u.room.Code, Watch: frame.Body[0] == 1, Address: p.address()})
		case frame.Kind == relay.Data && p != nil:
			p.arrive(frame.Body)
		case frame.Kind == relay.Left && p != nil:
			u.forget(p.number)
		}
	}
}

func (u *uplink) forget(number relay.Peer) {
	u.mu.Lock()
	defer u.mu.Unlock()
	p := u.peers[number]
	delete(u.peers, number)
	p.end(io.EOF)
	p.outbox, p.closed = queue{}, true
}

// write keeps below the relay's rate, whatever guests provoke by pinging, or by coming and going. It saves up only a
// second, and leaves the rest of the burst to the network.
func (u *uplink) write(ctx context.Context) {
	messages := rate.NewLimiter(rate.Limit(relay.HostRate.Messages)*0.95, relay.HostRate.Messages) // pongs count too
	bytes := rate.NewLimiter(rate.Limit(relay.HostRate.Bytes), relay.HostRate.Bytes)
	for ctx.Err() == nil {
		frame := u.nextTurn()
		if frame == nil {
			select {
			case <-u.wake:
			case <-ctx.Done():
			}
			continue
		}
		if messages.Wait(ctx) != nil || bytes.WaitN(ctx, len(frame)) != nil || u.conn.Write(frame) != nil {
			return // the reader learns why
		}
	}
}

// nextTurn returns a frame of each peer in turn, so that a peer who is sent too much delays only itself.
func (u *uplink) nextTurn() (frame []byte) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for frame == nil && len(u.turns) > 0 {
		p := u.turns[0]
		u.turns = u.turns[1:]
		frame = p.outbox.take()
		if len(p.outbox.messages) > 0 {
			u.turns = append(u.turns, p)
		}
	}
	return frame
}
