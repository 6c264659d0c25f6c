package shooter

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

// stall plays a stand-in for each of commands but the last, and then all of them at once. each is called after every
// tick.
func (b *bout) stall(seat protocol.Seat, standIn Command, commands []Command, each func()) {
	b.moves[seat] = match.Move{Active: true, Command: standIn.Pack(), StandIn: true}
	var latest *match.Move
	for i, c := range commands {
		if i > 0 {
			b.run(1)
			each()
		}
		latest = &match.Move{Active: true, Command: c.Pack(), Earlier: latest}
	}
	b.moves[seat] = *latest
	b.run(1)
	each()
	b.moves[seat] = match.Move{}
}

func times(n int, c Command) []Command { return slices.Repeat([]Command{c}, n) }

func TestLateCommandsComeToWhatTheyWouldHaveOnTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	punctual, late := newBout(t, cellAt(6, 3)), newBout(t, cellAt(6, 3))
	var last Command
	for range 300 {
		commands := times(1+random.IntN(int(match.MaxLate)), randomCommand(random))
		for _, c := range commands {
			punctual.once(0, c, 0)
		}
		told, figure := late.players[0].Own, late.players[0].shown()
		ticks := 0
		late.stall(0, last, commands, func() {
			p := &late.players[0]
			if ticks++; ticks < len(commands) && p.Own != told {
				t.Fatal("a stand-in changed what the player is told")
			}
			if late.setup.blocked(p.shown()) {
				t.Fatalf("the figure went from %v into a wall at %v", figure, p.shown())
			}
		})
		if last = commands[0]; late.players[0].Own != punctual.players[0].Own {
			t.Fatalf("%+v, and on time %+v", late.players[0].Own, punctual.players[0].Own)
		}
	}
	if shots := late.count(EventShot); shots != punctual.count(EventShot) || shots < 100 {
		t.Errorf("%d shots, and on time %d", shots, punctual.count(EventShot))
	}
}

func TestAFigureFollowsTheStandInAndIsEasedBack(t *testing.T) {
	b := newBout(t, cellAt(3, 2))
	b.hold(0, Command{Forward: 1})
	b.run(20)
	p := &b.players[0]
	was, furthest := p.shown(), Length(0)
	watch := func() {
		if stride := was.Distance(p.shown()); stride > 2*tuning.Speed {
			t.Errorf("the figure jumped by %d", stride)
		}
		was, furthest = p.shown(), max(furthest, p.offset.X)
	}
	b.stall(0, Command{Forward: 1}, times(12, Command{Forward: -1}), watch)
	for range 30 {
		b.once(0, Command{Forward: -1}, 0)
		watch()
	}
	if furthest < Cell || p.shown() != p.Place {
		t.Errorf("it was up to %d ahead, and half a second later is %v off", furthest, p.offset)
	}
}

func TestOnlyRealCommandsPickUpAndEachOnce(t *testing.T) {
	there, back := Command{Forward: 1}, Command{Forward: -1}
	for name, c := range map[string]struct {
		standIn  Command
		commands []Command
		want     int
	}{
		"both ran over it":       {there, times(24, there), 1},
		"only the stand-in":      {there, times(24, back), 0},
		"touched it and ran off": {back, append(times(8, there), times(16, back)...), 1},
	} {
		b := newBout(t, cellAt(3, 2))
		b.setup.Arena.Pickups = []arenas.Pickup{{Point: arenas.Point{X: 4, Y: 2}, Item: arenas.Rockets}}
		b.stall(0, c.standIn, c.commands, func() {})
		if rounds := b.players[0].Rounds[Rockets]; b.count(EventPickup) != c.want || int(rounds) != 4*c.want {
			t.Errorf("%s: %d pickups gave %d rockets", name, b.count(EventPickup), rounds)
		}
	}
}

func TestAStandInFiresNothingAndTheDeadDoNotFireLate(t *testing.T) {
	b := newBout(t, cellAt(2, 2), cellAt(6, 2))
	b.players[0].health = 1
	ticks := 0
	b.stall(0, Command{Buttons: Trigger}, times(20, Command{Buttons: Trigger | Press}), func() {
		if b.moves[1] = (match.Move{}); ticks == 10 {
			b.hold(1, Command{Yaw: halfTurn, Buttons: Press})
		}
		ticks++
	})
	if b.count(EventShot) != 1 || b.players[0].alive() || b.players[1].health != fullHealth {
		t.Errorf("%+v", b.events)
	}
}

func TestOfTwoLateShotsTheEarlierKillsFirstWhateverTheSeat(t *testing.T) {
	for first := range protocol.Seat(2) {
		b := newBout(t, cellAt(2, 2), cellAt(6, 2))
		b.run(1)
		for seat := range protocol.Seat(2) {
			look := Command{Yaw: Angle(seat) * halfTurn}
			b.players[seat].health = 1
			b.hold(seat, look)
			look.Buttons = Press
			b.moves[seat].Earlier = &match.Move{Active: true, Command: look.Pack()}
		}
		b.moves[first].Earlier = &match.Move{Active: true, Earlier: b.moves[first].Earlier}
		if b.run(1); !b.players[first].alive() || b.players[1-first].alive() {
			t.Errorf("seat %d fired first: %+v", first, b.events)
		}
	}
}

func TestAStandInIsHitWhereItIsShown(t *testing.T) {
	b := newBout(t, cellAt(2, 2), cellAt(10, 1))
	b.moves[1] = match.Move{Active: true, Command: Command{Strafe: 1}.Pack(), StandIn: true}
	b.run(15)
	if b.once(0, Command{Buttons: Press}, 1); b.count(EventHurt) != 1 || b.players[1].Place != cellAt(10, 1) {
		t.Errorf("%+v", b.events)
	}
}

func TestWhoStepsOutFiresAndStepsBackInOneBurstCanBeShotBack(t *testing.T) {
	// The pillar is between them.
	b := newBout(t, cellAt(6, 3), cellAt(13, 3))
	b.players[0].Y -= Cell / 4
	hidden := b.players[0].Place
	b.run(30)
	const toVictim = 650
	burst := slices.Concat(
		times(9, Command{Strafe: -1}), times(1, Command{Strafe: 1, Yaw: toVictim + 250, Buttons: Press}),
		times(14, Command{Strafe: 1}))
	b.stall(0, Command{}, burst, func() {})
	if b.count(EventHurt) != 1 || b.setup.Sees(hidden, cellAt(13, 3)) || b.setup.Sees(b.players[0].Place, cellAt(13, 3)) {
		t.Fatalf("the ambush did not work: %+v at %v", b.events, b.players[0].Place)
	}
	inSight := 0
	for ; b.setup.Sees(b.players[0].shown(), cellAt(13, 3)); inSight++ {
		b.run(1)
	}
	if inSight < exposedTicks {
		t.Errorf("they were in sight for %d ticks", inSight)
	}
}
