package protocol

import "sallyport/protocol/wire"

// MaxSettings is the most rows in a Settings message.
const MaxSettings = 32

// Settings is all of a room's settings, with enough about each to make a form. Unlike Room it can grow: a reader takes
// any key, and skips flags that it does not know and bytes at the end of a row.
//
// It is rare, so unlike the other messages it allocates, and keeps nothing of the bytes that it was decoded from.
type Settings struct{ Rows []Setting }

// A Setting is a row of Settings. It is one of Choices or, if there are none, a number from Least to Most.
type Setting struct {
	Key, Value  string
	Heeded      bool // by the mode in play
	Restarts    bool // a change starts a new match
	Least, Most uint16
	Choices     []string
}

// A Setting's flags.
const (
	settingHeeded = 1 << iota
	settingRestarts
)

// Append appends the message to dst.
func (m *Settings) Append(dst []byte) []byte {
	w := write(dst, TypeSettings).U8(uint8(len(m.Rows)))
	for _, s := range m.Rows {
		var flags uint8
		if s.Heeded {
			flags |= settingHeeded
		}
		if s.Restarts {
			flags |= settingRestarts
		}
		row := wire.Writer(nil).Str([]byte(s.Key)).Str([]byte(s.Value)).U8(flags).U16(s.Least).U16(s.Most).
			U8(uint8(len(s.Choices)))
		for _, choice := range s.Choices {
			row = row.Str([]byte(choice))
		}
		w = w.U16(uint16(len(row))).Bytes(row)
	}
	return w
}

// Decode reads msg into m.
func (m *Settings) Decode(msg []byte) error {
	r := read(msg, TypeSettings)
	m.Rows = nil
	for range r.Count(MaxSettings, errCount) {
		row := wire.NewReader(r.Bytes(int(r.U16())))
		s := Setting{Key: string(row.Str()), Value: string(row.Str())}
		flags := row.U8()
		s.Heeded, s.Restarts, s.Least, s.Most = flags&settingHeeded != 0, flags&settingRestarts != 0, row.U16(), row.U16()
		for range row.Count(MaxOffers, errCount) {
			s.Choices = append(s.Choices, string(row.Str()))
		}
		row.Rest()
		err := row.Done()
		r.Require(err == nil, err)
		m.Rows = append(m.Rows, s)
	}
	return r.Done()
}
