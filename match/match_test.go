package match_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// tally is the least that a game can be. A command's byte 0 is held, and adds to the score; byte 1 is a press, and is
// sent back as an event.
type tally struct {
	scores [protocol.MaxSeats]match.Score
	moves  []match.Move // seat 0's
	// earliest is the first move that a movingTally was given in the last tick.
	earliest match.Move
}

func (g *tally) Join(seat protocol.Seat, score match.Score)      { g.scores[seat] = score }
func (*tally) Leave(protocol.Seat)                               {}
func (g *tally) Score(seat protocol.Seat) match.Score            { return g.scores[seat] }
func (*tally) AppendSetup(dst []byte) []byte                     { return append(dst, "setup"...) }
func (*tally) AppendState(dst []byte, seat protocol.Seat) []byte { return append(dst, byte(seat)) }
func (*tally) Repeat(c protocol.Command) protocol.Command        { return protocol.Command{c[0]} }

func (*tally) Merge(dropped, later protocol.Command) protocol.Command {
	return protocol.Command{later[0], dropped[1] | later[1]}
}

func (*tally) Check(c protocol.Command) error {
	if c[0] > 1 {
		return errors.New("too much")
	}
	return nil
}

func (g *tally) Step(moves *match.Moves, out match.Outbox) {
	g.moves = append(g.moves, moves[0])
	for seat := range protocol.Seat(protocol.MaxSeats) {
		g.play(seat, &moves[seat], out)
	}
}

func (g *tally) play(seat protocol.Seat, move *match.Move, out match.Outbox) {
	g.scores[seat].Points += int(move.Command[0])
	if move.Command[1] != 0 {
		out.Event(move.Command[1:2])
	}
}

// movingTally is a tally as a match.Mover.
type movingTally struct{ *tally }

func (g movingTally) Move(seat protocol.Seat, move *match.Move, out match.Outbox) {
	if move.Earlier == nil {
		g.earliest = *move
	}
	g.play(seat, move, out)
}

func (g movingTally) Step(moves *match.Moves, _ match.Outbox) { g.moves = append(g.moves, moves[0]) }

var (
	held  = protocol.Command{1}
	still = protocol.Command{}
)

// A table is a match with a test at the other end of every connection.
type table struct {
	*match.Match
	t     *testing.T
	game  *tally
	story []string
	ends  []*end
}

func (x *table) Started(settings match.Settings, sheet *match.Scoresheet) match.Calls {
	x.story = append(x.story, "start "+settings.Arena.Name)
	return sheet
}

func (*table) Seed() uint64   { return 0 }
func (*table) Fed(match.Line) {}

func (x *table) Ended(result *match.Result) {
	x.story = append(x.story, cmp.Or(result.WinnerName(), "nobody")+" won")
}

func newTable(t *testing.T, goal, players int) (*table, *end) {
	t.Helper()
	x := &table{t: t}
	mode := &match.Mode{
		Name: "tally", Game: "tally",
		Arenas: []*arenas.Arena{{Name: "big", Players: 8}, {Name: "small", Players: 2}, {Name: "huge", Players: 8}},
		Make: func(match.Params) match.Game {
			x.game = new(tally)
			return x.game
		},
	}
	x.Match = match.New(match.Settings{Mode: mode, Arena: mode.Arenas[0], Goal: goal, Minutes: 1}, x)
	for seat := range protocol.Seat(players) {
		x.join(seat)
	}
	x.run(2)
	return x, x.ends[0]
}

func (x *table) join(seat protocol.Seat) *end {
	e := &end{table: x}
	e.ID, e.Name, e.To = uint16(len(x.ends)+1), fmt.Sprint("p", seat), e
	x.Join(&e.Member, seat)
	x.ends = append(x.ends, e)
	return e
}

// run steps the match, and acknowledges snapshots for those who are not mute.
func (x *table) run(ticks int) {
	for range ticks {
		x.Step()
		for _, e := range x.ends {
			if !e.mute {
				e.send()
			}
		}
	}
}

