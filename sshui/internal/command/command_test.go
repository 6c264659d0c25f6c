package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/alecthomas/kong"
	"pgregory.net/rapid"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/games"
	"sallyport/sshui/internal/sshd"
)

func TestSplit(t *testing.T) {
	root := grammarRoot(t)
	for line, want := range map[string]string{
		`status  'a b' "c\"d" --token='x'`:   `status|a b|c"d|--token=x`,
		`say C don't go, it's "nearly" -1`:   `say|--|C|don't go, it's "nearly" -1`,
		`say C 'tis a \ and -h`:              `say|--|C|'tis a \ and -h`,
		`say C "use --json"`:                 `say|--|C|"use --json"`,
		`say C -- use --json -- or not`:      `say|--|C|use --json -- or not`,
		`--token T say --json C hi there`:    `--token|T|say|--json|--|C|hi there`,
		`ban C ann lee --for 2h --server`:    `ban|--for|2h|--server|--|C|ann lee`,
		`kick C -x- --token=T`:               `kick|--token=T|--|C|-x-`,
		"say C \v":                           `say|--|C|`,
		`set C frags -1`:                     `set|--|C|frags -1`,
		`ban --for=1h --server 2001:db8::1 `: `ban|--for=1h|--server|--|2001:db8::1`,
	} {
		if got, err := split(line, root); err != nil || strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90m": 90 * time.Minute, "7d": 168 * time.Hour, "1.5d": 36 * time.Hour,
		"0": 0, "-1h": 0, "5": 0, "d": 0, "1h1d": 0, "213504d": 0,
	} {
		var got duration
		if err := got.UnmarshalText([]byte(text)); time.Duration(got) != want || (err != nil) != (want == 0) {
			t.Errorf("%s is %v (%v)", text, time.Duration(got), err)
		}
	}
}

var (
	owner    = lobby.Actor{ID: "owner"}
	operator = lobby.Actor{ID: "operator", Operator: true}
	stranger = lobby.Actor{ID: "stranger"}
)

const annsAddress = "198.51.100.7"

// A peer says Hello and no more.
type peer struct{ hello []byte }

func (p *peer) Receive() (msg []byte, _ error) {
	msg, p.hello = p.hello, nil
	return msg, nil
}
func (*peer) Send([]byte)             {}
func (*peer) SetWatching(bool)        {}
func (*peer) Flush()                  {}
func (*peer) Close(*protocol.Refusal) {}

// newRoom returns a server with a room that belongs to owner, and has one player.
func newRoom(t rapid.TB) (backend.Server, *lobby.Room) { return newRoomWith(t, "ann lee") }

func newRoomWith(t rapid.TB, names ...string) (backend.Server, *lobby.Room) {
	now := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	l, err := lobby.New(lobby.Config{
		Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}, Open: lobby.Settings{},
		MaxRooms: 2, RoomsPerAddress: 2, Random: rand.NewChaCha8([32]byte{}),
	}, now)
	must(t, err)
	created, err := l.Create(owner, lobby.Settings{})
	must(t, err)
	for _, name := range names {
		l.Admit(&peer{(&protocol.Hello{Name: []byte(name)}).Append(nil)},
			lobby.Arrival{Code: created.Code, Address: netip.MustParseAddr(annsAddress)})
	}
	for range 4 { // a room may start on the second, and publishes on every second of its own
		now = now.Add(protocol.TickDuration)
		l.Step(now)
	}
	room, err := l.Find(owner, created.Code)
	if err != nil || len(room.Status().JSON().Players) != len(names) {
		t.Fatalf("the room has no player (%v)", err)
	}
	enroll := func(*sshd.Session, string) error { return errors.New("no") }
	return backend.Server{Lobby: l, Runner: &games.Runner{Lobby: l}, SSH: "ssh host", Enroll: enroll}, room
}

func TestJSONEscapesWhatCannotBeSeen(t *testing.T) {
	const nasty = "é\x1b\x7f\u009b\u202e\U000e0041\n"
	var out bytes.Buffer
	var back string
	err := errors.Join(writeJSON(&out, nasty), json.Unmarshal(out.Bytes(), &back))
	if err != nil || back != nasty || !harmless(out.String()) {
		t.Errorf("wrote %q (%v)", out.String(), err)
	}
}

func harmless(text string) bool {
	const spelling = "\u200c\u200d\u200e" // the joiners, and the mark that ends right-to-left text
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r != '\n' && !unicode.IsPrint(r) && !strings.ContainsRune(spelling, r)
	})
}

func grammarRoot(t testing.TB) *kong.Node {
	parser, _, err := newParser(nil)
	if err != nil {
		t.Fatal(err)
	}
	return parser.Model.Node
}
