package command

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/ssh"
	"pgregory.net/rapid"

	"sallyport/lobby"
	"sallyport/sshui/internal/sshd"
	"sallyport/tools/simnet"
	"sallyport/tools/terminal"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestQuietTailIsKeptUntilItsClientVanishes(t *testing.T) {
	server, room := newRoom(t)
	limits, ended := sshd.DefaultLimits(), make(chan struct{})
	limits.Keepalive, limits.Stall = 5*time.Millisecond, 2*time.Second
	door, err := sshd.New(sshd.Config{
		KeyDir: t.TempDir(), Limits: limits, Log: slog.New(slog.DiscardHandler),
		Handle: func(session *sshd.Session) int {
			defer close(ended)
			return Run(session, owner, server)
		},
	})
	must(t, err)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go func() { _ = door.Serve(l) }()
	defer func() { must(t, door.Shutdown(context.Background())) }()

	raw, err := net.Dial("tcp", l.Addr().String())
	must(t, err)
	defer raw.Close()
	conn, channels, keepalives, err := ssh.NewClientConn(raw, l.Addr().String(), terminal.ClientConfig(nil))
	must(t, err)
	none := make(chan *ssh.Request) // so that the test answers keepalives, and not the library
	close(none)
	session, err := ssh.NewClient(conn, channels, none).NewSession()
	must(t, err)
	stdout, err := session.StdoutPipe()
	must(t, err)
	must(t, session.Start("tail "+room.Status().Code))

	for range 10 {
		keepalive := <-keepalives
		if keepalive == nil {
			t.Fatal("it was closed, although it answered")
		}
		must(t, keepalive.Reply(false, nil))
	}
	must(t, simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Say, Text: "still there"})))
	for lines := bufio.NewScanner(stdout); !strings.Contains(lines.Text(), "still there"); {
		if !lines.Scan() {
			t.Fatal("the tail ended before the message")
		}
	}
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Error("the tail goes on for a client that answers no more")
	}
}

func TestStalledTailHoldsUpNobodyAndIsToldWhatItMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, room := newRoom(t)
		output, stdout := io.Pipe()
		session := sshd.NewLocalSession(t.Context(), "tail --json "+room.Status().Code, stdout, io.Discard)
		go func() {
			defer stdout.Close()
			if status := Run(session, owner, server); status != statusOK {
				t.Errorf("exit status %d", status)
			}
		}()
		synctest.Wait() // it is stuck in writing the past
		const said = 500
		for i := range said {
			must(t, simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Say, Text: strconv.Itoa(i)})))
		}
		must(t, simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Close})))
		next, missed := 0, 0
		for lines := json.NewDecoder(output); lines.More(); {
			var line lobby.Event
			must(t, lines.Decode(&line))
			switch line.Type {
			case "missed":
				next, missed = next+line.Count, missed+line.Count
			case "say":
				next++
				if line.Text != strconv.Itoa(next-1) {
					t.Fatalf("got message %s in place of %d", line.Text, next-1)
				}
			}
		}
		if next != said || missed == 0 {
			t.Errorf("%d of %d are accounted for, %d as missed", next, said, missed)
		}
	})
}

func TestTailOfARoomFailsWhenTheServerStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, room := newRoom(t)
		var stderr strings.Builder
		session := sshd.NewLocalSession(t.Context(), "tail "+room.Status().Code, io.Discard, &stderr)
		status := make(chan int)
		go func() { status <- Run(session, owner, server) }()
		synctest.Wait()
		stopped, stop := context.WithCancel(t.Context())
		stop()
		_ = server.Lobby.Run(stopped)
		if got := <-status; got != statusFailed || !strings.Contains(stderr.String(), "stopping") {
			t.Errorf("exit status %d, and %q", got, stderr.String())
		}
	})
}
