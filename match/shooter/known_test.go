package shooter

import (
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// walledBout is in the hall, with a wall down column 8 that has a door at its foot.
func walledBout(t *testing.T, mode match.Mode, places ...Place) *bout {
	t.Helper()
	arena := drawArena(t)
	for row := range arena.Height - 2 {
		arena.Cells[row*arena.Width+8] = arenas.Wall
	}
	return boutOf(t, mode, arena).with(places...)
}

// knows reports whether seat 0 is sent a seat.
func (b *bout) knows(seat protocol.Seat, lead protocol.Tick) bool {
	var state State
	if err := state.decode(b.AppendKnown(nil, 0, lead), &b.setup); err != nil {
		b.t.Fatal(err)
	}
	return state.Figures[seat].Present
}

func TestWhomAPlayerIsSent(t *testing.T) {
	for _, test := range []struct {
		name          string
		viewer, other Place
		walks         bool
		lead          protocol.Tick
		sent          bool
	}{
		{"in sight", cellAt(1, 1), cellAt(6, 1), false, 6, true},
		{"behind the wall", cellAt(6, 1), cellAt(10, 1), false, 6, false},
		{"heard through the wall", cellAt(6, 1), cellAt(10, 1), true, 6, true},
		{"too far to be heard", cellAt(1, 1), cellAt(12, 1), true, 6, false},
		{"round a corner", cellAt(6, 3), cellAt(13, 6), false, 6, false},
		{"round a corner that a slow link may have turned", cellAt(6, 3), cellAt(13, 6), false, 40, true},
	} {
		b := walledBout(t, Deathmatch(nil), test.viewer, test.other)
		if test.walks {
			b.hold(1, Command{Forward: 1})
		}
		b.knows(0, test.lead) // the first snapshot of a life errs further
		b.run(2 * knownFor)
		if sent := b.knows(1, test.lead); sent != test.sent {
			t.Errorf("%s: sent is %v", test.name, sent)
		}
	}
}

func TestTeammatesAreAlwaysSent(t *testing.T) {
	b := walledBout(t, Teams(nil), cellAt(1, 1), cellAt(13, 1), cellAt(14, 1))
	if !b.knows(2, 6) || b.knows(1, 6) {
		t.Error("a player should be sent their teammate behind the wall, and not the opponent there")
	}
}

func TestALonelyPlayerIsGivenACoarseHintNowAndThen(t *testing.T) {
	b := walledBout(t, Deathmatch(nil), cellAt(1, 1), cellAt(12, 1), cellAt(14, 2))
	b.run(int(10 * protocol.TickRate))
	hints := b.told[0]
	if len(hints) != 8 || len(b.told[1]) != 0 || b.count(EventHint) != 0 {
		t.Fatalf("in 10 s the lonely player has had %d hints, and one with company %d", len(hints), len(b.told[1]))
	}
	if first, second := hints[0], hints[1]; first.Seat != 1 || second.Seat != 2 || first.Cell != second.Cell ||
		first.Cell.X/lonelyBlock != 3 || first.Cell.Y/lonelyBlock != 0 {
		t.Errorf("two players in one block are hinted at as %+v and %+v", first, second)
	}
}

func TestEverybodyHearsWhereAShotComesFrom(t *testing.T) {
	b := walledBout(t, Deathmatch(nil), cellAt(1, 1), cellAt(12, 2))
	b.once(1, Command{Buttons: Press}, 0)
	if hint := b.last(EventHint); hint.Seat != 1 || hint.Cell != (arenas.Point{X: 12, Y: 2}) || hint.Within != 0 {
		t.Errorf("the hint is %+v", hint)
	}
}