type end struct {
	match.Member
	table *table
	mute  bool
	input protocol.Input

	welcome   protocol.Welcome
	snapshot  protocol.Snapshot
	scores    protocol.Scores
	pings     protocol.Pings
	events    []byte
	delivered map[protocol.Type]int
}

func (e *end) Send(msg []byte) {
	var err error
	switch msg = bytes.Clone(msg); protocol.TypeOf(msg) {
	case protocol.TypeWelcome:
		err = e.welcome.Decode(msg)
		e.input = protocol.Input{Epoch: e.welcome.Epoch}
	case protocol.TypeSnapshot:
		err = e.snapshot.Decode(msg)
	case protocol.TypeScores:
		err = e.scores.Decode(msg)
	case protocol.TypePings:
		err = e.pings.Decode(msg)
	case protocol.TypeEvents:
		var events protocol.Events
		err = events.Decode(msg)
		for _, event := range events.All() {
			e.events = append(e.events, event...)
		}
	}
	if err != nil {
		e.table.t.Fatal(err)
	}
	if e.delivered == nil {
		e.delivered = map[protocol.Type]int{}
	}
	e.delivered[protocol.TypeOf(msg)]++
}

// send sends each command in an Input of its own, or with none, an acknowledgement.
func (e *end) send(commands ...protocol.Command) {
	e.table.t.Helper()
	for i := range max(len(commands), 1) {
		e.input.Ack, e.input.Count = uint16(e.snapshot.Tick), 0
		if len(commands) > 0 {
			e.input.Number++
			copy(e.input.Commands[1:], e.input.Commands[:])
			e.input.Commands[0], e.input.Count = commands[i], protocol.MaxCommands
		}
		if refusal := e.table.Input(&e.Member, &e.input); refusal != nil {
			e.table.t.Fatal(refusal)
		}
	}
}

func (e *end) points() int { return e.table.Score(&e.Member).Points }

func TestSendingFasterGainsNothing(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	for range 100 {
		ann.send(held, held, held)
		x.run(1)
	}
	if ann.points() != 100 {
		t.Errorf("100 ticks gave %d points", ann.points())
	}
}

func TestALateCommandIsRepeatedForAQuarterSecondWithoutItsPress(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	ann.send(protocol.Command{1, 7})
	x.run(60)
	if ann.points() != 1+15 || !bytes.Equal(ann.events, []byte{7}) || x.Counters().Repeated != 15 {
		t.Errorf("%d points, events %v, %+v", ann.points(), ann.events, x.Counters())
	}
	if last := x.game.moves[len(x.game.moves)-1]; last.Active || ann.snapshot.Applied != 1 {
		t.Errorf("in the end the move is %+v and command %d is applied", last, ann.snapshot.Applied)
	}
}

func TestAPileUpIsCutToTwoAndKeepsItsPresses(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	burst := slices.Repeat([]protocol.Command{still}, 200)
	burst[3], burst[150] = protocol.Command{0, 1}, protocol.Command{0, 4}
	ann.send(burst...)
	x.run(2)
	if ann.snapshot.Applied != 200 || !bytes.Equal(ann.events, []byte{1 | 4}) || x.Counters().Cut != 198 {
		t.Errorf("two ticks on, command %d is applied; events %v, %+v", ann.snapshot.Applied, ann.events, x.Counters())
	}
	ann.send(burst[:6]...)
	x.run(2)
	if x.Counters().Cut != 198 || ann.snapshot.Queued != 4 {
		t.Errorf("a reserve of six was cut: %d wait, %+v", ann.snapshot.Queued, x.Counters())
	}
}

