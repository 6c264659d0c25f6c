package match_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sallyport/match"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

// newCatchingUp returns a table of one, whose game catches up and who has sent a command on time for a second.
func newCatchingUp(t *testing.T) (*table, *end) {
	t.Helper()
	x, ann := newTable(t, 99_999, 1)
	x.Settings().Mode.Make = func(match.Params) match.Game {
		x.game = new(tally)
		return movingTally{x.game}
	}
	x.Start(x.Settings())
	ann.send(still)
	ann.keepUp(60)
	return x, ann
}

// keepUp sends one command a tick.
func (e *end) keepUp(ticks int) {
	for range ticks {
		e.send(still)
		e.table.run(1)
	}
}

// stall holds commands back for as many ticks as there are, and then sends them with the next.
func (e *end) stall(commands ...protocol.Command) {
	e.table.run(len(commands))
	e.send(commands...)
	e.keepUp(1)
}

func TestAStallIsCaughtUpAtOnceAndInOrder(t *testing.T) {
	x, ann := newCatchingUp(t)
	late := make([]protocol.Command, match.MaxLate)
	var presses []byte
	for i := range late {
		late[i], presses = protocol.Command{1, byte(i + 1)}, append(presses, byte(i+1))
	}
	ann.stall(late...)
	ann.keepUp(1)
	if waiting := uint32(ann.input.Number) - ann.snapshot.Applied; waiting != 1 || x.Counters().Cut != 0 {
		t.Errorf("%d commands wait, where one did before; %+v", waiting, x.Counters())
	}
	if ann.points() != len(late) || !slices.Equal(ann.events, presses) {
		t.Errorf("%d points, and the presses %v", ann.points(), ann.events)
	}
}

func TestOfALongerStallTheLastCommandsArePlayedAndEveryPress(t *testing.T) {
	x, ann := newCatchingUp(t)
	late := slices.Repeat([]protocol.Command{held}, 100)
	late[3][1] = 7
	ann.stall(late...)
	ann.keepUp(3)
	if ann.points() != int(match.MaxLate)+1 || !slices.Equal(ann.events, []byte{7}) || ann.snapshot.Queued > 2 {
		t.Errorf("%d points, events %v, %+v, %+v", ann.points(), ann.events, ann.snapshot, x.Counters())
	}
}

func TestNoStallLeavesLag(t *testing.T) {
	for length := range 40 {
		_, ann := newCatchingUp(t)
		ann.stall(slices.Repeat([]protocol.Command{still}, length)...)
		ann.keepUp(2 + length%2)
		if uint32(ann.input.Number)-ann.snapshot.Applied > 2 {
			t.Errorf("after %d ticks, command %d of %d is applied", length, ann.snapshot.Applied, ann.input.Number)
		}
	}
}

func TestAModeWithAReserveCutsLateUnlessTheStallWasTooLong(t *testing.T) {
	const reserve = 10
	for _, c := range []struct {
		stall, ahead int
		cut          bool
	}{
		{0, 2*reserve + 5, false}, {0, 3 * reserve, true},
		{int(match.MaxLate) + reserve/2, 0, false}, {int(match.MaxLate) + reserve + 5, 0, true},
	} {
		x, ann := newCatchingUp(t)
		x.Settings().Mode.Reserve = reserve
		x.run(c.stall)
		ann.send(slices.Repeat([]protocol.Command{still}, c.stall+c.ahead)...)
		ann.keepUp(1)
		if x.Counters().Cut > 0 != c.cut {
			t.Errorf("%+v: %+v", c, x.Counters())
		}
	}
}

func TestNoWayOfSendingGetsMoreCommandsPlayedThanTicks(t *testing.T) {
	spec.Check(t, func(r *rapid.T) {
		x, ann := newCatchingUp(t)
		points := []int{0} // by tick
		for range 30 {
			ann.send(slices.Repeat([]protocol.Command{held}, rapid.IntRange(0, 70).Draw(r, "burst"))...)
			for range rapid.IntRange(1, 40).Draw(r, "wait") {
				x.run(1)
				points = append(points, ann.points())
			}
		}
		for to := range points {
			for from := range to {
				// What is played beyond the span is for ticks just before it, in which nothing was.
				idle := min(from, int(match.MaxLate))
				if played := points[to] - points[from]; played > to-from+idle {
					r.Fatalf("%d commands were played from tick %d to %d", played, from, to)
				}
			}
		}
	})
}

