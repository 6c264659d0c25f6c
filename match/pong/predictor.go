package pong

import (
	"errors"
	"fmt"

	"sallyport/match/client"
	"sallyport/protocol"
)

// A Predictor is Pong at the player's end; it implements client.Game. It moves the player's paddle at once, draws the
// others between snapshots, and moves the ball between the player's timeline and the others'.
type Predictor struct {
	// Steer returns how far the player wants their paddle to move in the next tick. If it is nil they stand still.
	Steer func(view protocol.Moment) int64
	// OnGoal, if set, is told of each goal when the server tells of it.
	OnGoal func(Goal)

	setup   Setup
	seat    protocol.Seat
	states  client.Timeline[State]
	started bool
	flight  flight

	paddle      int64
	moves       client.History[int64]
	applied     uint32 // the number of the last command in a snapshot
	corrections int
}

// A Picture is the game as it is to be drawn. Its ball and its bumpers are at the same time.
type Picture struct {
	State
	Court Court
	Side  int // the player's, or -1
}

// Setup returns the map and the tuning.
func (p *Predictor) Setup() *Setup { return &p.setup }

// Latest returns the newest snapshot's state.
func (p *Predictor) Latest() *State { return p.states.Newest() }

// Paddle returns where the player's paddle is after the newest command.
func (p *Predictor) Paddle() int64 { return p.paddle }

// Corrections counts the snapshots that moved the paddle from where it was predicted to be.
func (p *Predictor) Corrections() int { return p.corrections }

// Picture returns what to draw, with the other paddles at view. Before the first snapshot it has no Court.
func (p *Predictor) Picture(view protocol.Moment) Picture {
	if !p.started {
		return Picture{Side: -1}
	}
	from, to, part := p.states.Around(view)
	picture := Picture{State: *from, Court: p.setup.Court(from.Count), Side: from.SideOf(p.seat)}
	for side := range from.Count {
		if post := &picture.Posts[side]; side == picture.Side {
			post.Paddle = p.paddle
		} else if to.Count == from.Count && to.Posts[side].Seat == post.Seat {
			post.Paddle += (to.Posts[side].Paddle - post.Paddle) * int64(part) / 256
		}
	}
	picture.Ball = p.flight.at(max(p.flight.shown, p.viewed(view)))
	return picture
}

// viewed returns the ball's time at view.
func (p *Predictor) viewed(view protocol.Moment) protocol.Moment {
	from, to, part := p.states.Around(view)
	return from.Ball.Time.Moment() + protocol.Moment(to.Ball.Time-from.Ball.Time)*protocol.Moment(part)
}

// Start implements client.Game.
func (p *Predictor) Start(welcome *protocol.Welcome) error {
	if string(welcome.Game) != Name {
		return fmt.Errorf("the room plays %q, not Pong", welcome.Game)
	}
	*p = Predictor{Steer: p.Steer, OnGoal: p.OnGoal, corrections: p.corrections, seat: welcome.Seat}
	return p.setup.decode(welcome.Setup)
}

// Event implements client.Game.
func (p *Predictor) Event(_ protocol.Tick, event []byte) error {
	goal, known, err := decodeGoal(event)
	if known && p.OnGoal != nil {
		p.OnGoal(goal)
	}
	return err
}

var errSnapshot = errors.New("a snapshot does not fit the commands, or the one before it")

// Snapshot implements client.Game.
func (p *Predictor) Snapshot(snapshot *protocol.Snapshot) error {
	var state State
	if err := state.decode(snapshot.State, &p.setup); err != nil {
		return err
	}
	before := *p.Latest()
	if snapshot.Applied > p.moves.Newest() || state.Ball.Time < before.Ball.Time {
		return errSnapshot
	}
	if !p.started {
		before, p.flight.start = state, state.Ball.Time
	}
	p.states.Add(snapshot.Tick, &state)
	p.flight.learn(table{&p.setup, &before.Lineup}, before.Ball, &state, !p.started)
	p.flight.predict(p.table(), p.side())
	p.reconcile(snapshot.Applied, before.SideOf(p.seat) >= 0 && p.started)
	p.started = true
	return nil
}

func (p *Predictor) table() table { return table{&p.setup, &p.Latest().Lineup} }

// side returns the side that the player guards, or -1.
func (p *Predictor) side() int {
	if side := p.Latest().SideOf(p.seat); side >= 0 && p.Latest().Guarded(side) {
		return side
	}
	return -1
}

// reconcile applies the later commands to the server's paddle.
func (p *Predictor) reconcile(applied uint32, predicted bool) {
	p.applied = applied
	if p.side() < 0 {
		return
	}
	paddle := p.Latest().Posts[p.side()].Paddle
	for move := range p.moves.After(applied) {
		paddle = within(paddle+*move, p.setup.Tuning.Limit())
	}
	if predicted && paddle != p.paddle {
		p.corrections++
	}
	p.paddle = paddle
}

// Command implements client.Game.
func (p *Predictor) Command(number uint32, view protocol.Moment) protocol.Command {
	side, move := p.side(), int64(0)
	if t := &p.setup.Tuning; p.Steer != nil && side >= 0 {
		move = within(p.paddle+within(p.Steer(view), t.PaddleMove), t.Limit()) - p.paddle
	}
	p.moves.Add(number, move)
	p.paddle += move

	due := p.Latest().Ball.Time + protocol.Tick(number-p.applied) // when the server will apply this command
	seen := p.flight.ease(p.table(), side, p.viewed(view), due.Moment())
	p.flight.seen.add(p.flight.known, seen, span{p.paddle, p.paddle})
	p.flight.predict(p.table(), side)
	return command{move: move, seen: uint16(seen)}.pack()
}