func TestInputsThatNoHonestClientSends(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(in *protocol.Input)
		want  protocol.Reason
	}{
		"a gap":               {func(in *protocol.Input) { in.Number += 5 }, protocol.ReasonOrder},
		"going back":          {func(in *protocol.Input) { in.Number-- }, protocol.ReasonOrder},
		"a bad command":       {func(in *protocol.Input) { in.Commands[0][0] = 2 }, protocol.ReasonMalformed},
		"a bad older one too": {func(in *protocol.Input) { in.Commands[3][0] = 2 }, protocol.ReasonMalformed},
	} {
		x, ann := newTable(t, 999, 1)
		ann.send(still, still, still, still, still)
		c.spoil(&ann.input)
		if refusal := x.Input(&ann.Member, &ann.input); refusal == nil || refusal.Reason != c.want {
			t.Errorf("%s: got %v, want %v", name, refusal, c.want)
		}
	}
}

func TestTicksAndNumbersOutgrowTheirSixteenBits(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	x.SetLimits(999, 60)
	ann.input.Behind = 6 * 256
	for range 70_000 {
		ann.send(still)
		x.Step()
	}
	if last := x.game.moves[len(x.game.moves)-1]; ann.snapshot.Applied != 70_000 || last.Seen.From != 8 {
		t.Errorf("command %d is applied, seeing %+v", ann.snapshot.Applied, last.Seen)
	}
}

func TestACommandInFlightAcrossARestartIsDropped(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	ann.send(held, held, held, held, held, held)
	inFlight := ann.input
	x.Start(x.Settings())
	if refusal := x.Input(&ann.Member, &inFlight); refusal != nil {
		t.Fatal(refusal)
	}
	x.run(10)
	if ann.points() != 0 || string(ann.welcome.Setup) != "setup" || ann.delivered[protocol.TypeWelcome] != 2 {
		t.Errorf("%d points; messages %v", ann.points(), ann.delivered)
	}
}

func TestAPauseStopsTheGameAndItsClockButNotTheSnapshots(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	x.SetPaused(true)
	ann.send(slices.Repeat([]protocol.Command{held}, 20)...) // in flight on a long link
	x.run(600)
	if ann.points() != 0 || ann.scores.Seconds != 60 || !ann.snapshot.Frozen || ann.snapshot.Tick != 602 {
		t.Fatalf("%d points, %d s left, %+v", ann.points(), ann.scores.Seconds, ann.snapshot)
	}
	x.SetPaused(false)
	x.run(20)
	if ann.points() != 20 || ann.snapshot.Frozen || x.Counters() != (match.Counters{}) {
		t.Errorf("after it: %d points, %+v, %+v", ann.points(), ann.snapshot, x.Counters())
	}
	for i, move := range x.game.moves[2:] {
		if move.Seen.From > protocol.Tick(i+1) {
			t.Fatalf("%d ticks after the pause, a view reaches back %+v", i+1, move.Seen)
		}
	}
}

func TestSnapshotsArePacedByAcknowledgement(t *testing.T) {
	x, ann := newTable(t, 999, 2)
	bo := x.ends[1]
	ann.mute = true
	x.run(600)
	if got := ann.delivered; got[protocol.TypeSnapshot] != 1+30 || got[protocol.TypeScores] < 10 {
		t.Errorf("the mute one got %v", got)
	}
	if bo.delivered[protocol.TypeSnapshot] != 1+300 || !bo.scores.Rows[0].Away || bo.scores.Rows[1].Away {
		t.Errorf("the other got %v and %+v", bo.delivered, bo.scores.Rows[:2])
	}
	ann.mute = false
	x.run(2)
	if ann.snapshot.Tick != bo.snapshot.Tick || bo.scores.Rows[0].Away {
		t.Errorf("back at tick %d of %d; %+v", ann.snapshot.Tick, bo.snapshot.Tick, bo.scores.Rows[0])
	}
}

func TestASnapshotFollowsEveryWelcome(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	ann.mute = true
	x.run(600)
	x.Start(x.Settings())
	x.run(2)
	if ann.snapshot.Tick <= ann.welcome.Tick {
		t.Errorf("welcomed at tick %d, but the last snapshot is of %d", ann.welcome.Tick, ann.snapshot.Tick)
	}
}

