package lobby_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// A liveServer is a lobby on the real clock. Beside a quick mode it has "faulty", whose calls a test can hold up.
type liveServer struct {
	*lobby.Lobby
	t          *testing.T
	stop       func() error
	quickSteps atomic.Int64
	fault      atomic.Pointer[func(call string)]

	mu  sync.Mutex
	log strings.Builder
}

type faultyGame struct {
	*match.Runner
	before func(call string)
}

func (g faultyGame) Step(moves *match.Moves, out match.Outbox) {
	g.before("Step")
	g.Runner.Step(moves, out)
}

func (g faultyGame) Join(seat protocol.Seat, score match.Score) {
	g.before("Join")
	g.Runner.Join(seat, score)
}

func (g faultyGame) Score(seat protocol.Seat) match.Score {
	g.before("Score")
	return g.Runner.Score(seat)
}

func newLiveServer(t *testing.T, change func(*lobby.Config)) *liveServer {
	s := &liveServer{t: t}
	c := withGame(func(g *match.Runner) match.Game {
		return scripted{g, func(*match.Moves) { s.quickSteps.Add(1) }}
	})
	faulty := config().Modes[0]
	before, plain := func(call string) {
		if fault := s.fault.Load(); fault != nil {
			(*fault)(call)
		}
	}, faulty
	faulty.Name, faulty.Make = "faulty", func(p match.Params) match.Game {
		before("New")
		return faultyGame{plain.Start(p), before}
	}
	c.Modes, c.Store, c.Log = append(c.Modes, faulty), new(simnet.Store), slog.New(slog.NewTextHandler(s, nil))
	if change != nil {
		change(&c)
	}
	var err error
	s.Lobby, err = lobby.New(c, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- s.Run(ctx) }()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() { _ = s.stop() })
	return s
}

func (s *liveServer) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func (s *liveServer) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *liveServer) await(what string, done func() bool) {
	s.t.Helper()
	looks, late := time.Tick(time.Millisecond), time.After(time.Minute)
	for !done() {
		select {
		case <-looks:
		case <-late:
			s.t.Fatalf("waited in vain for %s; the log:\n%s", what, s.logged())
		}
	}
}

func (s *liveServer) awaitLog(pattern string) {
	s.t.Helper()
	s.await(pattern, func() bool { return regexp.MustCompile(pattern).MatchString(s.logged()) })
}

func (s *liveServer) awaitQuickSteps(n int64) {
	s.t.Helper()
	want := s.quickSteps.Load() + n
	s.await("the quick room's steps", func() bool { return s.quickSteps.Load() >= want })
}

