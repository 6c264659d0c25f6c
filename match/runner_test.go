package match_test

import (
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// bare has the five methods of a tally, and no others.
type bare struct{ match.Game }

func startRunner(game match.Game, goal int) *match.Runner {
	mode := match.Mode{Make: func(match.Params) match.Game { return game }}
	return mode.Start(match.Params{Arena: arenas.Blank("tally"), Goal: goal})
}

func TestAGameWithFiveMethodsHasADefaultForEveryOther(t *testing.T) {
	r := startRunner(bare{new(tally)}, 5)
	sheet := &match.Scoresheet{Game: r}
	ann := match.Player{ID: 1, Seat: 1, Score: match.Score{Points: 4, Deaths: 2}}
	for _, p := range []match.Player{ann, {ID: 2, Seat: 2, Score: match.Score{Points: 3}}} {
		sheet.Amend(p.ID, p)
		sheet.Seat(p)
	}
	sheet.Unseat(1)
	sheet.Seat(match.Player{ID: 1, Seat: 6})
	ann.Seat, ann.Place = 6, 1
	if got := sheet.Standing().Players; got[0] != ann || got[1].Place != 2 {
		t.Errorf("the players are %+v", got)
	}
	if over := sheet.Decided(); over || r.Gathering() || r.Teams() != nil || r.Ground().Name != "default" {
		t.Errorf("over: %v, gathering: %v, teams %v, ground %v", over, r.Gathering(), r.Teams(), r.Ground())
	}
	r.SetGoal(4)
	if winner, over := sheet.Final().Winner, sheet.Decided(); winner != 6 || !over {
		t.Errorf("with a lower goal, seat %d leads, and over is %v", winner, over)
	}
	press := protocol.Command{9, 9}
	if r.Check(press) != nil || r.Repeat(press) != press || r.Merge(press, held) != held || r.Awaits(6, press) ||
		!r.Acts(held, press) || r.Acts(press, press) {
		t.Error("commands are not taken as they come")
	}
}

// ownEnd ends when seat 0 has twice the goal.
type ownEnd struct {
	*tally
	goal int
}

func (g *ownEnd) Result() (protocol.Seat, bool) { return 0, g.scores[0].Points >= 2*g.goal }

type ownEndWithSetter struct{ ownEnd }

func (g *ownEndWithSetter) SetGoal(goal int) { g.goal = goal }

func TestAGameWithItsOwnEndHearsOfANewGoal(t *testing.T) {
	x, ann := newTable(t, 20, 1)
	x.Settings().Mode.Make = func(p match.Params) match.Game { return &ownEndWithSetter{ownEnd{new(tally), p.Goal}} }
	x.Start(x.Settings())
	x.SetLimits(2, 1)
	ann.send(held)
	x.run(10)
	if !x.Over() || ann.points() != 4 || ann.scores.Goal != 2 {
		t.Errorf("over: %v, at %d points of %d", x.Over(), ann.points(), ann.scores.Goal)
	}
}

func TestAGoalThatTheGameCannotHearOfIsShownFromTheNextMatch(t *testing.T) {
	x, ann := newTable(t, 20, 1)
	x.Settings().Mode.Make = func(p match.Params) match.Game { return &ownEnd{new(tally), p.Goal} }
	x.Start(x.Settings())
	x.SetLimits(2, 1)
	x.run(2)
	during := ann.scores.Goal
	x.Start(x.Next())
	x.run(2)
	if during != 20 || ann.scores.Goal != 2 {
		t.Errorf("the goal is %d, and then %d", during, ann.scores.Goal)
	}
}

type callLog struct {
	*tally
	calls []byte
}

func (g *callLog) Move(_ protocol.Seat, move *match.Move, _ match.Outbox) {
	g.calls = append(g.calls, move.Command[0])
}

func (g *callLog) Step(*match.Moves, match.Outbox) { g.calls = append(g.calls, 'S') }

func TestMoveIsCalledForRealCommandsInOrderAndBeforeStep(t *testing.T) {
	g := new(callLog)
	late := &match.Move{Active: true, Command: protocol.Command{'b'}}
	late.Earlier = &match.Move{Active: true, Command: protocol.Command{'a'}}
	startRunner(g, 0).Play(&match.Moves{
		0: {Active: true, Command: protocol.Command{'x'}, StandIn: true},
		1: {Active: true, Command: protocol.Command{'c'}, Earlier: late},
		5: {Active: true, Command: protocol.Command{'d'}},
	}, nil)
	if !slices.Equal(g.calls, []byte("abcdS")) {
		t.Errorf("the calls were %q", g.calls)
	}
}
