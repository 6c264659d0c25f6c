package faults

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/protocol"
)

// TestPong plays a whole round for every count on every map, over links of 150 ms that jitter, lose packets, stall and
// break.
func TestPong(t *testing.T) {
	var sum totals
	seed := *onlySeed
	for range max(*seeds/defaultSeeds, 1) {
		for _, arena := range arenas.For(pong.Name, arenas.Builtin()) {
			for count := 2; count <= protocol.MaxSeats; count++ {
				seed++
				t.Run(fmt.Sprint(arena.Name, "/", count), func(t *testing.T) { playRound(t, seed, arena.Name, count, &sum) })
			}
		}
	}
	if t.Logf("%+v", sum); sum.saves < sum.goals/2 || sum.rejoins == 0 {
		t.Error("too little happened")
	}
}

func playRound(t *testing.T, seed uint64, arena string, count int, sum *totals) {
	r := &run{t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), totals: sum, roundTrip: 150 * time.Millisecond}
	r.open(lobby.Settings{"mode": pong.Name, "arena": arena, "minutes": "120"})
	for range count {
		r.arrive()
	}
	for len(r.room.Status().JSON().Players) < count {
		r.tick()
	}
	r.do(lobby.Resume, "")
	for !r.room.Status().Over {
		if !r.room.Status().Gathering && r.random.IntN(300) == 0 {
			r.befall(pick(r, r.users...), 1+r.random.IntN(lastOfTheLink))
		}
		r.tick()
		r.check(r.Now() < 10*time.Minute, "the round does not end")
	}
	status := r.room.Status()
	allThere := len(status.JSON().Players) == count
	r.check(status.JSON().Winner != "" || !allThere, "nobody won") // the last one in may have left before the result
	r.checkHistory()
}

// inspectPong reads the server's state at every tick, as a spectator would.
func (r *run) inspectPong(game *match.Runner) func() {
	var eye pong.Predictor
	err := eye.Start(&protocol.Welcome{Game: []byte(pong.Name), Seat: protocol.NoSeat, Setup: game.AppendSetup(nil)})
	r.check(err == nil, "the setup: %v", err)
	var snapshot protocol.Snapshot
	return func() {
		snapshot.Tick, snapshot.State = snapshot.Tick+1, game.AppendState(snapshot.State[:0], protocol.NoSeat)
		if err := eye.Snapshot(&snapshot); err != nil {
			r.fail("the state: %v", err)
		}
		state := eye.Latest()
		for _, side := range eye.Setup().Court(state.Count) {
			if side.Beyond(state.Ball.At) > 2 && !state.Ball.Out { // the two are rounding
				r.fail("the ball has left the court: %+v", state.Ball)
			}
		}
	}
}

// A paddler is a user in Pong. It follows the ball, not quite well enough.
type paddler struct {
	pong.Predictor
	user  *user
	slip  int64
	last  pong.Picture
	saved protocol.Tick // the ball's time at the last save on its screen
}

func newPaddler(u *user) *paddler {
	w := &paddler{user: u}
	w.Steer = func(view protocol.Moment) int64 {
		if u.run.random.IntN(20) == 0 {
			w.slip = u.run.random.Int64N(3600) - 1800
		}
		if picture := w.Picture(view); picture.Side >= 0 {
			return picture.Court[picture.Side].Along(picture.Ball.At) + w.slip - w.Paddle()
		}
		return 0
	}
	w.OnGoal = func(goal pong.Goal) {
		if goal.Victim == u.Welcome.Seat && goal.Time == w.saved && w.fair() {
			u.run.fail("%s's save at %d did not count", u.name, goal.Time)
		}
	}
	return w
}

// fair reports whether the link is one on which a save must count.
func (w *paddler) fair() bool {
	u := w.user
	return u.run.Now() > u.roughUntil && u.roundTrip+u.jitter <= 200*time.Millisecond &&
		u.run.Now()-u.Link.LongLossAt() > 2*time.Second
}

func (w *paddler) Command(number uint32, view protocol.Moment) protocol.Command {
	command := w.Predictor.Command(number, view)
	picture := w.Picture(view)
	w.checkLives(&picture)
	if side, ok := picture.Ball.Touch.Side(); ok && side == picture.Side && picture.Ball.Time != w.last.Ball.Time {
		w.checkMeeting(&picture)
	}
	w.last = picture
	return command
}

func (w *paddler) checkLives(now *pong.Picture) {
	for side, post := range now.Posts[:now.Count] {
		if now.Phase >= pong.Playing && w.last.Phase >= pong.Playing && post.Lives > w.last.Posts[side].Lives {
			w.user.run.fail("%s saw a goal taken back", w.user.name)
		}
	}
}

// checkMeeting holds what is drawn of the ball at the player's own side to what is drawn of the paddle.
func (w *paddler) checkMeeting(now *pong.Picture) {
	side, t, ball := &now.Court[now.Side], &w.Setup().Tuning, &now.Ball
	if !now.Guarded(now.Side) || !w.Latest().Guarded(now.Side) || !w.fair() || now.Count != w.Latest().Count {
		return
	}
	off := side.Along(ball.At) - w.Paddle()
	touches := max(off, -off) <= t.PaddleHalf+t.BallRadius*pong.SideEnd/side.Half
	w.user.run.check(touches != ball.Out, "%s sees %+v with the paddle %d away", w.user.name, *ball, off)
	if touches {
		w.saved = ball.Time
		w.user.run.totals.saves++
	}
}

func (w *paddler) checkAgreement() {
	u, state := w.user, w.Latest()
	u.run.check(string(u.game.snapshot.State) == string(u.run.referee.AppendState(nil, u.Welcome.Seat)),
		"%s has another state than the server: %+v", u.name, state)
	if side := state.SideOf(u.Welcome.Seat); side >= 0 && state.Guarded(side) {
		gap := w.Paddle() - state.Posts[side].Paddle
		u.run.check(max(gap, -gap) <= int64(u.game.snapshot.Queued)*w.Setup().Tuning.PaddleMove,
			"%s's paddle is predicted %d away", u.name, gap)
	}
}

func (*paddler) longestQueue() uint8 { return 42 }