func TestTicksWithoutCommandsCannotBeSavedUp(t *testing.T) {
	x, ann := newCatchingUp(t)
	x.run(20)
	ann.keepUp(int(match.MaxLate))
	ann.send(slices.Repeat([]protocol.Command{held}, 7)...)
	x.run(1)
	if ann.points() != 1 {
		t.Errorf("%d commands were played in one tick", ann.points())
	}
}

func TestAClientIsToldOfJitterButNotOfAStall(t *testing.T) {
	for gap, told := range map[int]bool{3: true, 8: false, 20: false} {
		x, ann := newCatchingUp(t)
		heard := false
		listen := func() { heard = heard || ann.snapshot.Queued == 0 }
		for range gap {
			x.run(1)
			listen()
		}
		ann.send(slices.Repeat([]protocol.Command{still}, gap)...)
		for range 10 {
			ann.keepUp(1)
			listen()
		}
		if heard != told {
			t.Errorf("after a gap of %d ticks, told to send earlier: %v", gap, heard)
		}
	}
}

func TestALateCommandKeepsItsViewWithinTheRewind(t *testing.T) {
	for late, want := range map[int]protocol.Tick{12: 12 + 10 + 1, 24: match.MaxRewind} {
		x, ann := newCatchingUp(t)
		x.run(1) // the reserve goes
		ann.mute, ann.input.Behind = true, 9*256
		acked := ann.snapshot.Tick
		x.run(late)
		ann.snapshot.Tick = acked
		ann.send(held, still)
		x.run(1)
		if x.game.earliest.Seen.From < want || x.game.earliest.Seen.From > min(want+1, match.MaxRewind) {
			t.Errorf("%d ticks late, it is rewound by %+v", late, x.game.earliest.Seen)
		}
	}
}

func TestAViewPastTheAcknowledgedSnapshotIsHonouredUpToTheLastOneSent(t *testing.T) {
	for ahead, want := range map[uint16]match.Rewind{3 * 256: {From: 9, To: 7, Part: 128}, 65535: {From: 1}} {
		x, ann := newCatchingUp(t)
		acked := ann.snapshot.Tick
		ann.mute = true
		x.run(10)
		ann.snapshot.Tick, ann.input.Ahead, ann.input.Behind = acked, true, ahead
		ann.send(still)
		x.Step()
		if got := x.game.moves[len(x.game.moves)-1].Seen; got != want {
			t.Errorf("%d/256 ticks ahead is rewound by %+v, want %+v", ahead, got, want)
		}
	}
}

func TestTheFiguresOfALink(t *testing.T) {
	x, ann := newCatchingUp(t)
	for range 10 {
		x.run(7) // the first is covered by the reserve
		ann.keepUp(1)
		ann.send(slices.Repeat([]protocol.Command{still}, 7)...) // the rest of the burst comes a tick later
		ann.keepUp(52)
	}
	if late := x.View().People[0].LatePercent; late < 10 || late > 12 {
		t.Errorf("%v%% were late", late)
	}
	ann.keepUp(600)
	if x.View().People[0].LatePercent != 0 {
		t.Errorf("ten clean seconds later, %v%% are", x.View().People[0].LatePercent)
	}
	for want, pings := range map[int]view.Pings{
		0: {15: 80}, 15: {13: 80, 14: 100, 15: 90}, 1: {900, 80, 80, 80, 80, 80, 81, 80, 81, 80, 81, 80, 81, 80, 81, 80},
	} {
		if got := pings.JitterMs(); got != want {
			t.Errorf("%v has a jitter of %d", pings, got)
		}
	}
}
