package socket_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"sallyport/protocol"
	"sallyport/wsgate/internal/socket"
)

func TestPongsNeverTearAMessage(t *testing.T) {
	eachTransport(t, func(p *pair) {
		const rounds = 200
		long := filled(protocol.MaxServerMessage, int(protocol.TypeWelcome))
		for range rounds {
			var room sync.WaitGroup
			room.Go(func() {
				p.server.Send(long)
				p.server.Flush()
			})
			p.say((&protocol.Ping{Padded: true}).Append(nil))
			sizes := 0
			for range 2 {
				_, msg, err := p.client.ReadMessage()
				p.must(err)
				sizes += len(msg)
			}
			room.Wait()
			_, err := p.receive()
			p.must(err)
			if want := len(long) + len((&protocol.Pong{}).Append(nil)); sizes != want {
				p.Fatalf("the two messages have %d bytes, want %d", sizes, want)
			}
		}
	})
}

// stall sends numbered messages to a client that does not read, until the server gives up on it.
func (p *pair) stall() {
	p.Helper()
	const farPastAnyKernelBuffer = 256 << 20
	for i := range farPastAnyKernelBuffer / protocol.MaxServerMessage {
		p.server.Send(stallMessage(i))
		p.server.Flush()
		if _, err := p.server.Receive(); errors.Is(err, socket.ErrBacklog) {
			return
		}
	}
	p.Fatal("the backlog has no bound")
}

func stallMessage(i int) []byte {
	return append([]byte{byte(protocol.TypeEvents)}, filled(protocol.MaxServerMessage-1, i)...)
}

func TestAStalledReaderGetsNoGapAndThenTheReject(t *testing.T) {
	eachTransport(t, func(p *pair) {
		p.stall()
		p.server.Send([]byte{byte(protocol.TypeEvents)})
		reject := (&protocol.Reject{Reason: protocol.ReasonBacklog}).Append(nil)
		p.server.Send(reject)
		p.server.Flush()
		p.server.Close(socket.ErrBacklog)
		for i := 0; ; i++ {
			_, msg, err := p.client.ReadMessage()
			p.must(err)
			if string(msg) == string(reject) {
				break
			}
			if string(msg) != string(stallMessage(i)) {
				p.Fatalf("message %d is %.8x", i, msg)
			}
		}
		p.clientGetsClose(protocol.ReasonBacklog.CloseCode())
	})
}

func TestAClientThatNeverAnswersIsLetGo(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(p *pair) {
		p.Parallel()
		p.stall()
		p.reject(socket.ErrBacklog)
		p.awaitEnd()
	})
}

func TestTheGateCanRefuseAConnection(t *testing.T) {
	eachTransport(t, func(p *pair) {
		why := protocol.Refuse(protocol.ReasonSilent, "Make way.")
		p.server.Refuse(why)
		p.isRefused(why)
		p.client.Close()
		p.awaitEnd()
	})
}

func TestALongReasonIsCutBetweenCharacters(t *testing.T) {
	eachTransport(t, func(p *pair) {
		p.clientGets(p.reject(protocol.Refuse(protocol.ReasonKicked, "%s", strings.Repeat("é", 100))))
		if reason := p.clientGetsClose(protocol.ReasonKicked.CloseCode()); reason != strings.Repeat("é", 61) {
			p.Errorf("the reason is %q", reason)
		}
	})
}

func TestAClientsCloseIsAnswered(t *testing.T) {
	eachTransport(t, func(p *pair) {
		p.sayRaw(frame(final|websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, "")))
		_, _ = p.serverFails()
		p.server.Close(nil)
		p.clientGetsClose(websocket.CloseGoingAway)
	})
}
