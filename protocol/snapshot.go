package protocol

import (
	"iter"

	"sallyport/protocol/wire"
)

// Snapshot is the state of the game after a tick, as one receiver may know it.
type Snapshot struct {
	Tick    Tick
	Applied uint32 // the number of the receiver's last applied command
	Queued  uint8  // the fewest commands that have lately waited; 0 asks for commands to be sent earlier
	Frozen  bool   // paused, or over
	State   []byte // the game's own
}

// Append appends the message to dst. State is last, so a game can leave it empty and append its own in place.
func (m *Snapshot) Append(dst []byte) []byte {
	return write(dst, TypeSnapshot).U32(uint32(m.Tick)).U32(m.Applied).U8(m.Queued).Bool(m.Frozen).Bytes(m.State)
}

// Decode reads msg into m.
func (m *Snapshot) Decode(msg []byte) error {
	r := read(msg, TypeSnapshot)
	*m = Snapshot{Tick: Tick(r.U32()), Applied: r.U32(), Queued: r.U8(), Frozen: r.Bool(), State: r.Rest()}
	return r.Done()
}

// Events is a run of a game's events, each with its tick. It holds them in their encoded form.
type Events struct{ encoded wire.Writer }

// MaxEvent is the most bytes of one event.
const MaxEvent = 255

// Add adds an event of at most MaxEvent bytes.
func (m *Events) Add(tick Tick, event []byte) { m.encoded = m.encoded.U32(uint32(tick)).Str(event) }

// Empty reports whether there are no events, in which case there is no message to send.
func (m *Events) Empty() bool { return len(m.encoded) == 0 }

// Full reports whether another event might make the message too long.
func (m *Events) Full() bool { return 1+len(m.encoded)+4+1+MaxEvent > MaxServerMessage }

// Reset forgets the events and keeps their space.
func (m *Events) Reset() { m.encoded = m.encoded[:0] }

// All yields the events in order.
func (m *Events) All() iter.Seq2[Tick, []byte] {
	return func(yield func(Tick, []byte) bool) {
		for r := wire.NewReader(m.encoded); r.More(); {
			if !yield(Tick(r.U32()), r.Str()) {
				return
			}
		}
	}
}

// Append appends the message to dst.
func (m *Events) Append(dst []byte) []byte { return write(dst, TypeEvents).Bytes(m.encoded) }

// Decode reads msg into m.
func (m *Events) Decode(msg []byte) error {
	r := read(msg, TypeEvents)
	for more := true; more; more = r.More() {
		r.U32()
		r.Str()
	}
	m.encoded = nil
	if err := r.Done(); err != nil {
		return err
	}
	m.encoded = msg[1:len(msg):len(msg)]
	return nil
}
