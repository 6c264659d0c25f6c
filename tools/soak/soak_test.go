package soak

import (
	"bytes"
	"context"
	"flag"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"sallyport/arenas"
	"sallyport/lobby"
	program "sallyport/lobby/server"
	"sallyport/lobby/store"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/sshui"
	"sallyport/tools/simnet"
	"sallyport/tools/terminal"
	"sallyport/wsgate"
)

var length = flag.Duration("soak", 3*time.Second, "how long the server is pestered, at least")

// leastRate is for a quiet machine, so it is not checked unless it is asked for.
var leastRate = flag.Float64("snapshots", 0, "how many snapshots a second each honest player must get")

const (
	// patience is how long the test waits for what should come soon. Only a failing test waits it out.
	patience = time.Minute
	// heapSlackBytes is for what fills once and stays, such as the runtime's spare goroutines.
	heapSlackBytes = 512 << 10
)

var operator = lobby.Actor{ID: "operator", Operator: true}

func TestAnHonestMatchIsUndisturbedAndNothingIsLeftBehind(t *testing.T) {
	s := startServer(t)
	s.fillFeed()
	idle := settledUsage()
	s.pester(func() bool { return true }) // so that what is built on first use is part of the heap's baseline
	var before usage
	eventually(t, "the server is idle again", func() bool {
		before = measure()
		return before.goroutines <= idle.goroutines && before.descriptors <= idle.descriptors
	})

	honest, start, peak := startMatch(s), time.Now(), before
	rounds := s.pester(func() bool {
		peak.goroutines = max(peak.goroutines, runtime.NumGoroutine())
		peak.descriptors = max(peak.descriptors, descriptors())
		return honest.countKills() > 0 && time.Since(start) >= *length
	})
	honest.finish()

	overview, err := s.lobby.Overview(operator)
	must(t, err)
	for _, reason := range []string{"flood", "malformed", "origin", "address-limit", "closed", "no-room"} {
		if overview.Closes[reason] == 0 {
			t.Errorf("nothing was counted as %s", reason)
		}
	}
	t.Logf("in %v: %v", time.Since(start).Round(time.Second), rounds)
	t.Logf("refused: %v; %d ticks skipped; %d log lines", overview.Refusals, overview.SkippedTicks, s.logLines.Load())
	t.Logf("at the peak: %d goroutines, %d descriptors", peak.goroutines, peak.descriptors)

	var after usage
	defer func() { t.Logf("before: %+v; after: %+v", before, after) }()
	eventually(t, "the server is back at its baseline", func() bool {
		after = measure()
		return len(s.lobby.Rooms(operator)) == 1 && after.goroutines <= before.goroutines &&
			after.descriptors <= before.descriptors && after.heapBytes <= before.heapBytes+heapSlackBytes
	})
}

// A server is the lobby behind both of its doors, with the default limits on addresses.
type server struct {
	t         *testing.T
	lobby     *lobby.Lobby
	http, ssh string
	logLines  lineCounter
	visitors  atomic.Uint32

	operatorKey ssh.Signer
	sessions    func() int
	sshDoor     sync.RWMutex // held alone by the pest that leaves no session for the others
	replay      string       // the ID of one
	loud        *lobby.Created
}

type lineCounter struct {
	atomic.Int64
	actions atomic.Int64 // of the loud room's owner
}

func (c *lineCounter) Write(line []byte) (int, error) {
	c.Add(1)
	if bytes.Contains(line, []byte("msg=say")) || bytes.Contains(line, []byte("msg=restart")) {
		c.actions.Add(1)
	}
	return len(line), nil
}

func startServer(t *testing.T) *server {
	s, mode := &server{t: t}, shooter.Deathmatch(arenas.Builtin())
	mode.Bot = bot.New
	log := slog.New(slog.NewTextHandler(&s.logLines, nil))
	data := t.TempDir()
	kept, err := store.Open(data, 1<<30)
	must(t, err)
	t.Cleanup(func() { kept.Close() })
	config := lobby.Config{
		Modes: []match.Mode{mode}, Open: lobby.Settings{"bots": "4"}, MaxRooms: 16, RoomsPerAddress: 2, Store: kept,
	}
	s.replay, s.operatorKey = recordAMinute(t, config), terminal.NewKey(t)
	must(t, os.WriteFile(filepath.Join(data, "operators"), ssh.MarshalAuthorizedKey(s.operatorKey.PublicKey()), 0o600))
	config.Log = log
	s.lobby, err = lobby.New(config, time.Now())
	must(t, err)
	web, shared := new(wsgate.Flags), &program.Server{Lobby: s.lobby, DataDir: data, Config: config}
	must(t, web.Check()) // which trusts loopback, so that each client can name an address of its own
	gate := wsgate.New(web, shared)
	console, err := sshui.New(new(sshui.Flags), shared)
	must(t, err)
	s.sessions = console.Sessions

	var running sync.WaitGroup
	open := func(serve func(net.Listener) error, shutdown func(context.Context) error) string {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		served := make(chan error, 1)
		go func() { served <- serve(listener) }()
		t.Cleanup(func() {
			running.Wait()
			ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
			defer cancel()
			must(t, shutdown(ctx))
			must(t, <-served)
		})
		return listener.Addr().String()
	}
	s.http, s.ssh = open(gate.Serve, gate.Shutdown), open(console.Serve, console.Shutdown)
	running.Go(func() { _ = s.lobby.Run(t.Context()) })
	return s
}

// fillFeed has the server's feed grow to its full size, so that it is part of the heap's baseline.
func (s *server) fillFeed() {
	const events = 1024
	open, err := s.lobby.Find(operator, lobby.OpenCode)
	must(s.t, err)
	for range events {
		must(s.t, simnet.Err(open.Do(operator, lobby.Action{Verb: lobby.Say, Text: "hello"})))
	}
}

// recordAMinute leaves a match in the store, and returns its ID.
func recordAMinute(t *testing.T, config lobby.Config) string {
	config.Open = lobby.Settings{"bots": "4", "minutes": "1"}
	w := simnet.New(t, config)
	w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: "ann", Game: new(shooter.Predictor)})
	w.Run(62 * time.Second)
	history, err := w.Lobby.History(operator)
	must(t, err)
	return history[0].ID
}

type usage struct{ goroutines, descriptors, heapBytes int }

func measure() usage {
	runtime.GC()
	runtime.GC() // a sync.Pool lets go at the second
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return usage{runtime.NumGoroutine(), descriptors(), int(memory.HeapAlloc)}
}

// descriptors is 0 on a system that does not list them.
func descriptors() int {
	open, _ := os.ReadDir("/dev/fd")
	return len(open)
}

// settledUsage measures once goroutines and descriptors have stopped going away.
func settledUsage() usage {
	const steadyPolls = 5
	last := measure()
	for steady := 0; steady < steadyPolls; steady++ {
		time.Sleep(pollEvery)
		now := measure()
		if now.goroutines != last.goroutines || now.descriptors != last.descriptors {
			steady = 0
		}
		last = now
	}
	return last
}

const pollEvery = 50 * time.Millisecond

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(*length + patience); !holds(); time.Sleep(pollEvery) {
		if t.Failed() || time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
