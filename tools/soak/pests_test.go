package soak

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/crypto/ssh"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/simnet"
	"sallyport/tools/terminal"
)

// A pest misbehaves once, and returns an error if the server did not answer as it should. Its connections are reset
// when ctx ends.
type pest func(s *server, ctx context.Context, random *rand.Rand) error

// restBetweenRounds keeps the pests from using up the machine, which is not what is being tested.
const restBetweenRounds = 25 * time.Millisecond

var pests = map[string]pest{
	"flood": (*server).flood, "garbage": (*server).garbage, "vanish": (*server).vanish, "guess": (*server).guess,
	"crowd": (*server).crowd, "room": (*server).webRoom, "ssh-room": (*server).sshRoom, "half": (*server).halfHandshakes,
	"restart": (*server).restartAndReconnect, "say": (*server).sayOverSSH, "seek": (*server).keepSeeking,
	"banned": (*server).comeBackBanned, "sessions": (*server).takeEverySession, "viewer": (*server).watchAReplay,
}

// pester runs all the pests until each has had a round and enough is true. It returns their numbers of rounds.
func (s *server) pester(enough func() bool) map[string]int {
	var (
		running sync.WaitGroup
		mu      sync.Mutex
		rounds  = map[string]int{}
	)
	ctx, stop := context.WithCancel(s.t.Context())
	defer s.makeLoudRoom()()
	defer running.Wait()
	defer stop()
	for name, misbehave := range pests {
		running.Go(func() {
			// A round is never cut short, so that it closes the room that it made.
			for random := rand.New(rand.NewPCG(1, 2)); ctx.Err() == nil; time.Sleep(restBetweenRounds) {
				round, end := context.WithTimeout(context.WithoutCancel(ctx), patience)
				err := misbehave(s, round, random)
				if end(); err != nil {
					s.t.Errorf("%s: %v", name, err)
					return
				}
				mu.Lock()
				rounds[name]++
				mu.Unlock()
			}
		})
	}
	must(s.t, s.stall(ctx))
	counted := func() map[string]int {
		mu.Lock()
		defer mu.Unlock()
		return maps.Clone(rounds)
	}
	eventually(s.t, "the pests have done enough", func() bool { return enough() && len(counted()) == len(pests) })
	return counted()
}

// stall leaves connections standing at every stage, neither read nor written, until ctx ends.
func (s *server) stall(ctx context.Context) error {
	for range 4 {
		_, _, silent := s.knock(ctx, "/", s.stranger())
		_, deaf := s.hello(ctx, "/watch/"+lobby.OpenCode)
		if err := errors.Join(silent, deaf, s.say(ctx, s.http, "GET / HT"), s.say(ctx, s.ssh, "")); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) flood(ctx context.Context, _ *rand.Rand) error {
	ws, err := s.hello(ctx, "/watch/"+lobby.OpenCode)
	if err != nil {
		return err
	}
	var writer sync.WaitGroup
	defer time.Sleep(10 * restBetweenRounds) // a round of this one is thousands of messages
	defer writer.Wait()
	defer ws.Close()
	writer.Go(func() {
		for ping := (&protocol.Ping{}).Append(nil); ws.WriteMessage(websocket.BinaryMessage, ping) == nil; {
			continue
		}
	})
	return refused(ws, protocol.ReasonFlood)
}

func (s *server) garbage(ctx context.Context, random *rand.Rand) error {
	ws, err := s.hello(ctx, "/watch/"+lobby.OpenCode)
	if err != nil {
		return err
	}
	kind := []int{websocket.BinaryMessage, websocket.TextMessage}[random.IntN(2)]
	// Of a type that no client sends, since random bytes are now and then a message.
	msg := append([]byte{byte(protocol.TypeSnapshot)}, noise(random, 2*protocol.MaxClientMessage)...)
	return errors.Join(ws.WriteMessage(kind, msg), refused(ws, protocol.ReasonMalformed))
}

func (s *server) vanish(ctx context.Context, _ *rand.Rand) error {
	ws, err := s.hello(ctx, "/")
	if err == nil {
		_, _, err = ws.ReadMessage()
	}
	return err
}

func (s *server) guess(ctx context.Context, _ *rand.Rand) error {
	ws, err := s.hello(ctx, "/room/00000")
	if err != nil {
		return err
	}
	return refused(ws, protocol.ReasonNoRoom)
}

// crowd knocks from a foreign page, and then from one address until that is full.
func (s *server) crowd(ctx context.Context, _ *rand.Rand) error {
	foreign := http.Header{"Origin": {"https://other.example"}}
	if _, status, _ := s.knock(ctx, "/", foreign); status != http.StatusForbidden {
		return fmt.Errorf("a foreign page got status %d", status)
	}
	address := s.stranger()
	for range 2 * protocol.MaxSeats { // a slow machine may see the first make way
		if _, status, err := s.knock(ctx, "/", address); status == http.StatusTooManyRequests {
			return nil
		} else if err != nil {
			return err
		}
	}
	return errors.New("one address was never refused")
}

func (s *server) webRoom(ctx context.Context, _ *rand.Rand) error {
	ws, err := s.hello(ctx, "/create?bots=4")
	if err != nil {
		return err
	}
	var described protocol.Room
	if msg, err := await(ws, protocol.TypeRoom); err != nil || described.Decode(msg) != nil {
		return errors.Join(errors.New("no room was made"), err)
	}
	room, err := s.lobby.Find(operator, string(described.Code))
	if err != nil {
		return err
	}
	return errors.Join(simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Close})), refused(ws, protocol.ReasonClosed))
}

