package protocol

import "errors"

var (
	errRowOrder = errors.New("rows are not by rising seat")
	errRowFlags = errors.New("a row has an unknown flag")
)

// Scores is the scoreboard and the clock.
type Scores struct {
	Mode       []byte
	Over       bool
	Winner     Seat   // once over; NoSeat for a draw
	WinnerName []byte // which outlasts the winner's stay
	Seconds    uint16 // left in the match or, once over, until the next
	Goal       uint16 // the score that wins
	Spectators uint8
	Count      int
	Rows       [MaxSeats]ScoreRow
}

// A ScoreRow is one player's line on the scoreboard.
type ScoreRow struct {
	Seat      Seat
	Bot, Away bool
	Score     int16
	Deaths    uint16
	Name      []byte
}

// Append appends the message to dst.
func (m *Scores) Append(dst []byte) []byte {
	w := write(dst, TypeScores).Str(m.Mode).Bool(m.Over).U8(uint8(m.Winner)).Str(m.WinnerName).
		U16(m.Seconds).U16(m.Goal).U8(m.Spectators).U8(uint8(m.Count))
	for _, row := range m.Rows[:m.Count] {
		w = w.U8(uint8(row.Seat)).U8(packFlags(row.Bot, row.Away)).U16(uint16(row.Score)).U16(row.Deaths).Str(row.Name)
	}
	return w
}

// Decode reads msg into m.
func (m *Scores) Decode(msg []byte) error {
	r := read(msg, TypeScores)
	*m = Scores{
		Mode: r.Str(), Over: r.Bool(), Winner: ReadSeatOrNone(&r), WinnerName: r.Str(),
		Seconds: r.U16(), Goal: r.U16(), Spectators: r.U8(), Count: r.Count(MaxSeats, errCount),
	}
	for i := range m.Count {
		row := &m.Rows[i]
		row.Seat = ReadSeat(&r)
		flags := r.U8()
		unpackFlags(flags, &row.Bot, &row.Away)
		r.Require(i == 0 || row.Seat > m.Rows[i-1].Seat, errRowOrder)
		r.Require(flags == packFlags(row.Bot, row.Away), errRowFlags)
		row.Score, row.Deaths, row.Name = int16(r.U16()), r.U16(), r.Str()
	}
	return r.Done()
}
