package protocol

// The most arenas and modes that a room can offer.
const (
	MaxOffers = 64
	MaxModes  = 16
)

// Room describes the room around the match.
type Room struct {
	Code           []byte
	Host           Seat
	Paused, Locked bool
	Invite         []byte
	Arena          []byte
	Count          int
	Offers         [MaxOffers]Offer

	Mode      []byte
	ModeCount int
	Modes     [MaxModes][]byte
	Frags     uint16
	Minutes   uint8
	Bots      uint8 // the number of players that bots fill the room up to
	Skill     []byte
}

// An Offer is an arena that the host may choose.
type Offer struct {
	Name    []byte
	Players uint8 // the most players that it is meant for
}

// Append appends the message to dst.
func (m *Room) Append(dst []byte) []byte {
	w := write(dst, TypeRoom).Str(m.Code).U8(uint8(m.Host)).Bool(m.Paused).Bool(m.Locked).
		Str(m.Invite).Str(m.Arena).U8(uint8(m.Count))
	for _, offer := range m.Offers[:m.Count] {
		w = w.Str(offer.Name).U8(offer.Players)
	}
	w = w.Str(m.Mode).U8(uint8(m.ModeCount))
	for _, mode := range m.Modes[:m.ModeCount] {
		w = w.Str(mode)
	}
	return w.U16(m.Frags).U8(m.Minutes).U8(m.Bots).Str(m.Skill)
}

// Decode reads msg into m.
func (m *Room) Decode(msg []byte) error {
	r := read(msg, TypeRoom)
	*m = Room{
		Code: r.Str(), Host: ReadSeatOrNone(&r), Paused: r.Bool(), Locked: r.Bool(),
		Invite: r.Str(), Arena: r.Str(), Count: r.Count(MaxOffers, errCount),
	}
	for i := range m.Count {
		m.Offers[i] = Offer{Name: r.Str(), Players: r.U8()}
	}
	m.Mode, m.ModeCount = r.Str(), r.Count(MaxModes, errCount)
	for i := range m.ModeCount {
		m.Modes[i] = r.Str()
	}
	m.Frags, m.Minutes, m.Bots, m.Skill = r.U16(), r.U8(), r.U8(), r.Str()
	return r.Done()
}

// Preview is an arena's plan, for a host who is choosing an arena.
type Preview struct {
	Name, Theme   []byte
	Width, Height uint8
	Cells         []byte // row by row
}

// Append appends the message to dst.
func (m *Preview) Append(dst []byte) []byte {
	return write(dst, TypePreview).Str(m.Name).Str(m.Theme).U8(m.Width).U8(m.Height).Bytes(m.Cells)
}

// Decode reads msg into m.
func (m *Preview) Decode(msg []byte) error {
	r := read(msg, TypePreview)
	*m = Preview{Name: r.Str(), Theme: r.Str(), Width: r.U8(), Height: r.U8()}
	m.Cells = r.Bytes(int(m.Width) * int(m.Height))
	return r.Done()
}
