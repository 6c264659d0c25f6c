package socket_test

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/protocol/relay"
	"sallyport/wsgate/internal/socket"
)

// A piped is a Pipe and its client, in memory and on simulated time. It is the Pipe's lobby.RelayEnd too.
type piped struct {
	*socket.Pipe
	t         *testing.T
	client    *websocket.Conn
	delivered atomic.Int64
	unplugged chan error
}

func (p *piped) Deliver([]byte) { p.delivered.Add(1) }

func (p *piped) Disconnected(cause error) {
	why, _ := errors.AsType[*protocol.Refusal](cause)
	p.Close(why)
	p.unplugged <- cause
}

type hijackable struct {
	http.ResponseWriter
	conn net.Conn
}

func (h hijackable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.conn, bufio.NewReadWriter(bufio.NewReader(h.conn), bufio.NewWriter(h.conn)), nil
}

func withPipe(t *testing.T, limits socket.PipeLimits, test func(p *piped)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		p, done := &piped{t: t, unplugged: make(chan error, 1)}, make(chan struct{})
		go func() {
			defer close(done)
			r, err := http.ReadRequest(bufio.NewReader(far))
			if err == nil {
				p.Pipe, err = socket.UpgradePipe(hijackable{httptest.NewRecorder(), far}, r, nil, new(socket.Traffic), limits)
			}
			if err != nil {
				t.Error(err)
				return
			}
			p.Run(p)
		}()
		dialer := websocket.Dialer{NetDialContext: func(context.Context, string, string) (net.Conn, error) {
			return near, nil
		}}
		client, response, err := dialer.Dial("ws://relay.example/", nil)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		p.client = client
		test(p)
		client.Close()
		<-done
	})
}

func (p *piped) write(count, size int) {
	for range count {
		if err := p.client.WriteMessage(websocket.BinaryMessage, make([]byte, size)); err != nil {
			p.t.Fatal(err)
		}
	}
	synctest.Wait()
}

func (p *piped) isOpenAfter(delivered int) {
	p.t.Helper()
	if got := p.delivered.Load(); got != int64(delivered) || len(p.unplugged) > 0 {
		p.t.Fatalf("%d messages came, want %d; ended: %v", got, delivered, len(p.unplugged) > 0)
	}
}

// isClosed checks that the client is told a reason, by nothing but the close code.
func (p *piped) isClosed(want protocol.Reason) {
	p.t.Helper()
	p.client.SetPingHandler(func(string) error { return nil })
	if _, msg, err := p.client.ReadMessage(); !websocket.IsCloseError(err, want.CloseCode()) {
		p.t.Errorf("got %x, %v; want to be closed as %v", msg, err, want)
	}
}

func TestAPipeKeepsItsRatesAndSizes(t *testing.T) {
	for _, end := range []struct {
		limits  socket.PipeLimits
		rate    relay.Rate
		longest int
	}{
		{socket.GuestLimits, relay.Rate{Messages: 240, Bytes: 64 << 10}, 64 << 10},
		{socket.HostLimits, relay.Rate{Messages: 4000, Bytes: 1 << 20}, 64<<10 + 3},
	} {
		for size, perSecond := range map[int]int{0: end.rate.Messages, 32 << 10: end.rate.Bytes / (32 << 10)} {
			withPipe(t, end.limits, func(p *piped) {
				p.write(relay.BurstSeconds*perSecond, size)
				time.Sleep(time.Second)
				p.write(perSecond, size)
				p.isOpenAfter((relay.BurstSeconds + 1) * perSecond)
				p.write(1, size)
				p.isClosed(protocol.ReasonFlood)
			})
		}
		withPipe(t, end.limits, func(p *piped) {
			p.write(1, end.longest)
			p.isOpenAfter(1)
			p.write(1, end.longest+1)
			p.isClosed(protocol.ReasonMalformed)
		})
	}
}

func TestAPipeTakesNoText(t *testing.T) {
	withPipe(t, socket.GuestLimits, func(p *piped) {
		if err := p.client.WriteMessage(websocket.TextMessage, []byte("hi")); err != nil {
			p.t.Fatal(err)
		}
		p.isClosed(protocol.ReasonMalformed)
	})
}

func TestAPipeLivesByPings(t *testing.T) {
	withPipe(t, socket.GuestLimits, func(p *piped) {
		go p.client.ReadMessage() //nolint:errcheck // it answers pings until the test closes it
		time.Sleep(time.Minute)
		if p.isOpenAfter(0); time.Since(p.LastHeard()) > socket.PingEvery {
			p.t.Error("a client that answers counts as silent")
		}
	})
	withPipe(t, socket.GuestLimits, func(p *piped) {
		time.Sleep(29 * time.Second)
		p.isOpenAfter(0)
		time.Sleep(time.Second)
		p.isClosed(protocol.ReasonSilent)
	})
}

func TestAPipeQueuesOnlySoMuch(t *testing.T) {
	for limits, want := range map[socket.PipeLimits]int{socket.GuestLimits: 1 << 20, socket.HostLimits: 9 << 20} {
		withPipe(t, limits, func(p *piped) {
			msg, queued := make([]byte, 8<<10), 0
			for ; p.Send(msg) == nil && queued <= want; queued += len(msg) {
				continue
			}
			if p.Unsent() < queued {
				p.t.Errorf("%d bytes are said to wait, of %d", p.Unsent(), queued)
			}
			if queued > want || queued < want*99/100 {
				p.t.Errorf("%d bytes wait for a client that does not read, want %d", queued, want)
			}
		})
	}
}

func TestOnlyOneCloseCodeIsAFarewell(t *testing.T) {
	for _, code := range []int{websocket.CloseNormalClosure, websocket.CloseGoingAway, 4015} {
		withPipe(t, socket.HostLimits, func(p *piped) {
			if err := p.client.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, "")); err != nil {
				p.t.Fatal(err)
			}
			if cause := <-p.unplugged; errors.Is(cause, lobby.ErrFarewell) != (code == 4015) {
				p.t.Errorf("%d: %v", code, cause)
			}
		})
	}
}
