package pong

import "sallyport/protocol"

const (
	// The ball's way is kept for this many ticks before the newest snapshot, and predicted for this many after it.
	pastTicks, futureTicks = 63, 192
	pathSize               = pastTicks + 1 + futureTicks
	// maxPace is the fastest that the drawn ball catches up: twice its speed.
	maxPace = 2 * protocol.MomentsPerTick
)

// A flight is the ball's way as a client knows it, and how far along it the ball is drawn.
//
// The player's paddle is ahead of the server by half a round trip, and the others are behind it by more. The ball has
// to meet each paddle where the paddle is drawn. So the ball flies a little fast toward the player and a little slow
// toward the others.
type flight struct {
	path       [pathSize]Ball // by time
	start      protocol.Tick  // the ball's time in the first snapshot
	known, end protocol.Tick  // its time in the newest snapshot, and the last time that can be predicted
	shown      protocol.Moment
	seen       paddleLog
}

func (f *flight) ball(time protocol.Tick) *Ball { return &f.path[time%pathSize] }

// oldest returns the earliest time that is kept.
func (f *flight) oldest() protocol.Tick { return max(f.start, max(f.known, pastTicks)-pastTicks) }

// at returns the ball as it is drawn at a moment of its time.
func (f *flight) at(moment protocol.Moment) Ball {
	time, part := min(max(moment, f.oldest().Moment()), f.end.Moment()).Split()
	ball := *f.ball(time)
	if next := f.ball(time + 1); part > 0 && next.Rest == 0 { // a new ball does not glide to the middle
		ball.At = ball.At.plus(next.At.minus(ball.At).times(int64(part), 256))
	}
	return ball
}

// learn takes a snapshot. It fills in the ticks since the previous snapshot, whose table and ball are given, and drops
// the prediction if the snapshot contradicts it.
func (f *flight) learn(t table, ball Ball, now *State, first bool) {
	f.known = now.Ball.Time
	for time := max(ball.Time+1, f.oldest()); time < f.known; time++ {
		if !ball.Open {
			ball = t.step(ball)
		}
		ball.Time = time
		*f.ball(time) = ball
		if ball.Open { // the server has since decided whether it was saved
			f.ball(time).Open, f.ball(time).Out = false, now.Ball.Out
		}
	}
	if first || f.end < f.known || *f.ball(f.known) != now.Ball || t.shape() != now.shape() {
		*f.ball(f.known), f.end = now.Ball, f.known
	}
}

// predict moves the ball on until it comes to a paddle whose place is not known.
func (f *flight) predict(t table, own int) {
	for ; f.end < f.known+futureTicks; f.end++ {
		ball := f.ball(f.end)
		if ball.Open {
			side, _ := ball.Touch.Side()
			paddle, known := f.seen.at(ball.Time)
			if side != own || !known {
				return
			}
			*ball = t.meet(*ball, paddle)
		}
		*f.ball(f.end + 1) = t.step(*ball)
	}
}

// ease moves the drawn ball on by a tick, at the pace that brings it to the next paddle just when that paddle's own
// timeline gets there. The timeline is viewed for another player's paddle, and due for the player's own. It returns the
// time that is on the screen.
func (f *flight) ease(t table, own int, viewed, due protocol.Moment) protocol.Tick {
	const tick = protocol.MomentsPerTick
	f.shown = max(f.shown, f.oldest().Moment())
	step := tick
	for time, _ := (f.shown + tick - 1).Split(); time <= f.end; time++ {
		side, ok := f.ball(time).Touch.Side()
		if !ok || !t.Guarded(side) || side == own && time.Moment() == f.shown {
			continue
		}
		timeline := viewed
		if side == own {
			timeline = due
		}
		step = min((time.Moment()-f.shown)*tick/(max(time.Moment()-timeline, 0)+tick), maxPace)
		break
	}
	f.shown = max(f.shown, viewed, min(f.shown+step, f.end.Moment(), (f.known+maxLead).Moment()))
	seen, _ := f.shown.Split()
	return seen
}
