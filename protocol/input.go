package protocol

import "math"

// A Command is what a player does in one tick. Only the game knows what its bytes mean.
type Command [8]byte

// MaxCommands is the most commands in one Input.
const MaxCommands = 4

// Input carries a player's latest commands, and acknowledges snapshots. It is sent 60 times a second, so its tick and
// its number are cut to their low 16 bits; the server knows the rest.
type Input struct {
	Epoch    uint8
	Ack      uint16 // the tick of the newest snapshot received
	Behind   uint16 // how long before the tick in Ack the other players were drawn, as a Moment
	Ahead    bool   // they were extrapolated to that long after the tick instead; needs FeatureAhead
	Number   uint16 // of Commands[0]
	Count    int
	Commands [MaxCommands]Command // newest first
}

// aheadBit is where Ahead goes, in the byte of the count.
const aheadBit = 1 << 7

// SetView fills in Ack and Behind. A view past the newest snapshot is given as that snapshot's, unless Ahead is set.
func (m *Input) SetView(newest Tick, view Moment) {
	by := newest.Moment() - view
	if m.Ahead {
		by = -by
	}
	m.Ack, m.Behind = uint16(newest), uint16(min(max(by, 0), math.MaxUint16))
}

// View returns the moment that the Input claims, given the whole of the tick in Ack.
func (m *Input) View(acked Tick) Moment {
	if m.Ahead {
		return acked.Moment() + Moment(m.Behind)
	}
	return acked.Moment() - Moment(m.Behind)
}

// Append appends the message to dst.
func (m *Input) Append(dst []byte) []byte {
	count := uint8(m.Count)
	if m.Ahead {
		count |= aheadBit
	}
	w := write(dst, TypeInput).U8(m.Epoch).U16(m.Ack).U16(m.Behind).U16(m.Number).U8(count)
	var base Command
	for _, command := range m.Commands[:m.Count] {
		mask := len(w)
		w = w.U8(0)
		for i, b := range command {
			if b != base[i] {
				w[mask] |= 1 << i
				w = w.U8(b)
			}
		}
		base = command
	}
	return w
}

// Decode reads msg into m.
func (m *Input) Decode(msg []byte) error {
	r := read(msg, TypeInput)
	*m = Input{Epoch: r.U8(), Ack: r.U16(), Behind: r.U16(), Number: r.U16()}
	if count := r.U8(); r.Require(count&^aheadBit <= MaxCommands, errCount) {
		m.Count, m.Ahead = int(count&^aheadBit), count&aheadBit != 0
	}
	var command Command
	for n := range m.Count {
		mask := r.U8()
		for i := range command {
			if mask&(1<<i) != 0 {
				command[i] = r.U8()
			}
		}
		m.Commands[n] = command
	}
	return r.Done()
}
