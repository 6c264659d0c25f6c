package socket_test

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"sallyport/protocol"
	"sallyport/wsgate/internal/socket"
)

func filled(size, with int) []byte { return bytes.Repeat([]byte{byte(with)}, size) }

func TestMessagesOfEverySizeArriveInOrder(t *testing.T) {
	eachTransport(t, func(p *pair) {
		if msg, err := p.server.Receive(); msg != nil || err != nil {
			p.Fatalf("before any message, Receive = %x, %v", msg, err)
		}
		sizes := []int{0, 1, 125, 126, 0, protocol.MaxClientMessage, 2}
		for _, size := range sizes {
			p.say(filled(size, size))
		}
		for _, size := range sizes {
			p.serverGets(filled(size, size))
		}
	})
}

func TestAMessageMayComeAByteToAFrame(t *testing.T) {
	eachTransport(t, func(p *pair) {
		for range 3 {
			p.sayRaw(frame(websocket.BinaryMessage, nil))
			p.sayRaw(frame(final|websocket.PongMessage, nil))
			p.sayRaw(bytes.Repeat(frame(continuation, []byte{7}), protocol.MaxClientMessage))
			for _, b := range frame(final|continuation, nil) {
				p.sayRaw([]byte{b})
			}
			p.serverGets(filled(protocol.MaxClientMessage, 7))
		}
	})
}

func TestAMessageStaysValidWhileMoreArrive(t *testing.T) {
	eachTransport(t, func(p *pair) {
		p.say(filled(40, 1))
		held, err := p.receive()
		p.must(err)
		p.say(filled(40, 2))
		p.roundTrip()
		if !bytes.Equal(held, filled(40, 1)) {
			p.Errorf("the message became %x", held)
		}
	})
}

// roundTrip returns the Ping that it has had answered. By then the server has read all that came before.
func (p *pair) roundTrip() []byte {
	p.Helper()
	ping := (&protocol.Ping{Clock: 1234, Padded: true}).Append(nil)
	p.say(ping)
	p.clientGets((&protocol.Pong{Clock: 1234}).Append(nil))
	return ping
}

func TestAPingIsAnsweredWithoutATickAndPassedOn(t *testing.T) {
	eachTransport(t, func(p *pair) {
		before := time.Now()
		p.serverGets(p.roundTrip())
		if heard := p.server.LastHeard(); heard.Before(before) {
			p.Errorf("last heard at %v, before the Ping at %v", heard, before)
		}
	})
}

func TestAnUnpaddedPingIsAnsweredByTheTick(t *testing.T) {
	eachTransport(t, func(p *pair) {
		ping := (&protocol.Ping{Clock: 7}).Append(nil)
		p.say(ping)
		p.serverGets(ping)
		p.clientGets((&protocol.Pong{Clock: 7}).Append(nil))
	})
}

func TestAWebSocketPingIsAnswered(t *testing.T) {
	eachTransport(t, func(p *pair) {
		p.client.SetPongHandler(func(payload string) error { return errors.New("pong " + payload) })
		p.sayRaw(frame(final|websocket.PingMessage, []byte("abc")))
		p.say([]byte{1})
		p.serverGets([]byte{1}) // by the tick, at the latest
		if _, _, err := p.client.ReadMessage(); err == nil || err.Error() != "pong abc" {
			p.Errorf("got %v, want the pong", err)
		}
	})
}

func TestTheBurstAfterTheLongestStallFits(t *testing.T) {
	eachTransport(t, func(p *pair) {
		const stallSeconds, longestInput = 30, 51
		for range stallSeconds {
			for i := range protocol.TickRate {
				p.say(filled(longestInput, i))
			}
			p.roundTrip()
		}
		for range stallSeconds {
			for i := range protocol.TickRate {
				p.serverGets(filled(longestInput, i))
			}
			p.serverGets((&protocol.Ping{Clock: 1234, Padded: true}).Append(nil))
		}
	})
}

