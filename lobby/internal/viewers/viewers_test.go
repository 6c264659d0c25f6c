package viewers

import (
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"sallyport/arenas"
	"sallyport/lobby/internal/logqueue"
	"sallyport/lobby/internal/peer"
	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/protocol"
)

// tickCost is the simulated time that a tick of a replay takes, so ten minutes take 72 ms, about as the shooter's do.
const tickCost = 2 * time.Microsecond

var errNoReplay = protocol.Refuse(protocol.ReasonNoRoom, "There is no such replay.")

// A rig is Viewers of a game that does nothing but take time.
type rig struct {
	*Viewers
	t              *testing.T
	reads, refused atomic.Int32
	ticks          atomic.Int32           // that have been played
	onTick         atomic.Pointer[func()] // is called by the next tick alone
	files          sync.Map
	stop           func()
}

type game struct{ rig *rig }

func (game) Join(protocol.Seat, match.Score)                {}
func (game) Leave(protocol.Seat)                            {}
func (game) Score(protocol.Seat) match.Score                { return match.Score{} }
func (game) AppendState(dst []byte, _ protocol.Seat) []byte { return dst }
func (game) Player(protocol.Seat) *match.Member             { return nil }
func (game) SecondsLeft() int                               { return 0 }

func (g game) Step(*match.Moves, match.Outbox) {
	const batch = 250 // since a sleep is slow to simulate
	if g.rig == nil {
		return
	}
	if act := g.rig.onTick.Swap(nil); act != nil {
		(*act)()
	}
	if g.rig.ticks.Add(1)%batch == 0 {
		time.Sleep(batch * tickCost)
	}
}

func mode(r *rig) match.Mode {
	return match.Mode{Name: "idle", Arenas: arenas.Builtin(), Make: func(match.Params) match.Game { return game{r} }}
}

// record returns a file whose size is of the order of a real match's.
func record(length time.Duration) []byte {
	m := mode(nil)
	settings := match.Settings{Mode: &m, Arena: m.Arenas[0]}
	recorder := replay.Record(&match.Scoresheet{Game: m.Start(settings.Params())}, settings, game{}, time.Unix(0, 0))
	var moves match.Moves
	for tick := range int(length.Seconds()) * protocol.TickRate {
		for seat := range moves {
			moves[seat] = match.Move{Active: true, Command: protocol.Command{byte(tick * tick), byte(tick * tick >> 8)}}
		}
		recorder.Play(&moves, nil)
	}
	var packer replay.Packer
	var file []byte
	for block := range slices.Chunk(recorder.Take(nil), 1<<14) {
		file = packer.Append(file, block)
	}
	return packer.End(file)
}

var (
	oneMinute  = sync.OnceValue(func() []byte { return record(time.Minute) })
	tenMinutes = sync.OnceValue(func() []byte { return record(10 * time.Minute) })
	anHour     = sync.OnceValue(func() []byte { return record(time.Hour) })
)

func simulate(t *testing.T, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		r.Viewers = New(Config{
			Find: replay.Among([]match.Mode{mode(r)}), Link: func(id string) string { return id },
			Lifted: func(netip.Prefix) bool { return false }, Log: logqueue.New(slog.New(slog.DiscardHandler)),
			HangUp: func(c peer.Conn, cause error, _ bool) { _ = c.HangUp(cause) },
			File: func(id string) ([]byte, *protocol.Refusal) {
				r.reads.Add(1)
				time.Sleep(time.Millisecond)
				if file, has := r.files.Load(id); has {
					return file.([]byte), nil
				}
				return nil, errNoReplay
			},
			Refused: func(_ netip.Addr, why *protocol.Refusal) *protocol.Refusal {
				r.refused.Add(1)
				return why
			},
		})
		r.stop = sync.OnceFunc(r.Close)
		defer r.stop()
		test(r)
	})
}

