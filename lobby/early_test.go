package lobby_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// A clockedRoom is a room with one player, which Lobby.Run steps on the simulated time of testing/synctest.
type clockedRoom struct {
	*lobby.Room
	t       *testing.T
	lobby   *lobby.Lobby
	started time.Time
	player  *client.Client
	hidden  bool         // the player pings, but sends no commands
	holdUp  atomic.Int64 // how long the next step takes

	mu           sync.Mutex
	link         *simnet.Link
	steps, ticks []time.Time // when each was played
}

// A lockedLink lets the clock's goroutine and the test's share a Link.
type lockedLink struct {
	*simnet.Link
	mu *sync.Mutex
}

func (l lockedLink) Receive() ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.Link.Receive()
}

func (l lockedLink) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Link.Flush()
}

func newClockedRoom(t *testing.T) *clockedRoom {
	r := &clockedRoom{t: t, started: time.Now()}
	note := func(times *[]time.Time) {
		r.mu.Lock()
		defer r.mu.Unlock()
		*times = append(*times, time.Now())
	}
	step := func(*match.Moves) {
		note(&r.steps)
		time.Sleep(time.Duration(r.holdUp.Swap(0)))
	}
	c := withGame(func(g *match.Runner) match.Game { return scripted{g, step} })
	c.OnTick = func(_, _ time.Duration) { note(&r.ticks) }
	var err error
	r.lobby, err = lobby.New(c, r.started)
	if err != nil {
		t.Fatal(err)
	}
	r.Room, _ = r.lobby.Find(operator, lobby.OpenCode)
	r.lobby.UsePortableTimers()
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = r.lobby.Run(ctx) })
	t.Cleanup(func() { stop(); running.Wait() })

	time.Sleep(protocol.TickDuration / 2) // from here on, the test acts halfway between two ticks
	r.link = r.dial()
	r.player = client.New(protocol.Hello{Name: []byte("ann")}, new(shooter.Predictor), r.link.Write)
	return r
}

func (r *clockedRoom) now() time.Duration { return time.Since(r.started) }

func (r *clockedRoom) dial() *simnet.Link {
	link := simnet.NewLink(r.now, 0)
	r.lobby.Admit(lockedLink{link, &r.mu}, lobby.Arrival{Code: lobby.OpenCode, Address: stranger.Address})
	return link
}

func (r *clockedRoom) drawFrame() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for msg, arrived := r.link.Read(); msg != nil; msg, arrived = r.link.Read() {
		if err := r.player.Receive(arrived, msg); err != nil {
			r.t.Fatal(err)
		}
	}
	if r.hidden {
		r.player.Ping(r.now())
	} else {
		r.player.Advance(r.now())
	}
}

func (r *clockedRoom) askForRate(rate string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.player.Control(protocol.ActionRate, rate)
}

// play lets some seconds pass. It returns how many steps and ticks were played, and at how many different moments.
func (r *clockedRoom) play(seconds int) (steps, ticks [2]int) {
	for range seconds * protocol.TickRate {
		time.Sleep(protocol.TickDuration)
		synctest.Wait()
		r.drawFrame()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	steps, ticks = withMoments(r.steps), withMoments(r.ticks)
	r.steps, r.ticks = nil, nil
	return steps, ticks
}

func withMoments(times []time.Time) [2]int {
	return [2]int{len(times), len(slices.CompactFunc(times, time.Time.Equal))}
}

func TestRunPlaysQuietStepsEarlyAndSixtyStepsASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newClockedRoom(t)
		r.play(5)
		ahead := 0 // steps played, less ticks that have been due
		check := func(while, wantSteps, wantTicks string) {
			t.Helper()
			steps, _ := r.play(2)
			if ahead += steps[0] - 2*protocol.TickRate; ahead < -1 || ahead > 1 {
				t.Errorf("%s: the room is %d steps ahead", while, ahead)
			}
			steps, ticks := r.play(1)
			expect(t, while+": the steps, and their moments", steps, wantSteps)
			expect(t, while+": the ticks, and their moments", ticks, wantTicks)
		}
		check("with commands in reserve", "[60 30]", "[60 30]")
		r.hidden = true
		check("while a command is awaited", "[60 60]", "[60 60]")
		r.hidden = false
		check("with commands again", "[60 30]", "[60 30]")
		r.askForRate("60")
		check("at the fast rate", "[60 60]", "[60 60]")
		r.askForRate("30")
		check("at the normal rate again", "[60 30]", "[60 30]")
		r.dial()
		check("while a Hello is awaited", "[60 30]", "[60 60]")
	})
}
