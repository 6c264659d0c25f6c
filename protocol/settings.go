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

// Append appends the message to dst.
func (m *Settings) Append(dst []byte) []byte {
	w := write(dst, TypeSettings).U8(uint8(len(m.Rows)))
	for i := range m.Rows {
		w = appendRow(w, m.Rows[i].append)
	}
	return w
}

func (s *Setting) append(w wire.Writer) wire.Writer {
	w = w.Str([]byte(s.Key)).Str([]byte(s.Value)).U8(packFlags(s.Heeded, s.Restarts)).U16(s.Least).U16(s.Most).
		U8(uint8(len(s.Choices)))
	for _, choice := range s.Choices {
		w = w.Str([]byte(choice))
	}
	return w
}

// Decode reads msg into m.
func (m *Settings) Decode(msg []byte) error {
	r := read(msg, TypeSettings)
	m.Rows = readRows(&r, MaxSettings, func(r *wire.Reader) Setting {
		s := Setting{Key: string(r.Str()), Value: string(r.Str())}
		unpackFlags(r.U8(), &s.Heeded, &s.Restarts)
		s.Least, s.Most = r.U16(), r.U16()
		for range r.Count(MaxOffers, errCount) {
			s.Choices = append(s.Choices, string(r.Str()))
		}
		return s
	})
	return r.Done()
}