// until returns how much simulated time has passed before a condition holds.
func (r *rig) until(what string, holds func() bool) time.Duration {
	r.t.Helper()
	began := time.Now()
	for synctest.Wait(); !holds(); synctest.Wait() {
		if time.Since(began) > 2*time.Minute {
			r.t.Fatalf("it never happens that %s", what)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return time.Since(began)
}

// A guest is a Peer that says nothing unless it is told to, and notes what it hears.
type guest struct {
	mu    sync.Mutex
	says  [][]byte
	gone  bool
	notes notes
}

type notes struct {
	welcomes int
	percents []uint8
	progress protocol.Progress
	heardAt  time.Time
	silence  time.Duration // the longest
	refusal  *protocol.Refusal
}

func (*guest) Flush()           {}
func (*guest) SetWatching(bool) {}

func (g *guest) Receive() (msg []byte, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.gone {
		return nil, net.ErrClosed
	}
	if len(g.says) > 0 {
		msg, g.says = g.says[0], g.says[1:]
	}
	return msg, nil
}

func (g *guest) Send(msg []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	n := &g.notes
	if n.welcomes == 0 {
		n.silence, n.heardAt = max(n.silence, time.Since(n.heardAt)), time.Now()
	}
	switch protocol.TypeOf(msg) {
	case protocol.TypeWelcome:
		n.welcomes++
	case protocol.TypeLoading:
		n.percents = append(n.percents, msg[1])
	case protocol.TypeProgress:
		_ = n.progress.Decode(msg)
	}
}

func (g *guest) Close(why *protocol.Refusal) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.notes.refusal = why
}

func (g *guest) heard() notes {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.notes
}

func (g *guest) in() bool      { return g.heard().progress.LengthMs > 0 }
func (g *guest) refused() bool { return g.heard().refusal != nil }

func (g *guest) seek(to time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	control := protocol.Control{Action: protocol.ActionSeek, Argument: strconv.AppendInt(nil, to.Milliseconds(), 10)}
	g.says = append(g.says, control.Append(nil))
}

func (g *guest) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.gone = true
}

// watch adds a viewer from the address with a number.
func (r *rig) watch(id string, from byte) *guest {
	r.t.Helper()
	g := &guest{notes: notes{heardAt: time.Now()}}
	c := peer.Conn{Peer: g, Address: netip.AddrFrom4([4]byte{192, 0, 2, from})}
	if refusal := r.Add(c, "ann", id); refusal != nil {
		r.t.Fatal(refusal)
	}
	return g
}

// seek returns how long it takes until all guests have got to a time.
func (r *rig) seek(to time.Duration, guests ...*guest) time.Duration {
	r.t.Helper()
	before := map[*guest]int{}
	for _, g := range guests {
		before[g] = g.heard().welcomes
		g.seek(to)
	}
	return r.until("the seek ends", all(guests, func(g *guest) bool { return g.heard().welcomes > before[g] }))
}

func (r *rig) places() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.watching.Len()
}

func all(guests []*guest, holds func(*guest) bool) func() bool {
	return func() bool { return !slices.ContainsFunc(guests, func(g *guest) bool { return !holds(g) }) }
}

func TestViewersOfOneReplayShareItUntilTheLastHasLeft(t *testing.T) {
	simulate(t, func(r *rig) {
		r.files.Store("a", anHour())
		var guests []*guest
		for i := range byte(maxViewers) {
			guests = append(guests, r.watch([]string{"a", "A"}[i%2], i))
			time.Sleep(10 * time.Millisecond)
		}
		guests[0].leave() // for whom the opening was begun
		r.until("all are in", all(guests[1:], (*guest).in))
		if reads, ticks := r.reads.Load(), r.ticks.Load(); reads != 1 || ticks > 3610*protocol.TickRate {
			t.Errorf("the file was read %d times, and %d ticks were played", reads, ticks)
		}
		r.mu.Lock()
		opened := weak.Make(r.findSource(func(*source) bool { return true }).replay)
		r.mu.Unlock()
		for _, g := range guests {
			g.leave()
		}
		r.until("all have left", func() bool { return r.places() == 0 })
		runtime.GC()
		if opened.Value() != nil {
			t.Error("the replay is still in memory")
		}
	})
}

func TestALaterViewerGetsTheFileAsItIsThen(t *testing.T) {
	simulate(t, func(r *rig) {
		r.files.Store("a", oneMinute())
		first := r.watch("a", 1)
		time.Sleep(freshFor)
		ticks := r.ticks.Load()
		r.until("the second is in", r.watch("a", 2).in)
		if played := r.ticks.Load() - ticks; played > protocol.TickRate {
			t.Errorf("%d ticks were played for a file that was open", played)
		}

		r.files.Store("a", tenMinutes())
		time.Sleep(freshFor)
		third := r.watch("a", 3)
		r.until("the third is in", third.in)
		if was, is := first.heard().progress.LengthMs, third.heard().progress.LengthMs; was != 60_000 || is != 600_000 {
			t.Errorf("the lengths are %d and %d ms", was, is)
		}

		r.files.Delete("a")
		time.Sleep(freshFor)
		r.until("both are refused", all([]*guest{r.watch("a", 4), r.watch("a", 5)}, (*guest).refused))
		if r.refused.Load() != 2 {
			t.Errorf("%d refusals were counted", r.refused.Load())
		}
	})
}