func TestBrokenRulesAreRefusedAfterWhatCameBefore(t *testing.T) {
	const binary = websocket.BinaryMessage
	for name, c := range map[string]struct {
		frames []byte
		want   *protocol.Refusal
	}{
		"text":          {frame(final|websocket.TextMessage, []byte("hello")), socket.ErrText},
		"one byte over": {frame(final|binary, filled(protocol.MaxClientMessage+1, 0)), socket.ErrTooLong},
		"megabytes":     {frame(final|binary, filled(4<<20, 0)), socket.ErrTooLong},
		"over in parts": {
			append(frame(binary, filled(300, 0)), frame(final|continuation, filled(300, 0))...), socket.ErrTooLong,
		},
		"empty fragments": {
			append(frame(binary, nil), bytes.Repeat(frame(continuation, nil), 5000)...), socket.ErrFragments,
		},
		"pongs": {bytes.Repeat(frame(final|websocket.PongMessage, nil), 10_000), socket.ErrFlood},
		"pings": {bytes.Repeat(frame(final|websocket.PingMessage, nil), 10_000), socket.ErrFlood},
	} {
		t.Run(name, func(t *testing.T) {
			eachTransport(t, func(p *pair) {
				p.client.SetPongHandler(func(string) error { return nil })
				p.say([]byte{1})
				p.sayRaw(c.frames)
				p.say([]byte{2})
				if n := p.isRefused(c.want); n != 1 {
					p.Errorf("%d messages arrived, want only the one before", n)
				}
			})
		})
	}
}

func TestAFloodIsRefusedOnceTheBudgetIsSpent(t *testing.T) {
	eachTransport(t, func(p *pair) {
		start := time.Now()
		p.sayRaw(bytes.Repeat(frame(final|websocket.BinaryMessage, []byte{4}), 10_000))
		n := p.isRefused(socket.ErrFlood)
		const forRecords = 16 // two of TLS's largest count as framing
		if refill := int(120 * time.Since(start).Seconds()); n < 2000-forRecords || n > 2000+refill {
			p.Errorf("%d messages arrived, want 2000 and up to %d more", n, refill)
		}
	})
}

func TestTheBudgetRefills(t *testing.T) {
	budget, now := socket.NewBudget(), time.Now()
	later := now.Add(time.Second)
	if !budget.AllowN(now, 2000) || budget.AllowN(later, 121) || !budget.AllowN(later, 120) {
		t.Error("the budget is not 2000 messages and 120 a second")
	}
}

func TestTheInboxIsBounded(t *testing.T) {
	eachTransport(t, func(p *pair) {
		// Far more than the kernel holds, so the server has read past the bound by the time this returns.
		long := frame(final|websocket.BinaryMessage, filled(protocol.MaxClientMessage, 4))
		p.sayRaw(bytes.Repeat(long, 32<<10))
		if n := p.isRefused(socket.ErrFlood); n*protocol.MaxClientMessage > socket.MaxInboxBytes {
			p.Errorf("%d long messages were kept", n)
		}
	})
}

func TestAFrameThatIsNoWebSocketIsMalformed(t *testing.T) {
	eachTransport(t, func(p *pair) {
		p.sayRaw([]byte("GET / HTTP/1.1\r\n\r\n"))
		_, err := p.serverFails()
		why, refused := errors.AsType[*protocol.Refusal](err)
		if !refused || why.Reason != protocol.ReasonMalformed {
			p.Fatalf("Receive failed with %v, want a malformed message", err)
		}
		p.reject(why)
		if p.clientGetsClose(websocket.CloseProtocolError) == "" {
			p.Error("the close frame has no reason")
		}
	})
}

func TestAClientThatLeavesIsNotRefused(t *testing.T) {
	for name, leave := range map[string]func(*pair){
		"without a word": func(*pair) {},
		"with a close":   func(p *pair) { p.sayRaw(frame(final|websocket.CloseMessage, nil)) },
		"within a frame": func(p *pair) { p.sayRaw(frame(final|websocket.BinaryMessage, filled(9, 0))[:18]) },
	} {
		t.Run(name, func(t *testing.T) {
			eachTransport(t, func(p *pair) {
				p.say([]byte{1})
				leave(p)
				p.client.Close()
				n, err := p.serverFails()
				if why, refused := errors.AsType[*protocol.Refusal](err); refused || n != 1 {
					p.Errorf("got %d messages and the refusal %v, want 1 and none", n, why)
				}
				p.server.Close(nil)
				p.awaitEnd()
			})
		})
	}
}
