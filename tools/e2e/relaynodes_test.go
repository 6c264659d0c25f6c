//go:build unix

package e2e

import (
	"strings"
	"testing"

	"sallyport/protocol"
	"sallyport/protocol/relay"
	native "sallyport/wsgate/dial"
)

func TestARelaysHostComesBackAtAnotherNode(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	open := func(node *site, path string, options native.Options) *native.Conn {
		link, err := native.Parse(node.url)
		check(t, err)
		options.MaxSilence = patience
		conn, err := link.Dial(t.Context(), path, options)
		check(t, err)
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	next := func(conn *native.Conn) string {
		msg, err := conn.Read()
		check(t, err)
		return string(msg)
	}
	opened := next(open(f.b, "/relay", native.Options{}))
	var room relay.Room
	check(t, room.Decode([]byte(opened[relay.HeaderBytes:])))
	f.a.operator.shows("status "+room.Code, room.Code)

	// What follows close behind the token must reach the room, and not stay in the first node's buffer.
	resume := native.Options{Subprotocols: []string{relay.Resume}, First: []byte(room.Token)}
	host := open(f.a, "/relay", resume)
	check(t, host.Write([]byte("no frame")))
	next(host)
	if _, err := host.Read(); reasonOf(err) != protocol.ReasonMalformed {
		t.Errorf("after a malformed message: %v", err)
	}

	for _, way := range []struct {
		path    string
		options native.Options
	}{
		{"/relay?token=" + room.Token, native.Options{}},
		{"/relay", native.Options{Subprotocols: []string{relay.Resume, room.Token}}},
		{"/relay", resume},
	} {
		host = open(f.a, way.path, way.options)
		if got := next(host); got != opened {
			t.Fatalf("%+v: came back to %q", way, got)
		}
		guest := open(f.c, "/room/"+room.Code+"?relay", native.Options{})
		peer := next(host)[1:relay.HeaderBytes]
		check(t, host.Write([]byte("\x03"+peer+"hello")))
		if got := next(guest); got != "hello" {
			t.Errorf("%+v: the guest heard %q", way, got)
		}
	}

	check(t, host.SayGoodbye(protocol.ReasonClosed))
	eventually(t, "the room to close", func() bool {
		return !strings.Contains(f.b.operator.Run("rooms").Stdout, room.Code)
	})
}
