//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/crypto/ssh"

	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/terminal"
	native "sallyport/wsgate/dial"
)

// A broker is a NATS server that keeps its port, and its data unless told otherwise.
type broker struct {
	*exec.Cmd
	t          *testing.T
	data, port string
	args       []string
}

func newBroker(t *testing.T, args ...string) *broker {
	t.Helper()
	if _, err := exec.LookPath("nats-server"); err != nil {
		t.Skip("needs nats-server, which is not on PATH")
	}
	b := &broker{t: t, data: t.TempDir(), port: fmt.Sprint(freePort(t)), args: args}
	b.start()
	return b
}

func (b *broker) start() {
	b.t.Helper()
	args := slices.Concat([]string{"-js", "-a", "127.0.0.1", "-p", b.port, "-sd", b.data}, b.args)
	b.Cmd = exec.Command("nats-server", args...)
	launch(b.t, b.Cmd).waitMatch(b.t, "Server is ready")
}

func (b *broker) stop() {
	b.t.Helper()
	check(b.t, b.Process.Signal(os.Interrupt))
	_ = b.Wait() // its status differs between releases
}

func (b *broker) url() string { return "nats://127.0.0.1:" + b.port }

func (b *broker) jetStream() jetstream.JetStream {
	b.t.Helper()
	conn, err := nats.Connect(b.url())
	check(b.t, err)
	b.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	check(b.t, err)
	return js
}

func (b *broker) bucket(name string) jetstream.KeyValue {
	b.t.Helper()
	kv, err := b.jetStream().KeyValue(b.t.Context(), "sallyport_"+name)
	check(b.t, err)
	return kv
}

// awaitRoom waits until what NATS has of a room holds a text.
func (b *broker) awaitRoom(code, text string) {
	b.t.Helper()
	rooms := b.bucket("rooms")
	eventually(b.t, "NATS to have "+text+" in room "+code, func() bool {
		entry, err := rooms.Get(b.t.Context(), code)
		return err == nil && strings.Contains(string(entry.Value()), text)
	})
}

// configured returns the arguments that give a NATS server a configuration.
func configured(t *testing.T, config string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "nats.conf")
	check(t, os.WriteFile(path, []byte(config), 0o600))
	return []string{"-c", path}
}

// A fleet is the nodes of one cluster. They share a data directory, an operator and an owner.
type fleet struct {
	nats    *broker
	a, b, c *site // a has the open match
}

func newFleet(t *testing.T, args ...string) *fleet {
	t.Helper()
	f := &fleet{nats: newBroker(t)}
	like := &site{t: t, data: t.TempDir(), operatorKey: terminal.NewKey(t), ownerKey: terminal.NewKey(t)}
	arenas, err := filepath.Abs("testdata/arenas")
	operator := ssh.MarshalAuthorizedKey(like.operatorKey.PublicKey())
	check(t, errors.Join(err, os.WriteFile(filepath.Join(like.data, "operators"), operator, 0o600)))
	like.args = slices.Concat([]string{
		"--nats", f.nats.url(), "--data", like.data, "--arena-dir", arenas, "--relay",
		"--rooms-per-address", "9", "--conns-per-address", "32",
	}, args)
	f.a, f.b, f.c = like.another(), like.another(), like.another()
	return f
}

// another starts one more node with the same flags, on ports of its own.
func (s *site) another() *site {
	s.t.Helper()
	node := *s
	node.args = slices.Concat(s.args, ownPorts(s.t))
	node.start()
	s.t.Cleanup(func() {
		if said := node.output.String(); strings.Contains(said, "panic") || strings.Contains(said, "DATA RACE") {
			s.t.Errorf("%s had a fault", node.url)
		}
	})
	return &node
}

func (s *site) invite(code string) string { return s.url + "/room/" + code }

func (s *site) signal(signal syscall.Signal) {
	s.t.Helper()
	check(s.t, s.Process.Signal(signal))
}

// create makes a room whose match does not end, and which must stay at this node.
func (s *site) create() view.JSON {
	s.t.Helper()
	room := ask[view.JSON](s.owner, "create --arena pit --frags 900 --bots 0")
	if room.Node != "" {
		s.t.Fatalf("the room was placed at %s", room.Node)
	}
	return room
}

// relay runs `sallyport host` against this node, and returns its room's code.
func (s *site) relay() string {
	s.t.Helper()
	return launch(s.t, program(s.t, "host", s.url, "--bots", "0")).waitMatch(s.t, `code: (\w{5})\n`)[1]
}

// homeOf waits until nodes agree that one of them, and only one, runs a room.
func homeOf(code string, nodes ...*site) (home *site) {
	t := nodes[0].t
	t.Helper()
	eventually(t, "one node to have room "+code, func() bool {
		var named []string
		for _, node := range nodes {
			if url := node.operator.status(code).Node; url != "" {
				named = append(named, url)
			} else {
				home = node
			}
		}
		return len(named) == len(nodes)-1 && !slices.ContainsFunc(named, func(url string) bool { return url != home.url })
	})
	return home
}

// refused runs a command that has to fail, and to say why.
func (u user) refused(command, why string) {
	u.t.Helper()
	if got := u.Run(command); got.Status != 1 || !strings.Contains(got.Stderr, why) {
		u.t.Errorf("%s: %+v, want %q", command, got, why)
	}
}

// shows waits until a command succeeds, and prints a text.
func (u user) shows(command, text string) {
	u.t.Helper()
	eventually(u.t, command+" to show "+text, func() bool {
		got := u.Run(command)
		return got.Status == 0 && strings.Contains(got.Stdout, text)
	})
}

// knock says Hello at a node, and returns nil if it is welcomed, there or where it is sent.
func (s *site) knock(path string, header http.Header) error {
	s.t.Helper()
	link, err := native.Parse(s.url)
	check(s.t, err)
	route := &native.Route{Home: link, Header: header, Once: true}
	conn, err := route.Open(s.t.Context(), path, native.Options{}, (&protocol.Hello{Name: []byte("kim")}).Append(nil))
	if err != nil {
		return err
	}
	defer conn.Close()
	for msg := []byte(nil); err == nil && protocol.TypeOf(msg) != protocol.TypeWelcome; {
		msg, err = conn.Read()
	}
	return err
}

func reasonOf(err error) protocol.Reason {
	if refusal, ok := errors.AsType[*protocol.Refusal](err); ok {
		return refusal.Reason
	}
	return 0
}
