package client

import (
	"errors"
	"testing"
	"time"

	"sallyport/protocol"
)

type counter struct{ commands int }

func (*counter) Start(*protocol.Welcome) error     { return nil }
func (*counter) Snapshot(*protocol.Snapshot) error { return nil }
func (*counter) Event(protocol.Tick, []byte) error { return nil }

func (g *counter) Command(number uint32, _ protocol.Moment) protocol.Command {
	g.commands++
	return protocol.Command{byte(number)}
}

// seated returns a client that has had its Welcome and a snapshot, and the Inputs that it goes on to send.
func seated(t *testing.T, seat protocol.Seat) (*Client, *counter, *[]protocol.Input) {
	t.Helper()
	game, inputs := new(counter), new([]protocol.Input)
	c := New(protocol.Hello{Name: []byte("ann")}, game, func(msg []byte) {
		if in := new(protocol.Input); in.Decode(msg) == nil {
			*inputs = append(*inputs, *in)
		}
	})
	if err := errors.Join(
		c.Receive(0, (&protocol.Welcome{Seat: seat, Epoch: 9}).Append(nil)),
		c.Receive(0, (&protocol.Snapshot{Tick: 100}).Append(nil)),
	); err != nil {
		t.Fatal(err)
	}
	return c, game, inputs
}

func TestSixtyCommandsASecondAtAnyFrameRate(t *testing.T) {
	for _, hz := range []int{10, 30, 60, 144, 240} {
		c, game, inputs := seated(t, 0)
		for frame := range 10*hz + 1 {
			c.Advance(time.Duration(frame) * time.Second / time.Duration(hz))
		}
		if want := 1 + reserve + 600; game.commands != want {
			t.Errorf("at %d Hz ten seconds made %d commands, want %d", hz, game.commands, want)
		}
		var sent uint16
		for _, in := range *inputs {
			if in.Number-sent > uint16(in.Count) || in.Commands[in.Count-1][0] != byte(int(in.Number)-in.Count+1) {
				t.Fatalf("at %d Hz, %+v follows command %d", hz, in, sent)
			}
			sent = in.Number
		}
	}
}

func TestALongGapMakesNoBurst(t *testing.T) {
	c, game, _ := seated(t, 0)
	c.Advance(0)
	c.Advance(90 * time.Second)
	if game.commands != 2*(1+reserve) {
		t.Errorf("%d commands", game.commands)
	}
}

func TestASpectatorOnlyAcknowledges(t *testing.T) {
	c, game, inputs := seated(t, protocol.NoSeat)
	c.Advance(0)
	c.Advance(time.Second)
	if len(*inputs) != 1 || (*inputs)[0].Ack != 100 || (*inputs)[0].Epoch != 9 || game.commands != 0 {
		t.Errorf("it sent %+v", *inputs)
	}
}

func TestWhatTheServerSends(t *testing.T) {
	c, _, _ := seated(t, 0)
	if err := c.Receive(0, []byte{200, 1, 2}); err != nil {
		t.Errorf("a type from a newer server: %v", err)
	}
	if err := c.Receive(0, []byte{byte(protocol.TypeScores), 9}); err == nil {
		t.Error("a cut message passes")
	}
	err := c.Receive(0, (&protocol.Reject{Reason: protocol.ReasonFull, Text: []byte("Full.")}).Append(nil))
	if refusal, ok := errors.AsType[*protocol.Refusal](err); !ok || refusal.Reason != protocol.ReasonFull {
		t.Errorf("a Reject gives %v", err)
	}
}

func TestTimeline(t *testing.T) {
	var line Timeline[int]
	for tick := 2; tick <= 100; tick += 2 {
		line.Add(protocol.Tick(tick), &tick)
	}
	for at, want := range map[protocol.Moment][3]int{
		95 * 256:     {94, 96, 128},
		94*256 + 128: {94, 96, 64},
		98 * 256:     {98, 100, 0},
		500 * 256:    {100, 100, 0},
		38 * 256:     {38, 40, 0},
		0:            {38, 38, 0}, // the oldest of 32
	} {
		if from, to, part := line.Around(at); [3]int{*from, *to, int(part)} != want {
			t.Errorf("around %d/256: %d, %d, %d; want %v", at, *from, *to, part, want)
		}
	}
}