func TestLongReplaysOpenInOrderWithProgressAndAShortOneOvertakesThem(t *testing.T) {
	simulate(t, func(r *rig) {
		var guests []*guest
		for i := range byte(maxViewers - 1) {
			r.files.Store(fmt.Sprint(i), anHour())
			guests = append(guests, r.watch(fmt.Sprint(i), i))
			time.Sleep(5 * time.Millisecond)
		}
		r.files.Store("short", tenMinutes())
		if took := r.until("the short one is open", r.watch("short", 99).in); took > 300*time.Millisecond {
			t.Errorf("the short one took %v", took)
		}
		if took := r.until("the first is in", guests[0].in); took > 2*time.Second {
			t.Errorf("the first took %v", took)
		}
		r.until("all are in", all(guests, (*guest).in))
		for i, g := range guests {
			n := g.heard()
			if n.silence > 300*time.Millisecond || !slices.IsSorted(n.percents) || slices.Contains(n.percents, 100) {
				t.Errorf("viewer %d heard %+v", i, n)
			}
		}
		if last := guests[len(guests)-1].heard().percents; len(slices.Compact(last)) < 10 {
			t.Errorf("the last in the queue was told %v", last)
		}
	})
}

func TestAViewerMayBeSilentOrSeekWhileTheReplayOpens(t *testing.T) {
	simulate(t, func(r *rig) {
		r.files.Store("a", oneMinute())
		r.onTick.Store(new(func() { time.Sleep(time.Minute) }))
		silent, hasty := r.watch("a", 1), r.watch("a", 2)
		hasty.seek(30 * time.Second)
		r.until("both are in", all([]*guest{silent, hasty}, (*guest).in))
		if at := hasty.heard().progress.AtMs; at != 30_000 || silent.refused() {
			t.Errorf("one is at %d ms, and the other heard %+v", at, silent.heard())
		}
	})
}

func TestFourFriendsAtOneAddressKeepSteppingBack(t *testing.T) {
	simulate(t, func(r *rig) {
		r.files.Store("a", tenMinutes())
		friends := []*guest{r.watch("a", 1), r.watch("a", 1), r.watch("a", 1), r.watch("a", 1)}
		r.until("all are in", all(friends, (*guest).in))
		for step := range 12 {
			if took := r.seek(time.Duration(595-5*step)*time.Second, friends...); took > 350*time.Millisecond {
				t.Errorf("step %d of all four at once took %v", step, took)
			}
			time.Sleep(500 * time.Millisecond)
		}
	})
}

func TestAnAddressThatKeepsSeekingHasItsShareAndDelaysNobodyMuch(t *testing.T) {
	simulate(t, func(r *rig) {
		r.files.Store("a", anHour())
		began := time.Now()
		pests := []*guest{r.watch("a", 1), r.watch("a", 1), r.watch("a", 1), r.watch("a", 1)}
		r.until("all are in", all(pests, (*guest).in))
		for to := time.Hour; time.Since(began) < 20*time.Second; to -= time.Minute {
			r.seek(to, pests...)
		}
		// A viewer also plays up to 8 ticks in each tick, outside its turns.
		free := time.Duration(time.Since(began).Seconds()*protocol.TickRate*maxPerAddress*8) * tickCost
		used, share := time.Duration(r.ticks.Load())*tickCost, workBurst+time.Since(began)/workShare
		if used > share+free+maxTurn || used < share-time.Second {
			t.Errorf("the address had a core for %v, want %v", used, share)
		}
		if len(pests[0].heard().percents) < 40 {
			t.Errorf("a seeker was told only %v", pests[0].heard().percents)
		}

		for _, pest := range pests {
			pest.seek(30 * time.Minute)
		}
		other := r.watch("a", 2)
		r.until("the other is in", other.in)
		if took := r.seek(10*time.Minute, other); took > 200*time.Millisecond {
			t.Errorf("another's seek took %v", took)
		}
	})
}

func TestAnOpeningStopsWhenItsViewerLeaves(t *testing.T) {
	simulate(t, func(r *rig) {
		r.files.Store("a", anHour())
		g := r.watch("a", 1)
		r.until("it is being played", func() bool { return r.ticks.Load() > 0 })
		g.leave()
		r.until("the place is free", func() bool { return r.places() == 0 })
		if ticks := r.ticks.Load(); ticks > 600*protocol.TickRate {
			t.Errorf("%d ticks were played", ticks)
		}
	})
}

func TestAGameThatHangsKeepsItsPlaceAndHoldsUpNeitherTheOthersNorTheStop(t *testing.T) {
	simulate(t, func(r *rig) {
		r.files.Store("a", oneMinute())
		r.files.Store("b", oneMinute())
		const hang = time.Minute
		r.onTick.Store(new(func() { time.Sleep(hang) }))
		hung := r.watch("a", 1)
		r.until("it hangs", func() bool { return r.onTick.Load() == nil })
		hung.leave()
		if took := r.until("the other is in", r.watch("b", 2).in); took > 2*maxTurn || r.places() != 2 {
			t.Errorf("the other took %v, and %d places are taken", took, r.places())
		}
		began := time.Now()
		r.stop()
		if time.Since(began) != maxLeaving {
			t.Errorf("the stop took %v", time.Since(began))
		}
		time.Sleep(hang)
	})
}
