package match

import (
	"math"
	"slices"

	"sallyport/arenas"
	"sallyport/protocol"
)

// A Runner runs one game, live or in a replay. It looks the game's optional methods up once, and has a default for each
// method that the game lacks. So a game that wraps another game can embed a Runner, and keep all of the optional
// methods.
type Runner struct {
	Game
	Mover
	Awaiter
	CommandChecker
	CommandMerger
	ActivityChecker
	Ranker
	TeamGame
	PlayerKeeper
	Gatherer
	SetupAppender
	Recapper
	MarkAppender
	GroundProvider
	ender      Ender      // or nil
	goalSetter GoalSetter // or nil

	catchesUp bool // the game is a Mover
	goal      int  // 0 if there is none
	fixedGoal bool
	teamNames []string
	seated    [protocol.MaxSeats]bool
}

// Start makes a game of the mode.
func (m *Mode) Start(p Params) *Runner {
	p.Settings = m.ValuesFrom(p.Settings.parse().Get)
	if m.FixedGoal {
		p.Goal = m.Goal
	}
	game := m.Make(p)
	d := &defaults{game, p.Arena}
	r := &Runner{
		Game: game, Mover: optional[Mover](d), Awaiter: optional[Awaiter](d),
		CommandChecker: optional[CommandChecker](d), CommandMerger: optional[CommandMerger](d),
		ActivityChecker: optional[ActivityChecker](d), Ranker: optional[Ranker](d), TeamGame: optional[TeamGame](d),
		PlayerKeeper: optional[PlayerKeeper](d), Gatherer: optional[Gatherer](d),
		SetupAppender: optional[SetupAppender](d), Recapper: optional[Recapper](d),
		MarkAppender: optional[MarkAppender](d), GroundProvider: optional[GroundProvider](d),
		goal: p.Goal, teamNames: m.Teams,
	}
	_, r.catchesUp = game.(Mover)
	r.ender, _ = game.(Ender)
	r.goalSetter, _ = game.(GoalSetter)
	r.fixedGoal = m.FixedGoal || r.ender != nil && r.goalSetter == nil
	return r
}

// optional returns the game if it is a T, and otherwise its defaults.
func optional[T any](d *defaults) T {
	if own, has := d.game.(T); has {
		return own
	}
	return any(d).(T)
}

// defaults has the default for each optional method.
type defaults struct {
	game  Game
	arena *arenas.Arena
}

func (*defaults) Move(protocol.Seat, *Move, Outbox)                {}
func (*defaults) Awaits(protocol.Seat, protocol.Command) bool      { return false }
func (*defaults) Check(protocol.Command) error                     { return nil }
func (*defaults) Repeat(command protocol.Command) protocol.Command { return command }
func (*defaults) Merge(_, later protocol.Command) protocol.Command { return later }
func (*defaults) Acts(before, command protocol.Command) bool       { return command != before }
func (d *defaults) Rank(seat protocol.Seat) (int, bool)            { return d.game.Score(seat).Points, true }
func (*defaults) TeamScores() []int                                { return nil }
func (*defaults) SetTeamScores([]int)                              {}
func (d *defaults) Keep(seat protocol.Seat) any                    { return d.game.Score(seat) }
func (d *defaults) Return(seat protocol.Seat, player any)          { d.game.Join(seat, player.(Score)) }
func (*defaults) Begin()                                           {}
func (*defaults) Gathering() bool                                  { return false }
func (*defaults) AppendSetup(dst []byte) []byte                    { return dst }
func (*defaults) Recap(Outbox)                                     {}
func (*defaults) AppendMarks(dst []Mark) []Mark                    { return dst }
func (d *defaults) Ground() *arenas.Arena                          { return d.arena }

// Calls are the methods of a Runner that change its game. A recorder wraps them.
type Calls interface {
	Join(seat protocol.Seat, score Score)
	Leave(seat protocol.Seat)
	PlayerKeeper
	Begin()
	SetGoal(goal int)
	SetTeamScores(scores []int)
	Play(moves *Moves, out Outbox)
}

// Join seats a player.
func (r *Runner) Join(seat protocol.Seat, score Score) {
	r.seated[seat] = true
	r.Game.Join(seat, score)
}

// Leave empties a seat.
func (r *Runner) Leave(seat protocol.Seat) {
	r.seated[seat] = false
	r.Game.Leave(seat)
}

// Return seats a player whom Keep has returned.
func (r *Runner) Return(seat protocol.Seat, player any) {
	r.seated[seat] = true
	r.PlayerKeeper.Return(seat, player)
}

// Play plays one tick: a Move for each real command, and then the Step.
func (r *Runner) Play(moves *Moves, out Outbox) {
	for seat := range protocol.Seat(protocol.MaxSeats) {
		r.moveInOrder(seat, &moves[seat], out)
	}
	r.Step(moves, out)
}

func (r *Runner) moveInOrder(seat protocol.Seat, move *Move, out Outbox) {
	if move.Earlier != nil {
		r.moveInOrder(seat, move.Earlier, out)
	}
	if move.Active && !move.StandIn {
		r.Move(seat, move, out)
	}
}

// Goal returns the score that wins this game, or 0 if there is none.
func (r *Runner) Goal() int { return r.goal }

// SetGoal changes the goal, unless the game would ignore the change.
func (r *Runner) SetGoal(goal int) {
	if r.fixedGoal {
		return
	}
	r.goal = goal
	if r.goalSetter != nil {
		r.goalSetter.SetGoal(goal)
	}
}

// Result reports whether the game is over before its time. Players who reach the goal together play on.
func (r *Runner) Result() (winner protocol.Seat, over bool) {
	if r.ender != nil {
		return r.ender.Result()
	}
	leader, points := r.Leader()
	return leader, leader != protocol.NoSeat && r.goal > 0 && points >= r.goal
}

// Leader returns the seated player with the most points, or NoSeat if several have as many. With teams it is somebody
// of the leading team, or NoSeat if nobody is left in that team.
func (r *Runner) Leader() (leader protocol.Seat, points int) {
	if scores := r.TeamScores(); len(scores) > 0 {
		return r.teamLeader(scores)
	}
	leader, points = protocol.NoSeat, math.MinInt
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if !r.seated[seat] {
			continue
		}
		if has := r.Score(seat).Points; has > points {
			leader, points = seat, has
		} else if has == points {
			leader = protocol.NoSeat
		}
	}
	return leader, points
}

func (r *Runner) teamLeader(scores []int) (leader protocol.Seat, points int) {
	points = slices.Max(scores)
	team := slices.Index(scores, points)
	tied := slices.Contains(scores[team+1:], points)
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if !tied && r.seated[seat] && protocol.TeamOf(seat, len(scores)) == team {
			return seat, points
		}
	}
	return protocol.NoSeat, points
}
