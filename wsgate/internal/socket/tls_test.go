package socket_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/tls"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"github.com/gorilla/websocket"

	"sallyport/protocol"
	"sallyport/wsgate/internal/socket"
	"sallyport/wsgate/internal/socket/polled"
)

func TestWhatIsSentMayBeSplitAtAnyByte(t *testing.T) {
	eachTransport(t, func(p *pair) {
		for at, length := 1, 2; at < length; at++ {
			p.wire.held = new(bytes.Buffer)
			p.say(filled(20, at))
			p.say(filled(3, at))
			sent := p.wire.held.Bytes()
			p.wire.held, length = nil, len(sent)
			_, err := p.wire.Write(sent[:at])
			p.must(err)
			first, err := p.server.Receive()
			p.must(err)
			if first != nil && !bytes.Equal(first, filled(20, at)) {
				p.Fatalf("the first %d bytes gave %x", at, first)
			}
			p.server.Send([]byte{1})
			p.server.Flush()
			p.clientGets([]byte{1})
			_, err = p.wire.Write(sent[at:])
			if p.must(err); first == nil {
				p.serverGets(filled(20, at))
			}
			p.serverGets(filled(3, at))
		}
	})
}

func TestEachByteMayHaveARecordOfItsOwn(t *testing.T) {
	eachOverTLS(t, func(p *pair) {
		for _, b := range frame(final|websocket.BinaryMessage, filled(protocol.MaxClientMessage, 7)) {
			p.sayRaw([]byte{b})
		}
		p.serverGets(filled(protocol.MaxClientMessage, 7))
	})
}

func TestATicksMessagesAreOneRecord(t *testing.T) {
	p := newPair(t, polled.Drive, tls.VersionTLS13)
	for i := range 5 {
		p.server.Send(filled(1000, i))
	}
	p.server.Flush()
	header := make([]byte, 5)
	_, err := io.ReadFull(p.wire.Conn, header)
	const frames, typeAndTag = 5 * (4 + 1000), 1 + 16
	if length := binary.BigEndian.Uint16(header[3:]); err != nil || length != frames+typeAndTag {
		t.Errorf("the first record has %d bytes (%v)", length, err)
	}
}

func TestACloseAlertEndsTheConnectionAndTheGoodbyeHasOne(t *testing.T) {
	eachOverTLS(t, func(p *pair) {
		p.say([]byte{1})
		p.must(p.client.NetConn().(*tls.Conn).CloseWrite()) // the socket stays open
		n, err := p.serverFails()
		if why, refused := errors.AsType[*protocol.Refusal](err); refused || n != 1 {
			p.Errorf("got %d messages and the refusal %v, want 1 and none", n, why)
		}
		p.server.Close(nil)
		if _, err := io.ReadAll(p.client.NetConn()); err != nil {
			p.Errorf("the goodbye ended with %v", err)
		}
	})
}

func TestADamagedRecordEndsTheConnection(t *testing.T) {
	eachOverTLS(t, func(p *pair) {
		_, err := p.wire.Write(append([]byte{23, 3, 3, 0, 40}, filled(40, 0)...))
		p.must(err)
		if n, err := p.serverFails(); n != 0 {
			p.Errorf("got %d messages before %v", n, err)
		}
	})
}

// A sealer writes a TLS 1.3 client's records by hand (RFC 8446, 5.2 and 7), as crypto/tls never begins a key update.
type sealer struct {
	*pair
	secret []byte
	serial uint64
}

func newSealer(t *testing.T) *sealer {
	s := &sealer{pair: newPair(t, polled.Drive, tls.VersionTLS13), serial: 1} // the upgrade was the first record
	if s.client.NetConn().(*tls.Conn).ConnectionState().CipherSuite != tls.TLS_AES_128_GCM_SHA256 {
		t.Skip("needs a processor with AES")
	}
	s.secret, _ = hex.DecodeString(regexp.MustCompile(`CLIENT_TRAFFIC_SECRET_0 \w+ (\w+)`).
		FindStringSubmatch(s.secrets.String())[1])
	return s
}

func (s *sealer) derive(label string, length int) []byte {
	info := slices.Concat([]byte{0, byte(length), byte(6 + len(label))}, []byte("tls13 "+label), []byte{0})
	derived, err := hkdf.Expand(sha256.New, s.secret, string(info), length)
	s.must(err)
	return derived
}

func (s *sealer) seal(kind byte, data []byte) []byte {
	block, err := aes.NewCipher(s.derive("key", 16))
	s.must(err)
	gcm, err := cipher.NewGCM(block)
	s.must(err)
	nonce := s.derive("iv", 12)
	binary.BigEndian.PutUint64(nonce[4:], binary.BigEndian.Uint64(nonce[4:])^s.serial)
	s.serial++
	header := binary.BigEndian.AppendUint16([]byte{23, 3, 3}, uint16(len(data)+1+gcm.Overhead()))
	return gcm.Seal(slices.Clone(header), nonce, append(slices.Clone(data), kind), header)
}

// updateKey returns the record that changes the client's key. With 1, it asks the server to change its own.
func (s *sealer) updateKey(yoursToo byte) []byte {
	record := s.seal(22, []byte{24, 0, 0, 1, yoursToo})
	s.secret, s.serial = s.derive("traffic upd", sha256.Size), 0
	return record
}

func TestMessagesGoOnBothWaysAfterAKeyUpdate(t *testing.T) {
	s := newSealer(t)
	for i := range 3 {
		_, err := s.wire.Write(append(s.updateKey(1), s.seal(23, frame(final|websocket.BinaryMessage, filled(9, i)))...))
		s.must(err)
		s.serverGets(filled(9, i))
		s.server.Send(filled(5, i))
		s.server.Flush()
		s.clientGets(filled(5, i))
	}
}

func TestKeyUpdatesWithoutEndAreRefused(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("they cost a tick nothing here")
	}
	s := newSealer(t)
	var records []byte
	for _, b := range frame(final|websocket.BinaryMessage, filled(400, 0)) {
		for range 8 {
			records = append(records, s.updateKey(0)...)
		}
		records = append(records, s.seal(23, []byte{b})...)
	}
	_, err := s.wire.Write(records)
	s.must(err)
	s.isRefused(socket.ErrFragments)
}
