// Package relay is the bytes on a relay host's socket, and the limits that both its ends keep, as docs/relay.md
// specifies them. A guest's socket has no format.
package relay

import (
	"errors"
	"fmt"
	"time"

	"sallyport/protocol/wire"
)

// The limits of a relay room.
const (
	MaxGuests  = 32
	MaxMessage = 64 << 10 // in bytes, a Frame's header left out
	// BurstSeconds is how much of its Rate a socket may save up: what piles up while TCP sends a packet four times.
	BurstSeconds = 4
)

// A Rate is what one socket may send in a second.
type Rate struct{ Messages, Bytes int }

// The two rates.
var (
	GuestRate = Rate{Messages: 240, Bytes: 64 << 10}
	HostRate  = Rate{Messages: 4000, Bytes: 1 << 20}
)

// Resume is the WebSocket subprotocol of a host that comes back. Its first message is its token, since proxies log URLs
// and headers.
const Resume = "resume"

// TokenWait is how long the server waits for the token.
const TokenWait = 10 * time.Second

// PublicURLHeader is in the answer to a host's handshake, and says what the server's invite links begin with.
const PublicURLHeader = "Sallyport-Public-Url"

// A Kind is the first byte of a Frame.
type Kind uint8

// The kinds of frame. A host sends only the last two.
const (
	Open   Kind = 1 + iota // the body is a Room
	Joined                 // the body is one byte: 0 for a player, 1 for a watcher
	Data                   // the body is a guest's message, or a message for a guest
	Left                   // from the host: drop this guest
)

// A Peer is a guest's number in its room, from 1.
type Peer uint16

// Everybody is the Peer of Data for all guests.
const Everybody Peer = 0

// HeaderBytes is what a Frame has before its body.
const HeaderBytes = 3

// A Frame is one message on a host's socket.
type Frame struct {
	Kind Kind
	Peer Peer
	Body []byte
}

// Append appends the frame to dst.
func (f Frame) Append(dst []byte) []byte {
	return wire.Writer(dst).U8(uint8(f.Kind)).U16(uint16(f.Peer)).Bytes(f.Body)
}

// Decode reads msg into f, whose Body then points into msg.
func (f *Frame) Decode(msg []byte) error {
	if len(msg) < HeaderBytes {
		return errors.New("it must begin with a kind byte and a peer number of two")
	}
	r := wire.NewReader(msg)
	*f = Frame{Kind: Kind(r.U8()), Peer: Peer(r.U16()), Body: r.Rest()}
	return nil
}

// A Room is the body of an Open.
type Room struct{ Code, Token string }

// Append appends the body to dst.
func (m Room) Append(dst []byte) []byte {
	return wire.Writer(dst).Str([]byte(m.Code)).Str([]byte(m.Token))
}

// Decode reads body into m.
func (m *Room) Decode(body []byte) error {
	r := wire.NewReader(body)
	*m = Room{Code: string(r.Str()), Token: string(r.Str())}
	return r.Done()
}

// String returns the name by which people know p.
func (p Peer) String() string { return fmt.Sprint("peer ", uint16(p)) }

// GuestParameter in the query of /room/CODE says that the client speaks only its host's protocol. It is then refused by
// a close code alone, whatever the cause.
const GuestParameter = "relay"
