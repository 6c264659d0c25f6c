package game

import (
	"slices"

	"sallyport/arenas"
	"sallyport/match"
)

// An adapter makes a match.Game of a Game, with a default for each optional interface that it lacks.
type adapter struct {
	Game
	whole  match.Game // the adapter, with the methods of a match.TeamGame if the game is one
	goal   int        // 0 if there is none
	seated [MaxSeats]bool
	out    outbox // here, so that a tick allocates nothing
}

func adapt(g Game, goal int) match.Game {
	a := &adapter{Game: g, goal: goal}
	a.whole = a
	if teams, has := g.(match.TeamGame); has {
		a.whole = struct {
			*adapter
			match.TeamGame
		}{a, teams}
	}
	return a.whole
}

// outbox drops the lines for the feed where nobody reads them, as in a replay.
type outbox struct{ match.Outbox }

func (o *outbox) Feed(format string, args ...any) {
	if feeder, feeds := o.Outbox.(match.Feeder); feeds {
		feeder.Feed(format, args...)
	}
}

func (a *adapter) Step(moves *Moves, out match.Outbox) {
	a.out.Outbox = out
	a.Game.Step(moves, &a.out)
}

func (a *adapter) Recap(out match.Outbox) {
	if g, is := a.Game.(Recapper); is {
		g.Recap(&outbox{out})
	}
}

func (a *adapter) Join(seat Seat, score Score) {
	a.seated[seat] = true
	a.Game.Join(seat, score)
}

func (a *adapter) Leave(seat Seat) (player any) {
	player = a.Score(seat)
	if g, is := a.Game.(Keeper); is {
		player = g.Keep(seat)
	}
	a.seated[seat] = false
	a.Game.Leave(seat)
	return player
}

func (a *adapter) Return(seat Seat, player any) {
	a.seated[seat] = true
	if g, is := a.Game.(Keeper); is {
		g.Return(seat, player)
	} else {
		a.Game.Join(seat, player.(Score))
	}
}

func (a *adapter) Goal() int { return a.goal }

func (a *adapter) SetGoal(goal int) {
	if a.goal > 0 {
		a.goal = goal
	}
}

func (a *adapter) result() (winner Seat, over bool) {
	if g, is := a.Game.(Judge); is {
		return g.Result()
	}
	teams, hasTeams := a.Game.(match.TeamGame)
	leader := match.Leader(a.whole, func(seat Seat) bool { return a.seated[seat] })
	switch {
	case leader == NoSeat || a.goal == 0:
		return NoSeat, false
	case hasTeams:
		return leader, slices.Max(teams.TeamScores()) >= a.goal
	}
	return leader, a.Score(leader).Points >= a.goal
}

func (a *adapter) Winner() Seat {
	if winner, over := a.result(); over {
		return winner
	}
	return NoSeat
}

func (a *adapter) Abandoned() bool {
	winner, over := a.result()
	return over && winner == NoSeat
}

func (a *adapter) Rank(seat Seat) (rank int, takesPart bool) {
	if g, is := a.Game.(match.Ranker); is {
		return g.Rank(seat)
	}
	return a.Score(seat).Points, true
}

func (a *adapter) Begin() {
	if g, is := a.Game.(Gatherer); is {
		g.Begin()
	}
}

func (a *adapter) Gathering() bool {
	g, is := a.Game.(Gatherer)
	return is && g.Gathering()
}

func (a *adapter) Check(command Command) error {
	if g, is := a.Game.(Checker); is {
		return g.Check(command)
	}
	return nil
}

func (*adapter) Acts(before, command Command) bool { return command != before }

func (a *adapter) Repeat(command Command) Command {
	if g, is := a.Game.(Presser); is {
		return g.Repeat(command)
	}
	return command
}

func (a *adapter) Merge(dropped, later Command) Command {
	if g, is := a.Game.(Presser); is {
		return g.Merge(dropped, later)
	}
	return later
}

func (a *adapter) Awaits(seat Seat, command Command) bool {
	g, is := a.Game.(match.Awaiter)
	return is && g.Awaits(seat, command)
}

func (a *adapter) AppendSetup(dst []byte) []byte {
	if g, is := a.Game.(Briefer); is {
		return g.AppendSetup(dst)
	}
	return dst
}

func (a *adapter) Ground() *arenas.Arena {
	if g, is := a.Game.(Grounder); is {
		return g.Ground()
	}
	return nil
}

func (a *adapter) AppendMarks(dst []match.Mark) []match.Mark {
	if g, is := a.Game.(Marker); is {
		return g.AppendMarks(dst)
	}
	return dst
}
