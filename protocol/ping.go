package protocol

import "errors"

// PaddedPing is the size of a padded Ping, and the most that any Ping may have. No other message that a player sends
// all the time comes near it, so a server can sleep until this many bytes wait and still answer Pings at once.
const PaddedPing = 256

var errPadding = errors.New("its padding is not zeros up to 256 bytes")

// Ping asks for a Pong, and reports how long the last Ping took.
type Ping struct {
	Clock       uint32
	RoundTripMs uint16
	Padded      bool
}

// Append appends the message to dst.
func (m *Ping) Append(dst []byte) []byte {
	w := write(dst, TypePing).U32(m.Clock).U16(m.RoundTripMs)
	if m.Padded {
		var padding [PaddedPing]byte
		w = w.Bytes(padding[len(w)-len(dst):])
	}
	return w
}

// Decode reads msg into m.
func (m *Ping) Decode(msg []byte) error {
	r := read(msg, TypePing)
	*m = Ping{Clock: r.U32(), RoundTripMs: r.U16(), Padded: r.More()}
	r.Require(len(msg) <= PaddedPing, errPadding)
	for _, b := range r.Rest() {
		r.Require(b == 0, errPadding)
	}
	return r.Done()
}

// Pong answers a Ping.
type Pong struct{ Clock uint32 }

// Append appends the message to dst.
func (m *Pong) Append(dst []byte) []byte { return write(dst, TypePong).U32(m.Clock) }

// Decode reads msg into m.
func (m *Pong) Decode(msg []byte) error {
	r := read(msg, TypePong)
	m.Clock = r.U32()
	return r.Done()
}

// AppendEcho appends the Pong that answers msg, if msg is a valid Ping.
func AppendEcho(dst, msg []byte) (pong []byte, ok bool) {
	var ping Ping
	if err := ping.Decode(msg); err != nil {
		return dst, false
	}
	return (&Pong{Clock: ping.Clock}).Append(dst), true
}

// Pings is every player's round trip.
type Pings struct {
	Count int
	Rows  [MaxSeats]PingRow
}

// A PingRow is one player's round trip.
type PingRow struct {
	Seat        Seat
	RoundTripMs uint16
}

// Append appends the message to dst.
func (m *Pings) Append(dst []byte) []byte {
	w := write(dst, TypePings).U8(uint8(m.Count))
	for _, row := range m.Rows[:m.Count] {
		w = w.U8(uint8(row.Seat)).U16(row.RoundTripMs)
	}
	return w
}

// Decode reads msg into m.
func (m *Pings) Decode(msg []byte) error {
	r := read(msg, TypePings)
	*m = Pings{Count: r.Count(MaxSeats, errCount)}
	for i := range m.Count {
		m.Rows[i] = PingRow{Seat: ReadSeat(&r), RoundTripMs: r.U16()}
		r.Require(i == 0 || m.Rows[i].Seat > m.Rows[i-1].Seat, errRowOrder)
	}
	return r.Done()
}
