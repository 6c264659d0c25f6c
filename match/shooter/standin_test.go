package shooter

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

// stall plays seat 0 a stand-in for each of commands but the last, and then all of them at once. each is called after
// every tick.
func (b *bout) stall(standIn Command, commands []Command, each func()) {
	b.moves[0] = match.Move{Active: true, Command: standIn.Pack(), StandIn: true}
	var latest *match.Move
	for i, c := range commands {
		if i > 0 {
			b.run(1)
			each()
		}
		latest = &match.Move{Active: true, Command: c.Pack(), Earlier: latest}
	}
	b.moves[0] = *latest
	b.run(1)
	each()
	b.moves[0] = match.Move{}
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
		late.stall(last, commands, func() {
			p := &late.players[0]
			ticks++
			if ticks < len(commands) && p.Own != told {
				t.Fatal("a stand-in changed what the player is told")
			}
			if late.setup.blocked(p.shown()) {
				t.Fatalf("the figure went from %v into a wall at %v", figure, p.shown())
			}
		})
		last = commands[0]
		if late.players[0].Own != punctual.players[0].Own {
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
	b.stall(Command{Forward: 1}, times(12, Command{Forward: -1}), watch)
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
		b.stall(c.standIn, c.commands, func() {})
		if rounds := b.players[0].Rounds[Rockets]; b.count(EventPickup) != c.want || int(rounds) != 4*c.want {
			t.Errorf("%s: %d pickups gave %d rockets", name, b.count(EventPickup), rounds)
		}
	}
}

func TestAStandInFiresNothingAndTheDeadDoNotFireLate(t *testing.T) {
	b := newBout(t, cellAt(2, 2), cellAt(6, 2))
	b.players[0].health = 1
	ticks := 0
	b.stall(Command{Buttons: Trigger}, times(20, Command{Buttons: Trigger | Press}), func() {
		b.moves[1] = (match.Move{})
		if ticks == 10 {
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
			b.players[seat].health, b.players[seat].owed = 1, 2
			b.hold(seat, look)
			look.Buttons = Press
			b.moves[seat].Earlier = &match.Move{Active: true, Command: look.Pack()}
		}
		b.moves[first].Earlier = &match.Move{Active: true, Earlier: b.moves[first].Earlier}
		b.run(1)
		if !b.players[first].alive() || b.players[1-first].alive() {
			t.Errorf("seat %d fired first: %+v", first, b.events)
		}
	}
}

func TestAStandInIsHitWhereItIsShown(t *testing.T) {
	b := newBout(t, cellAt(2, 2), cellAt(10, 1))
	b.moves[1] = match.Move{Active: true, Command: Command{Strafe: 1}.Pack(), StandIn: true}
	b.run(15)
	b.once(0, Command{Buttons: Press}, 1)
	if b.count(EventHurt) != 1 || b.players[1].Place != cellAt(10, 1) {
		t.Errorf("%+v", b.events)
	}
}

func TestWhoStepsOutFiresAndStepsBackInOneBurstCanBeShotBack(t *testing.T) {
	ambushes := map[WeaponID]int{}
	spec.Check(t, func(r *rapid.T) {
		victim, weapon := cellAt(rapid.IntRange(9, 13).Draw(r, "column"), 3), rapid.SampledFrom([]WeaponID{
			Pistol, PlasmaRifle, RocketLauncher,
		}).Draw(r, "weapon")
		b := newBout(t, cellAt(6, 3), victim) // the pillar is between them
		p, steps := &b.players[0], rapid.IntRange(6, 11).Draw(r, "steps")
		p.Y -= Length(rapid.IntRange(0, 7).Draw(r, "edge")) * Cell / 32
		p.Arms = Arms{Weapon: weapon, Owned: 1 << weapon, Rounds: packs}
		b.run(30)
		muzzle := p.Body
		for range steps {
			muzzle.step(&b.setup, Command{Strafe: -1})
		}
		muzzle.step(&b.setup, Command{})
		shoulder := Length(rapid.IntRange(0, 15).Draw(r, "aside")) * Cell / 64
		turn := math.Atan2(float64(victim.Y-shoulder-muzzle.Y), float64(victim.X-muzzle.X))
		b.stall(Command{}, slices.Concat(
			times(steps, Command{Strafe: -1}), times(1, Command{Yaw: Angle(turn / (2 * math.Pi) * (1 << 16)), Buttons: Press}),
			times(steps+1, Command{Strafe: 1})), func() {})
		atMuzzle := 0
		for range protocol.TickRate {
			if p.shown() == muzzle.Place {
				atMuzzle++
			}
			b.run(1)
		}
		if b.players[1].health < fullHealth {
			ambushes[weapon]++
			if atMuzzle < exposedTicks {
				r.Fatalf("they were shown where they fired from for %d ticks", atMuzzle)
			}
		}
	})
	if len(ambushes) < 3 {
		t.Errorf("too few ambushes worked: %v", ambushes)
	}
}

func TestCommandsFromBeforeALifeAreNotPlayedInIt(t *testing.T) {
	for name, c := range map[string]struct {
		respawnIn uint8
		buttons   Buttons
	}{"by a click": {100, Press}, "by itself": {5, Trigger}} {
		b := newBout(t, cellAt(2, 2))
		p := &b.players[0]
		p.health, p.RespawnIn = 0, c.respawnIn
		b.stall(Command{}, times(24, Command{Forward: 1, Buttons: c.buttons}), func() {})
		if !p.alive() || p.shieldTicks != shieldTicks || p.VX != 0 || b.count(EventShot) > 0 {
			t.Errorf("respawned %s: %+v", name, p)
		}
	}
	b := newBout(t, cellAt(2, 2))
	b.moves[0] = match.Move{StandIn: true} // a stall so long that nothing is repeated any more
	b.players[0].health, b.players[0].RespawnIn = 0, 5
	b.run(5)
	born := b.players[0].Place
	b.moves[0] = match.Move{Active: true, Earlier: &match.Move{Active: true, Command: Command{Forward: 1}.Pack()}}
	b.run(1)
	if !b.players[0].alive() || b.players[0].Place != born {
		t.Errorf("%+v", b.players[0])
	}
}
