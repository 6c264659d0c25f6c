package protocol

import (
	"bytes"
	"errors"
	"slices"

	"sallyport/protocol/names"
)

// MaxName is the longest name in Welcome and Scores, which have only ASCII names. Package names has the limits of other
// names.
const MaxName = 16

// The two faults of a Hello that have a Reason of their own.
var (
	ErrVersion = errors.New("this version of the protocol is not spoken here")
	ErrName    = errors.New("a name is 1 to 16 characters that can be seen")
)

var errToken = errors.New("a token is 16 bytes, or empty")

// Hello is a client's first message.
type Hello struct {
	Name  []byte
	Token []byte // empty, or the bytes of a Token
}

// Append appends the message to dst.
func (m *Hello) Append(dst []byte) []byte {
	return write(dst, TypeHello).U16(Version).Str(m.Name).Str(m.Token)
}

// Decode reads msg into m. The version is judged first, since another version may lay out the rest in another way.
func (m *Hello) Decode(msg []byte) error {
	r := read(msg, TypeHello)
	r.Require(r.U16() == Version, ErrVersion)
	m.Name, m.Token = r.Str(), r.Str()
	r.Require(len(m.Token) == 0 || len(m.Token) == len(Token{}), errToken)
	if err := r.Done(); err != nil {
		return err
	}
	if ValidName(m.Name) {
		return nil
	}
	if _, err := names.Clean(string(m.Name)); err != nil {
		return ErrName
	}
	return nil
}

// ValidName reports whether a name is printable ASCII, which every client and server accepts.
func ValidName(name []byte) bool {
	unprintable := func(c byte) bool { return c < ' ' || c > '~' }
	return len(name) <= MaxName && len(bytes.TrimSpace(name)) > 0 && !slices.ContainsFunc(name, unprintable)
}

// Features has a bit for each optional thing that a server understands.
type Features uint32

// The features.
const (
	FeatureDeltas Features = 1 << iota // ActionDeltas
	FeatureReplay                      // ActionSeek and ActionSpeed: this is a replay
	FeatureAhead                       // Input.Ahead
	FeaturePeople                      // People, and the actions from ActionChat to ActionResetStandings
	FeatureRate                        // ActionRate
)

// Welcome gives a client its seat in a match. It comes again whenever either changes.
type Welcome struct {
	Seat     Seat
	Tick     Tick
	Token    Token
	Features Features
	Epoch    uint8

	Name, Game, Mode, Arena []byte
	Setup                   []byte // the game's own
}

// Append appends the message to dst.
func (m *Welcome) Append(dst []byte) []byte {
	return write(dst, TypeWelcome).U16(Version).U8(uint8(m.Seat)).U32(uint32(m.Tick)).Bytes(m.Token[:]).
		U32(uint32(m.Features)).U8(m.Epoch).Str(m.Name).Str(m.Game).Str(m.Mode).Str(m.Arena).Bytes(m.Setup)
}

// Decode reads msg into m.
func (m *Welcome) Decode(msg []byte) error {
	r := read(msg, TypeWelcome)
	r.Require(r.U16() == Version, ErrVersion)
	m.Seat, m.Tick = ReadSeatOrNone(&r), Tick(r.U32())
	copy(m.Token[:], r.Bytes(len(m.Token)))
	m.Features, m.Epoch = Features(r.U32()), r.U8()
	m.Name, m.Game, m.Mode, m.Arena = r.Str(), r.Str(), r.Str(), r.Str()
	m.Setup = r.Rest()
	return r.Done()
}
