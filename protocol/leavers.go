package protocol

import "sallyport/protocol/wire"

// MaxLeavers is the most rows in a Leavers message.
const MaxLeavers = 2 * MaxSeats

// Leavers are the rows of the score table whose players have no seat now. They can grow, and the message keeps nothing
// of what it was decoded from.
type Leavers struct{ Rows []Leaver }

// A Leaver is somebody who has played in this match, or whose seat is held.
type Leaver struct {
	ID          uint16 // as in People
	Seat        Seat   // the last that they had
	Name        string
	Place       uint8
	Score       int16
	Deaths      uint16
	HeldSeconds uint8 // for how long their seat is still held
	Row         uint8 // where they go in the table, from 0, counting the players and the leavers before them
}

// Append appends the message to dst.
func (m *Leavers) Append(dst []byte) []byte {
	return appendRows(write(dst, TypeLeavers), m.Rows, (*Leaver).append)
}

func (l *Leaver) append(w wire.Writer) wire.Writer {
	return w.U16(l.ID).U8(uint8(l.Seat)).Str([]byte(l.Name)).U8(l.Place).U16(uint16(l.Score)).U16(l.Deaths).
		U8(l.HeldSeconds).U8(l.Row)
}

// Decode reads msg into m.
func (m *Leavers) Decode(msg []byte) error {
	r := read(msg, TypeLeavers)
	m.Rows = readRows(&r, MaxLeavers, func(r *wire.Reader) Leaver {
		return Leaver{r.U16(), ReadSeat(r), string(r.Str()), r.U8(), int16(r.U16()), r.U16(), r.U8(), r.U8()}
	})
	return r.Done()
}