func (s *liveServer) room(mode string) *lobby.Room {
	s.t.Helper()
	created, err := s.Create(operator, lobby.Settings{"mode": mode})
	var room *lobby.Room
	if err == nil {
		room, err = s.Find(operator, created.Code)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return room
}

// hangIn makes a call of the faulty mode wait until release. hanging counts the calls that do.
func (s *liveServer) hangIn(call string) (hanging *atomic.Int32, release func()) {
	hanging, released := new(atomic.Int32), make(chan struct{})
	s.fault.Store(new(func(made string) {
		if made == call {
			hanging.Add(1)
			<-released
		}
	}))
	release = sync.OnceFunc(func() { close(released) })
	s.t.Cleanup(release)
	return hanging, release
}

// A quietPeer says Hello and then only pings, unless it is given a Control to send.
type quietPeer struct {
	greeted, pinged bool
	control         atomic.Pointer[protocol.Control]
	snapshots       atomic.Int32
	why             atomic.Pointer[protocol.Refusal]
	usedAfterClose  atomic.Bool
}

func (p *quietPeer) Receive() ([]byte, error) {
	p.Flush()
	if !p.greeted {
		p.greeted = true
		return (&protocol.Hello{Name: []byte("ann")}).Append(nil), nil
	}
	if control := p.control.Swap(nil); control != nil {
		return control.Append(nil), nil
	}
	p.pinged = !p.pinged
	if p.pinged {
		return new(protocol.Ping).Append(nil), nil
	}
	return nil, nil
}

func (p *quietPeer) Send(msg []byte) {
	p.Flush()
	if protocol.TypeOf(msg) == protocol.TypeSnapshot {
		p.snapshots.Add(1)
	}
}

func (*quietPeer) SetWatching(bool) {}
func (p *quietPeer) Flush()         { p.usedAfterClose.CompareAndSwap(false, p.why.Load() != nil) }

func (p *quietPeer) Close(why *protocol.Refusal) {
	p.Flush()
	p.why.Store(why)
}

func (s *liveServer) knock(room *lobby.Room) *quietPeer {
	p := new(quietPeer)
	s.Admit(p, lobby.Arrival{Code: room.Status().Code})
	return p
}

func (s *liveServer) join(room *lobby.Room) *quietPeer {
	s.t.Helper()
	p := s.knock(room)
	s.await("a snapshot", func() bool { return p.snapshots.Load() > 0 })
	return p
}

func TestAGameThatHangsCostsOnlyItsOwnRoom(t *testing.T) {
	t.Parallel()
	for call, provoke := range map[string]func(*liveServer, *lobby.Room){
		"Step":  func(*liveServer, *lobby.Room) {},
		"Score": func(s *liveServer, _ *lobby.Room) { s.SaveAll() },
		"Join":  func(s *liveServer, room *lobby.Room) { s.knock(room) },
		"New": func(s *liveServer, room *lobby.Room) {
			wantRefusal(s.t, "a restart", simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Restart})),
				protocol.ReasonClosed)
		},
	} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			s := newLiveServer(t, nil)
			room := s.room("faulty")
			code, victim, bystander := room.Status().Code, s.join(room), s.join(s.room(""))
			tail, _ := room.Tail(operator)
			_, release := s.hangIn(call)
			provoke(s, room)

			s.await("the player to be told", func() bool { return victim.why.Load() != nil })
			wantRefusal(t, "in the room", victim.why.Load(), protocol.ReasonClosed)
			s.awaitLog(`game hangs.* room=` + code + ` mode=faulty .* stack=.*liveServer\)\.hangIn`)
			expect(t, "the troubled games", s.TroubledGames(operator), fmt.Sprintf("[{%s faulty 0 true}]", code))
			s.awaitQuickSteps(10)
			s.room("")
			if bystander.why.Load() != nil || s.Stalled() || strings.Contains(s.logged(), "nothing is being saved") {
				t.Errorf("the bystander has %v, and the log:\n%s", bystander.why.Load(), s.logged())
			}

			release()
			s.await("the game to be counted no longer", func() bool { return s.TroubledGames(operator) == nil })
			if events, _ := tail.Events(); victim.usedAfterClose.Load() || events[len(events)-1].Type != "close" {
				t.Errorf("the game has been heard of again: %v", events)
			}
		})
	}
}

func TestAGameThatHangsWhileItsScoresAreRecordedStopsNoSaving(t *testing.T) {
	t.Parallel()
	s := newLiveServer(t, nil)
	room, other := s.room("faulty"), s.room("")
	s.fault.Store(new(func(string) {
		if bytes.Contains(debug.Stack(), []byte("history.(*Recorder)")) {
			<-t.Context().Done()
		}
	}))
	s.knock(room)
	s.await("the room to close", func() bool { return room.Status().Closed })
	s.SaveAll()
	if err := errors.Join(simnet.Err(other.Do(operator, lobby.Action{Verb: lobby.Lock})), s.stop()); err != nil {
		t.Error(err)
	}
}

func TestTheOpenMatchKeepsItsBansThoughItHangsAtTheStop(t *testing.T) {
	t.Parallel()
	disk := new(simnet.Store)
	s := newLiveServer(t, func(c *lobby.Config) { c.Store, c.Open["mode"] = disk, "faulty" })
	open, _ := s.Find(operator, lobby.OpenCode)
	s.Admit(new(quietPeer), lobby.Arrival{Code: lobby.OpenCode, Address: stranger.Address})
	s.await("the ban",
		func() bool { return simnet.Err(open.Do(operator, lobby.Action{Verb: lobby.Ban, Name: "ann"})) == nil })
	s.join(open)
	hanging, _ := s.hangIn("Step")
	s.await("the step", func() bool { return hanging.Load() > 0 })
	if err := s.stop(); err != nil {
		t.Error(err)
	}
	again := newLiveServer(t, func(c *lobby.Config) { c.Store = disk })
	open, _ = again.Find(operator, lobby.OpenCode)
	_, err := open.StatusFor(stranger)
	wantRefusal(t, "after a restart", err, protocol.ReasonBanned)
}