func (s *server) sshRoom(ctx context.Context, _ *rand.Rand) error {
	s.sshDoor.RLock()
	defer s.sshDoor.RUnlock()
	host, err := s.signIn(ctx, "127.0.0.1", nil)
	if err != nil {
		return err
	}
	var created view.JSON
	switch out, err := run(host, "create --json"); {
	case bytes.Contains(out, []byte("too fast")):
		return nil
	case err != nil || json.Unmarshal(out, &created) != nil:
		return errors.Join(fmt.Errorf("create printed %q", out), err)
	}
	_, err = run(host, "close "+created.Code)
	return err
}

// signIn connects from one of loopback's addresses, until ctx ends. key may be nil.
func (s *server) signIn(ctx context.Context, from string, key ssh.Signer) (*ssh.Client, error) {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
	raw, err := dialer.DialContext(ctx, "tcp", s.ssh)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { raw.Close() })
	conn, channels, requests, err := ssh.NewClientConn(raw, s.ssh, terminal.ClientConfig(key))
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(conn, channels, requests), nil
}

func run(host *ssh.Client, command string) ([]byte, error) {
	session, err := host.NewSession()
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.CombinedOutput(command)
}

// halfHandshakes begins one at each door, and breaks off or goes on with noise.
func (s *server) halfHandshakes(ctx context.Context, random *rand.Rand) error {
	const upgrade = "GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n"
	err := errors.Join(s.say(ctx, s.http, upgrade[:random.IntN(len(upgrade)+1)]),
		s.say(ctx, s.http, string(noise(random, 256))))
	conn, dialled := dial(ctx, s.ssh)
	if dialled != nil {
		return dialled
	}
	_, written := conn.Write(append([]byte("SSH-2.0-pest\r\n"), noise(random, 8)...))
	_, _ = conn.Read(make([]byte, 1)) // so that these do not pile up, and crowd the other SSH client out
	return errors.Join(err, written)
}

func noise(random *rand.Rand, maxBytes int) []byte {
	bytes := make([]byte, random.IntN(maxBytes))
	for i := range bytes {
		bytes[i] = byte(random.Uint32())
	}
	return bytes
}

// dial returns a connection that is reset when ctx ends.
func dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	return conn, conn.(*net.TCPConn).SetLinger(0)
}

func (*server) say(ctx context.Context, address, text string) error {
	conn, err := dial(ctx, address)
	if err == nil {
		_, err = io.WriteString(conn, text)
	}
	return err
}

func from(address string) http.Header { return http.Header{"X-Forwarded-For": {address}} }

// stranger returns the header of an address that has not been seen for a long time.
func (s *server) stranger() http.Header {
	return from(fmt.Sprintf("2001:db8:%x::1", uint16(s.visitors.Add(1))))
}

func (s *server) knock(ctx context.Context, path string, header http.Header) (*websocket.Conn, int, error) {
	dialer := websocket.Dialer{NetDial: func(_, address string) (net.Conn, error) { return dial(ctx, address) }}
	ws, response, err := dialer.Dial("ws://"+s.http+path, header)
	if response == nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	return ws, response.StatusCode, err
}

func (s *server) hello(ctx context.Context, path string) (*websocket.Conn, error) {
	return s.helloFrom(ctx, path, s.stranger(), protocol.Hello{Name: []byte("pest")})
}

func (s *server) helloFrom(
	ctx context.Context, path string, header http.Header, hello protocol.Hello,
) (*websocket.Conn, error) {
	ws, _, err := s.knock(ctx, path, header)
	if err != nil {
		return nil, err
	}
	return ws, ws.WriteMessage(websocket.BinaryMessage, hello.Append(nil))
}

func await(ws *websocket.Conn, want protocol.Type) ([]byte, error) {
	for {
		if _, msg, err := ws.ReadMessage(); err != nil || protocol.TypeOf(msg) == want {
			return msg, err
		}
	}
}

func refused(ws *websocket.Conn, want protocol.Reason) error {
	var reject protocol.Reject
	msg, err := await(ws, protocol.TypeReject)
	if err == nil && (reject.Decode(msg) != nil || reject.Reason != want) {
		return fmt.Errorf("refused as %v (%s), not as %v", reject.Reason, reject.Text, want)
	}
	return err
}
