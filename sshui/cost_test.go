//go:build unix

package sshui_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui"
	"sallyport/tools/terminal"
)

// BenchmarkConsole reports what one open console costs, in real time and over real SSH: the process's CPU time with
// consoles open, less that without. The clients' decryption is counted too. An iteration is a second of each, so run it
// with -benchtime 20x.
func BenchmarkConsole(b *testing.B) {
	for _, c := range []struct {
		name, keys    string // no keys: the lobby, with no fight
		width, height int
	}{
		{"lobby", "", 80, 24}, {"room-80x24", "j\r", 80, 24}, {"map-80x24", "j\rv", 80, 24}, {"room-200x50", "j\r", 200, 50},
	} {
		b.Run(c.name, func(b *testing.B) {
			// Several, so that their cost stands out from the variation in the fight's own.
			const consoles = 8
			l, addr := serveLive(b)
			key := terminal.NewKey(b)
			if c.keys != "" {
				startFight(b, l, terminal.Dial(b, addr, terminal.ClientConfig(key)))
			}
			var received byteCount
			var clients []*terminal.Client
			for range consoles {
				client := terminal.Dial(b, addr, terminal.ClientConfig(key))
				session := client.Session()
				session.Stdout = &received
				keys, err := session.StdinPipe()
				check(b, err)
				check(b, session.RequestPty("xterm-256color", c.height, c.width, nil))
				check(b, session.Shell())
				_, err = io.WriteString(keys, c.keys)
				check(b, err)
				clients = append(clients, client)
				time.Sleep(130 * time.Millisecond) // out of step, as real ones are, and past the first frame
			}

			cpu, bytes, start := cpuTime(b), received.Load(), time.Now()
			for b.Loop() {
				time.Sleep(time.Second)
			}
			cpu, bytes = cpuTime(b)-cpu, received.Load()-bytes
			span := time.Since(start)
			for _, client := range clients {
				client.Close()
			}
			without := cpuTime(b)
			time.Sleep(span)
			without = cpuTime(b) - without

			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*(cpu-without).Seconds()/span.Seconds()/consoles, "%core")
			b.ReportMetric(float64(bytes)/span.Seconds()/consoles, "B/s")
		})
	}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

type byteCount struct{ atomic.Int64 }

func (c *byteCount) Write(p []byte) (int, error) {
	c.Add(int64(len(p)))
	return len(p), nil
}

// serveLive starts a server whose rooms run on the real clock.
func serveLive(b *testing.B) (l *lobby.Lobby, addr string) {
	mode := shooter.Deathmatch(arenas.Builtin())
	mode.Bot = bot.New
	l, err := lobby.New(lobby.Config{
		Modes: []match.Mode{mode}, Open: lobby.Settings{},
		MaxRooms: 1, RoomsPerAddress: 1, PublicURL: "http://play.example:8080",
	}, time.Now())
	check(b, err)
	server, err := sshui.New(new(sshui.Flags), &server.Server{Lobby: l, DataDir: b.TempDir()})
	check(b, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(b, err)
	var running sync.WaitGroup
	running.Go(func() { _ = l.Run(b.Context()) })
	running.Go(func() { _ = server.Serve(listener) })
	b.Cleanup(func() {
		check(b, server.Shutdown(context.Background()))
		running.Wait()
	})
	return l, listener.Addr().String()
}

// startFight makes a room of eight bots, which play because somebody watches.
func startFight(b *testing.B, l *lobby.Lobby, owner *terminal.Client) {
	var room view.JSON
	check(b, json.Unmarshal([]byte(owner.Run("create --json --bots 8 --frags 999 --arena bazaar").Stdout), &room))
	hello := (&protocol.Hello{Name: []byte("watcher")}).Append(nil)
	l.Admit(&watcher{player: player{says: [][]byte{hello}}}, lobby.Arrival{Code: room.Code, Watch: true})
	found, err := l.Find(lobby.Actor{}, room.Code)
	check(b, err)
	for start := time.Now(); time.Since(start) < 20*time.Second; time.Sleep(100 * time.Millisecond) {
		status := found.Status()
		if len(status.Players()) == protocol.MaxSeats &&
			slices.ContainsFunc(status.Players(), func(p view.Person) bool { return p.Deaths > 0 }) {
			return
		}
	}
	b.Fatal("the bots do not fight")
}

// A watcher pings once a second, and so stays.
type watcher struct {
	player
	ticks int
}

func (*watcher) SetWatching(bool) {}
func (w *watcher) Flush() {
	w.ticks++
	if w.ticks%protocol.TickRate == 0 {
		w.ping(20)
	}
}