func TestOthersPlayOnWhileAStepIsUnderWay(t *testing.T) {
	t.Parallel()
	s := newLiveServer(t, nil)
	room := s.room("faulty")
	player := s.join(room)
	s.join(s.room(""))
	hanging, release := s.hangIn("Step")
	s.await("the step", func() bool { return hanging.Load() > 0 })
	s.awaitQuickSteps(3)
	newcomer := s.knock(room)
	s.awaitQuickSteps(3)
	release()
	s.await("the newcomer's snapshot", func() bool { return newcomer.snapshots.Load() > 0 })
	if player.why.Load() != nil {
		t.Errorf("the player was told %v", player.why.Load())
	}
}

func TestASlowGameIsNamedAndNeverWaitedFor(t *testing.T) {
	t.Parallel()
	s := newLiveServer(t, nil)
	room := s.room("faulty")
	s.join(room)
	s.join(s.room(""))
	// Each of its steps lasts for three of the quick room's, which a clock that waited for it would never play.
	s.fault.Store(new(func(call string) {
		for until := s.quickSteps.Load() + 3; call == "Step" && s.quickSteps.Load() < until && t.Context().Err() == nil; {
			time.Sleep(time.Millisecond)
		}
	}))
	s.awaitLog(`game is slow.* room=` + room.Status().Code + ` mode=faulty`)
	s.await("the status to say so", func() bool { return room.Status().SlowMs > 0 && s.TroubledGames(operator) != nil })
	if err := simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Lock})); err != nil {
		t.Error(err)
	}
	hanging, release := s.hangIn("Step")
	s.await("a step", func() bool { return hanging.Load() > 0 })
	s.SaveAll()
	release()
	if room.Status().Closed {
		t.Error("the save has waited for the room until that counted as hung")
	}
	s.fault.Store(nil)
	s.await("it to be back on the shared clock", func() bool {
		return room.Status().SlowMs == 0 && !room.HasOwnGoroutine()
	})
}

func TestASlowGameIsSavedWithAllOfItsRecording(t *testing.T) {
	t.Parallel()
	disk := new(simnet.Store)
	s := newLiveServer(t, func(c *lobby.Config) { c.Store = disk })
	room := s.room("faulty")
	var steps atomic.Int64
	s.fault.Store(new(func(call string) {
		if call == "Step" {
			steps.Add(1)
			time.Sleep(2 * time.Millisecond)
		}
	}))
	s.join(room)
	s.await("the room to run apart", func() bool { return room.HasOwnGoroutine() && steps.Load() > protocol.TickRate })
	if err := simnet.Err(room.Do(operator, lobby.Action{Verb: lobby.Pause})); err != nil {
		t.Fatal(err)
	}
	s.SaveAll()
	file, _ := disk.Replay(room.Status().MatchID)
	played := steps.Load()
	resumed, err := replay.Resume(t.Context(), file, replay.Among(s.Modes()))
	if err != nil || int64(resumed.Sheet.Played()) != played {
		t.Errorf("%d ticks were played, and the recording gives %+v, %v", played, resumed, err)
	}
}

func TestASlowRoomCanBeSpreadFromItsMenu(t *testing.T) {
	t.Parallel()
	s := newLiveServer(t, nil)
	room := s.room("faulty")
	secrets, _ := room.Secrets(operator)
	s.fault.Store(new(func(string) { time.Sleep(2 * time.Millisecond) }))
	ann := s.join(room)
	ann.control.Store(&protocol.Control{Action: protocol.ActionPresentToken, Argument: []byte(secrets.HostToken)})
	s.await("the room to run apart", func() bool { return room.HasOwnGoroutine() && ann.control.Load() == nil })
	ann.control.Store(&protocol.Control{Action: protocol.ActionSpread})
	s.awaitLog(`msg=spread`)
}

func TestAServerStopsAlthoughAGameHangs(t *testing.T) {
	t.Parallel()
	disk := new(simnet.Store)
	s := newLiveServer(t, func(c *lobby.Config) { c.Store = disk })
	sound := s.room("")
	victim, bystander := s.join(s.room("faulty")), s.join(sound)
	hanging, _ := s.hangIn("Step")
	s.await("the step", func() bool { return hanging.Load() > 0 })
	if err := s.stop(); err != nil {
		t.Error(err)
	}
	wantRefusal(t, "in the room", victim.why.Load(), protocol.ReasonClosed)
	wantRefusal(t, "elsewhere", bystander.why.Load(), protocol.ReasonStopping)
	if rooms, _, _ := disk.Load(); rooms[sound.Status().Code] == nil {
		t.Error("the other room was not saved")
	}
}