func TestEventsComeOnceInOrderAndNotFromBeforeJoining(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	ann.send(protocol.Command{0, 1}, protocol.Command{0, 2}, protocol.Command{0, 3})
	x.run(1)
	watcher := x.join(protocol.NoSeat)
	x.run(20)
	if !bytes.Equal(ann.events, []byte{1, 2, 3}) || !bytes.Equal(watcher.events, []byte{2, 3}) {
		t.Errorf("the player got %v, the latecomer %v", ann.events, watcher.events)
	}
	if watcher.delivered[protocol.TypeEvents] != 2 || watcher.snapshot.State[0] != 255 || ann.scores.Spectators != 1 {
		t.Errorf("the spectator got %v and state %v", watcher.delivered, watcher.snapshot.State)
	}
}

func TestAClaimedMomentIsBoundedByTheMeasuredDelay(t *testing.T) {
	for name, c := range map[string]struct {
		behind uint16
		want   match.Rewind
	}{
		"an honest one": {6*256 - 100, match.Rewind{From: 7, To: 5, Part: 50}},
		"the newest":    {0, match.Rewind{From: 1}},
		"long ago":      {65535, match.Rewind{From: 16 + 1, To: 15}},
	} {
		x, ann := newTable(t, 999, 1)
		x.run(98)
		ann.input.Behind = c.behind
		ann.send(still)
		x.run(1)
		if x.game.moves[100].Seen != c.want {
			t.Errorf("%s is rewound by %+v, want %+v", name, x.game.moves[100].Seen, c.want)
		}
	}
}

func TestTheEndAndTheRotation(t *testing.T) {
	for name, c := range map[string]struct {
		goal, players, scorers int
		ticks                  int
		want                   []string
	}{
		"the goal":                   {5, 2, 1, 5, []string{"p0 won", "start small"}},
		"the leader at the limit":    {999, 2, 1, 3598, []string{"p0 won", "start small"}},
		"a draw":                     {999, 2, 2, 3598, []string{"nobody won", "start small"}},
		"too many for a small arena": {5, 3, 1, 5, []string{"p0 won", "start huge"}},
	} {
		x, ann := newTable(t, c.goal, c.players)
		for _, e := range x.ends[:c.scorers] {
			e.send(held)
		}
		x.run(c.ticks - 1)
		if x.Over() {
			t.Fatalf("%s: over early", name)
		}
		x.run(1 + 599)
		if !ann.scores.Over || !ann.snapshot.Frozen || len(x.story) != 2 {
			t.Fatalf("%s: the result is not showing after ten seconds less a tick: %v", name, x.story)
		}
		x.run(3)
		if !slices.Equal(x.story[1:], c.want) || ann.scores.Over || ann.scores.Rows[0].Score != 0 {
			t.Errorf("%s: the story is %v, the scores %+v", name, x.story, ann.scores)
		}
	}
}

func TestScoresAndPingsComeEachSecondAndOnAChange(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	x.run(120)
	if ann.delivered[protocol.TypeScores] != 3 || ann.delivered[protocol.TypePings] != 3 {
		t.Fatalf("two quiet seconds brought %v", ann.delivered)
	}
	ann.send(held, still)
	x.Ping(&ann.Member, &protocol.Ping{RoundTripMs: 42})
	x.run(2)
	if ann.scores.Rows[0].Score != 1 || ann.pings.Rows[0].RoundTripMs != 42 {
		t.Errorf("two ticks after a change: %+v, %+v", ann.scores.Rows[0], ann.pings.Rows[0])
	}
}

func TestAnEmptyMatchWaits(t *testing.T) {
	x, ann := newTable(t, 999, 1)
	x.Leave(&ann.Member)
	ann.mute = true
	x.run(7200)
	if x.SecondsLeft() != 60 || x.Over() {
		t.Errorf("%d s are left", x.SecondsLeft())
	}
}
