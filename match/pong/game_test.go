package pong

import (
	"bytes"
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

// A rally is a game on the open map, whose players stand still and see the ball on time unless told otherwise.
type rally struct {
	*game
	runner *match.Runner
	t      *testing.T
	goals  [][2]protocol.Seat
	events [][]byte
	steer  func(seat protocol.Seat, c *command)
}

func (r *rally) Event(event []byte)          { r.events = append(r.events, bytes.Clone(event)) }
func (*rally) EventTo(protocol.Seat, []byte) {}
func (*rally) Feed(string, ...any)           {}

func (r *rally) Report(_ *match.LineType, scorer, victim protocol.Seat, _ string) {
	r.goals = append(r.goals, [2]protocol.Seat{scorer, victim})
}

func (r *rally) Join(seat protocol.Seat, score match.Score) { r.runner.Join(seat, score) }
func (r *rally) Return(seat protocol.Seat, player any)      { r.runner.Return(seat, player) }
func (r *rally) Winner() protocol.Seat                      { return r.winner }

func (r *rally) Leave(seat protocol.Seat) (player any) {
	player = r.Keep(seat)
	r.runner.Leave(seat)
	return player
}

func startOn(arena *arenas.Arena) (*game, *match.Runner) {
	mode := Mode(nil)
	runner := mode.Start(match.Params{Arena: arena, Rules: rules})
	return runner.Game.(*game), runner
}

func gather(t *testing.T, players int) *rally {
	r := &rally{t: t}
	r.game, r.runner = startOn(maps()[0])
	for seat := range protocol.Seat(players) {
		r.Join(seat, match.Score{})
	}
	return r
}

func play(t *testing.T, players int) *rally {
	r := gather(t, players)
	r.Begin()
	r.until("the serve", func() bool { return !r.Gathering() })
	return r
}

func (r *rally) run(ticks int) {
	for range ticks {
		var moves [protocol.MaxSeats]match.Move
		for seat := range protocol.Seat(protocol.MaxSeats) {
			c := command{seen: uint16(r.state.Ball.Time + 1)}
			if r.steer != nil {
				r.steer(seat, &c)
			}
			moves[seat] = match.Move{Active: true, Command: c.pack()}
		}
		r.runner.Play(&moves, r)
	}
}

func (r *rally) until(what string, done func() bool) (ticks int) {
	r.t.Helper()
	for ; !done(); ticks++ {
		r.run(1)
		if ticks > 10*60*protocol.TickRate {
			r.t.Fatalf("waited in vain for %s", what)
		}
	}
	return ticks
}

// shoot sends the ball at a point of the first side, where it is two ticks later.
func (r *rally) shoot(along int64) {
	at := r.table().court()[0].Place(along).minus(Vec{0, 300})
	r.state.Ball = Ball{Time: r.state.Ball.Time, At: at, Velocity: Vec{0, 200}, Speed: 200}
}

func TestARoundNeedsTheWordAndTwoPlayers(t *testing.T) {
	r := gather(t, 2)
	r.run(3000)
	if r.state.Phase != Gathering || r.goals != nil || r.Score(0).Points != lives {
		t.Fatalf("before the word: %+v, with goals %v", r.state, r.goals)
	}
	r.Leave(1)
	r.Begin()
	r.run(3000)
	if r.state.Phase != Ready || r.Winner() != protocol.NoSeat {
		t.Fatalf("alone: %+v", r.state)
	}
	r.Join(5, match.Score{})
	r.run(100)
	r.Join(3, match.Score{})
	if ticks := 100 + r.until("the serve", func() bool { return !r.Gathering() }); ticks != 1+countdownTicks {
		t.Errorf("the countdown took %d ticks", ticks)
	}
	r.Join(4, match.Score{})
	if r.state.Count != 3 || r.state.SideOf(3) != 1 || r.state.SideOf(4) >= 0 {
		t.Errorf("the lineup is %+v", r.state.Lineup)
	}
}

func TestTheLastOneInWins(t *testing.T) {
	r := play(t, 3)
	r.until("a winner", func() bool { return r.Winner() != protocol.NoSeat })
	conceded := map[protocol.Seat]int{}
	for _, goal := range r.goals {
		conceded[goal[1]]++
	}
	for seat := range protocol.Seat(3) {
		want := match.Score{Points: lives - conceded[seat], Deaths: conceded[seat]}
		if r.Score(seat) != want || (want.Points > 0) != (seat == r.Winner()) || want.Points < 0 {
			t.Errorf("seat %d has %+v after %d goals, and %d won", seat, r.Score(seat), conceded[seat], r.Winner())
		}
	}
}

func TestASideIsAWallWhileItsPlayerIsAwayAndEachBallOnItCostsALife(t *testing.T) {
	r := play(t, 3)
	r.shoot(3000)
	r.run(outTicks + 2)
	left := r.Leave(0)
	r.Join(0, match.Score{}) // somebody else
	r.shoot(3000)
	r.run(3)
	if r.state.Ball.Velocity.Y >= 0 || len(r.goals) != 1 || r.Score(0).Points != 0 {
		t.Fatalf("%+v, with goals %v", r.state.Ball, r.goals)
	}
	r.Return(6, left)
	if r.state.Posts[0] != (Post{Seat: 6, Lives: 3}) ||
		r.Score(6) != (match.Score{Points: 3, Deaths: 2}) {
		t.Errorf("back as %+v with %+v", r.state.Posts[0], r.Score(6))
	}
}

func TestARoundWaitsAMomentForItsLastRival(t *testing.T) {
	r := play(t, 2)
	r.shoot(3000)
	left := r.Leave(0)
	r.run(returnWait - 1)
	if r.state.Phase != Holding || r.state.Ball.At != (Vec{}) || r.Winner() != protocol.NoSeat {
		t.Fatalf("%+v", r.state)
	}
	r.Return(0, left)
	r.run(serveTicks + 2)
	if r.state.Phase != Playing || r.state.Ball.At == (Vec{}) || r.Score(0).Points != lives-1 {
		t.Fatalf("%+v", r.state)
	}
	r.Leave(1)
	r.run(returnWait)
	if r.Winner() != 0 {
		t.Errorf("the winner is %d", r.Winner())
	}
}

func TestARoundIsAbandonedOnceAllWhoWereInHaveGone(t *testing.T) {
	r := play(t, 2)
	r.Join(2, match.Score{})
	r.Join(3, match.Score{})
	r.Leave(0)
	r.Leave(1)
	r.run(returnWait + 1)
	if !r.abandoned || r.Winner() != protocol.NoSeat {
		t.Errorf("%+v", r.state)
	}
}

func TestUnderRules2AScoreBroughtByNameGetsItsSideUntilTheTokenComes(t *testing.T) {
	r := play(t, 3)
	r.rules = 2
	left := r.Leave(1)
	r.Join(4, match.Score{Points: lives})
	if r.state.SideOf(4) != 1 || r.Score(4).Points != lives {
		t.Fatalf("by name: %+v", r.state.Lineup)
	}
	r.Return(1, left)
	if r.state.SideOf(1) != 1 || r.state.SideOf(4) >= 0 || r.Score(4).Points != 0 {
		t.Errorf("by token: %+v", r.state.Lineup)
	}
}

func TestASweepThatWasMergedSavesOnlyABallThatWaitedForIt(t *testing.T) {
	for _, waited := range []bool{true, false} {
		r := play(t, 2)
		r.shoot(3000)
		crossing := uint16(r.state.Ball.Time + 2)
		r.steer = func(_ protocol.Seat, c *command) { c.seen = crossing - 2 }
		if waited {
			r.run(5)
		}
		r.steer = func(_ protocol.Seat, c *command) { *c = command{seen: crossing + 20, over: 3000} }
		r.run(3)
		if (r.goals == nil) != waited {
			t.Errorf("the ball waited: %v; the goals are %v", waited, r.goals)
		}
	}
}

func TestASaveCountsIfItsCommandComesWithinTheGrace(t *testing.T) {
	for late, saved := range map[int]bool{0: true, 12: true, grace: true, grace + 1: false} {
		r := play(t, 2)
		r.shoot(1200)
		crossing, ticks := r.state.Ball.Time+2, 0
		r.steer = func(seat protocol.Seat, c *command) {
			if seat != 0 {
				return
			}
			c.seen, ticks = uint16(crossing-1), ticks+1
			if ticks == 2+late+map[bool]int{false: 1}[saved] {
				*c = command{move: tuning.PaddleMove, seen: uint16(crossing)}
			}
		}
		r.run(grace + 5)
		if (r.goals == nil) != saved {
			t.Errorf("%d ticks late: the goals are %v", late, r.goals)
		}
	}
}

func TestAPaddleThatComesAfterTheBallWasSeenToPassSavesNothing(t *testing.T) {
	r := play(t, 2)
	r.shoot(1200)
	r.run(2)
	r.steer = func(_ protocol.Seat, c *command) { c.move, c.seen = tuning.PaddleMove, c.seen-2 }
	r.run(1)
	if !slices.Equal(r.goals, [][2]protocol.Seat{{protocol.NoSeat, 0}}) || !r.state.Ball.Out {
		t.Errorf("%+v, with goals %v", r.state.Ball, r.goals)
	}
}

func TestAPaddleDoesNoMoreThanItCan(t *testing.T) {
	for _, c := range []command{{move: tuning.PaddleMove + 1}, {move: -tuning.PaddleMove - 1}, {under: 1}, {over: 1}} {
		if (commands{}).Check(c.pack()) == nil {
			t.Errorf("%+v is allowed", c)
		}
	}
	// Merged commands, as from a client that sends twice as many as it should.
	r, travelled := play(t, 2), int64(0)
	for tick := range 400 {
		r.steer = func(_ protocol.Seat, c *command) { c.move = 2 * tuning.PaddleMove * int64(tick%2*2-1) }
		before := r.players[0].paddle
		r.run(1)
		travelled += max(r.players[0].paddle-before, before-r.players[0].paddle)
	}
	if most := (400 + maxBurstTicks) * tuning.PaddleMove; travelled > most || travelled < most*9/10 {
		t.Errorf("it went %d, and may go %d", travelled, most)
	}
}

func TestTheDocumentsVectors(t *testing.T) {
	r := play(t, 2)
	r.steer = func(seat protocol.Seat, c *command) { c.move = -100 * int64(seat) }
	r.shoot(1200)
	r.run(2)
	packed := command{move: -300, seen: 182}.pack()
	for name, got := range map[string][]byte{
		"pong-state": r.AppendState(nil, 0), "pong-goal": r.events[0], "pong-command": packed[:],
	} {
		if want := spec.Vector(t, name); !bytes.Equal(got, want) {
			t.Errorf("%s is % x", name, got)
		}
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	r, state := play(t, 8), make([]byte, 0, 128)
	r.state.Phase, r.begun = Gathering, false // or the test's own list of goals would
	var moves [protocol.MaxSeats]match.Move
	if n := testing.AllocsPerRun(1000, func() { r.runner.Play(&moves, r); r.AppendState(state, 0) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzPredictor gives the client whatever a stranger behind a relay might.
func FuzzPredictor(f *testing.F) {
	g, _ := startOn(maps()[2])
	g.Join(0, match.Score{})
	first := g.AppendState(nil, 0)
	g.state.Ball = Ball{Time: 500, Velocity: Vec{0, 700}, Speed: 700, Touch: firstSide, Open: true}
	f.Add(g.AppendSetup(nil), first, g.AppendState(nil, 0))
	f.Fuzz(func(t *testing.T, setup, first, second []byte) {
		p := Predictor{Steer: func(protocol.Moment) int64 { return 100 }}
		if p.Start(&protocol.Welcome{Game: []byte(Name), Setup: setup}) != nil {
			return
		}
		for i, state := range [][]byte{first, second} {
			if p.Snapshot(&protocol.Snapshot{Tick: protocol.Tick(2 * i), State: state}) != nil {
				return
			}
			for n := range uint32(70) {
				if c := unpack(p.Command(70*uint32(i)+n+1, 300)); max(c.move, -c.move) > 2*SideEnd {
					t.Fatalf("%+v", c)
				}
				p.Picture(300)
			}
		}
	})
}

func TestARoundEndsWhateverTheServe(t *testing.T) {
	for warmUp := range 300 {
		r := gather(t, 2)
		r.steer = func(_ protocol.Seat, c *command) { c.move = tuning.PaddleMove } // into opposite corners
		r.run(warmUp)
		r.Begin()
		if ticks := r.until("a winner", func() bool { return r.Winner() != protocol.NoSeat }); ticks > 120*protocol.TickRate {
			t.Errorf("after a warm-up of %d ticks, the round took %d", warmUp, ticks)
		}
	}
}

type places [protocol.MaxSeats]uint8

func placesIn(r *rally) (got places) {
	for seat := range protocol.Seat(protocol.MaxSeats) {
		for other := range protocol.Seat(protocol.MaxSeats) {
			rank, takesPart := r.Rank(seat)
			if otherRank, otherTakesPart := r.Rank(other); takesPart && otherTakesPart && (other == seat || otherRank > rank) {
				got[seat]++
			}
		}
	}
	return got
}

func TestPlacesGoByTheOrderOfGoingOut(t *testing.T) {
	r := play(t, 4)
	r.Join(4, match.Score{})
	r.steer = func(_ protocol.Seat, c *command) { c.move = tuning.PaddleMove }
	r.until("the end", func() bool { return r.Winner() != protocol.NoSeat })

	var want places
	var missed [4]int
	place := uint8(4)
	for _, goal := range r.goals {
		missed[goal[1]]++
		if missed[goal[1]] == lives {
			want[goal[1]], place = place, place-1
		}
	}
	want[r.Winner()] = 1
	if got := placesIn(r); got != want || place != 1 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhoeverStaysAwayTooLongComesBackToALoss(t *testing.T) {
	r := play(t, 2)
	r.state.Posts[1].Lives = 1
	left := r.Leave(0)
	if !r.state.AwaitsReturn() {
		t.Error("nobody is told what the round waits for")
	}
	r.run(returnWait)
	r.Return(0, left)
	if got := placesIn(r); r.Winner() != 1 || r.Score(0) != (match.Score{Deaths: lives}) || got != (places{2, 1}) {
		t.Errorf("the one who left has %+v, and the places are %v", r.Score(0), got)
	}
}