func TestAModeThatKeepsHangingStartsNoMoreGames(t *testing.T) {
	t.Parallel()
	s := newLiveServer(t, nil)
	other := s.room("")
	s.hangIn("New")
	var makers sync.WaitGroup
	for range 4 {
		makers.Go(func() {
			_, err := s.Create(operator, lobby.Settings{"mode": "faulty"})
			wantRefusal(t, "a room whose game hangs as it starts", err, protocol.ReasonClosed)
		})
	}
	makers.Wait()
	_, err := s.Create(operator, lobby.Settings{"mode": "faulty"})
	err = errors.Join(err, simnet.Err(other.Do(operator, lobby.Action{Verb: lobby.Set, Key: "mode", Value: "faulty"})))
	if strings.Count(fmt.Sprint(err), "until the server restarts") != 2 {
		t.Errorf("a fifth: %v", err)
	}
	s.join(other)
}

func TestAClockThatStandsStillIsReported(t *testing.T) {
	t.Parallel()
	resumed := make(chan struct{})
	s := newLiveServer(t, func(c *lobby.Config) { c.OnTick = func(_, _ time.Duration) { <-resumed } })
	s.await("the stall", s.Stalled)
	close(resumed)
	s.await("its end", func() bool { return !s.Stalled() })
}

// stuck is a terminal on hold.
type stuck struct{ until <-chan struct{} }

func (s stuck) Write(p []byte) (int, error) {
	<-s.until
	return len(p), nil
}

func TestRunStepsEveryRoomWhateverTheLogDoesAndSaysGoodbye(t *testing.T) {
	const rooms = 200 // enough to share out
	s := newLiveServer(t, func(c *lobby.Config) {
		c.Log, c.MaxRooms, c.Store = slog.New(slog.NewTextHandler(stuck{t.Context().Done()}, nil)), rooms, nil
	})
	var players []*quietPeer
	for range rooms {
		players = append(players, s.knock(s.room("")))
	}
	for _, p := range players {
		s.await("snapshots", func() bool { return p.snapshots.Load() >= 5 })
	}
	silent := &quietPeer{greeted: true}
	s.Admit(silentPeer{silent}, lobby.Arrival{Code: lobby.OpenCode})
	if err := s.stop(); err != nil {
		t.Error(err)
	}
	late := new(quietPeer)
	s.Admit(late, lobby.Arrival{Code: lobby.OpenCode})
	for _, p := range append(players, silent, late) {
		wantRefusal(t, "everybody", p.why.Load(), protocol.ReasonStopping)
	}
}

// A silentPeer never says Hello.
type silentPeer struct{ *quietPeer }

func (silentPeer) Receive() ([]byte, error) { return nil, nil }

func TestHalfOfTheRoomsSendTheirSnapshotsOnEachTick(t *testing.T) {
	w := newWorld(t, config())
	var byTick [2]int
	for i := range 8 {
		room, _ := w.create(operator)
		w.Run(time.Duration(i/2) * protocol.TickDuration)
		w.join("ann", room).Heard = func(kind protocol.Type) {
			if kind == protocol.TypeSnapshot || kind == protocol.TypeDelta {
				byTick[w.Now()/protocol.TickDuration%2]++
			}
		}
	}
	byTick = [2]int{}
	w.Run(time.Second)
	expect(t, "the snapshots on even and odd ticks", byTick, "[120 120]")
}

func TestOnlyAStepThatReadsAndSendsNothingIsQuiet(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(operator)
	ann, quiet := w.join("ann", room), false
	ann.Heard = func(kind protocol.Type) {
		if quiet {
			t.Errorf("a quiet tick has sent a message of type %v", kind)
		}
	}
	quietInASecond := func() (ticks int) {
		for range protocol.TickRate {
			if quiet = room.Quiet(); quiet {
				ticks++
			}
			w.Tick()
		}
		quiet = false
		return ticks
	}
	w.Run(5 * time.Second)
	expect(t, "the quiet ticks", quietInASecond(), "30")

	ann.Hidden = true
	w.Run(time.Second)
	expect(t, "those while a command is awaited", quietInASecond(), "0")
}

func TestAHeavyRoomIsSteppedAfterTheOthers(t *testing.T) {
	light, heavy := lobby.RoomThatTakes(100*time.Microsecond), lobby.RoomThatTakes(900*time.Microsecond)
	if order := lobby.AppendLightFirst(nil, []*lobby.Room{heavy, light}); order[0] != light || order[1] != heavy {
		t.Error("the heavy room is first")
	}
}
