package shooter

import (
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
)

func (b *bout) hand(weapon WeaponID) {
	p := &b.players[0]
	p.Weapon, p.Owned, p.Rounds = weapon, p.Owned|1<<weapon, packs
}

func (b *bout) last(kind EventKind) Event {
	b.t.Helper()
	for _, e := range slices.Backward(b.events) {
		if e.Kind == kind {
			return e
		}
	}
	b.t.Fatalf("there was no event of kind %d", kind)
	return Event{}
}

// ticksToKill returns how long a held trigger takes to kill a target that stands still, or 0 if five seconds do not.
func ticksToKill(t *testing.T, weapon WeaponID, cells int) int {
	t.Helper()
	b := newBout(t, cellAt(1, 2), cellAt(1+cells, 2))
	b.hand(weapon)
	b.hold(0, Command{Buttons: Trigger})
	for ticks := 1; ticks <= 300; ticks++ {
		b.run(1)
		if b.count(EventKill) > 0 {
			if kill := b.last(EventKill); kill.Weapon == weapon {
				return ticks
			}
			break
		}
	}
	return 0
}

func TestEachWeaponHasItsRange(t *testing.T) {
	for _, c := range []struct {
		cells         int
		better, worse WeaponID
	}{
		{1, DoubleShotgun, Saw}, {1, Saw, Shotgun}, {3, Shotgun, Pistol}, {5, MachineGun, Pistol},
		{5, RocketLauncher, PlasmaRifle}, {5, PlasmaRifle, DoubleShotgun}, {13, Pistol, MachineGun}, {13, Pistol, Shotgun},
	} {
		better, worse := ticksToKill(t, c.better, c.cells), ticksToKill(t, c.worse, c.cells)
		if better == 0 || worse != 0 && worse <= better {
			t.Errorf("at %d cells the %s kills in %d ticks, and the %s in %d",
				c.cells, weapons[c.better-1].Name, better, weapons[c.worse-1].Name, worse)
		}
	}
	if ticks := ticksToKill(t, Saw, 2); ticks != 0 {
		t.Errorf("the saw kills across two cells in %d ticks", ticks)
	}
}

func TestPelletsAddUpToOneHurtAndAreWhatThePlayerSaw(t *testing.T) {
	b := newBout(t, cellAt(2, 2), cellAt(8, 2))
	b.hand(Shotgun)
	b.once(0, Command{Buttons: Press}, 0)
	shot, struck, figures := b.last(EventShot), 0, b.figures()
	for i, impact := range shot.Impacts[:shot.Pellets] {
		line := b.setup.aim(&b.players[0].Predicted, Command{}, i)
		if seen := b.setup.trace(&line, 0, weapons[Shotgun-1].Range, &figures, 0); seen.Struck != impact.Struck {
			t.Errorf("pellet %d ended in %d, and was predicted to end in %d", i, impact.Struck, seen.Struck)
		}
		if impact.Struck == StruckPlayer {
			struck++
		}
	}
	damage := int(b.last(EventHurt).Damage)
	if shot.Pellets != 8 || struck == 0 || struck == 8 || b.count(EventHurt) != 1 || damage < 9*struck {
		t.Errorf("%d of %d pellets struck, in %d hurts: %+v", struck, shot.Pellets, b.count(EventHurt), b.last(EventHurt))
	}
}

func TestChangingWeapons(t *testing.T) {
	b := newBout(t, cellAt(2, 2))
	p := &b.players[0]
	b.hand(Shotgun)
	b.hand(DoubleShotgun)
	p.Rounds[Shells] = 3
	b.once(0, Command{Weapon: Saw}, 0)
	if p.Weapon != DoubleShotgun {
		t.Fatal("a weapon that is not owned was drawn")
	}
	b.hold(0, Command{Buttons: Trigger})
	b.run(200)
	var fired []WeaponID
	for _, e := range b.events {
		if e.Kind == EventShot {
			fired = append(fired, e.Weapon)
		}
	}
	if !slices.Equal(fired[:3], []WeaponID{DoubleShotgun, Shotgun, Pistol}) || p.Rounds[Shells] != 0 {
		t.Errorf("running dry fired %v, and left %d shells", fired, p.Rounds[Shells])
	}
	b.once(0, Command{Weapon: Shotgun}, 0)
	if p.Weapon != Pistol {
		t.Error("an empty weapon was drawn")
	}
	p.Rounds[Shells], p.Cooldown, b.events = 1, 0, nil
	b.hold(0, Command{Weapon: Shotgun, Buttons: Trigger})
	b.run(int(tuning.drawTicks))
	if len(b.events) != 0 {
		t.Error("it fired before it was drawn")
	}
	b.run(1)
	if b.last(EventShot).Weapon != Shotgun {
		t.Error("another weapon fired")
	}
}

func TestAProjectileFliesInServerTimeAlongWhatWasSent(t *testing.T) {
	for _, dodge := range []bool{false, true} {
		b := newBout(t, cellAt(2, 2), cellAt(12, 2))
		b.hand(PlasmaRifle)
		b.run(40)
		b.once(0, Command{Buttons: Press}, match.MaxRewind)
		if dodge {
			b.hold(1, Command{Strafe: -1})
		}
		for b.count(EventBurst) == 0 {
			b.run(1)
		}
		launch, burst := b.last(EventLaunch), b.last(EventBurst)
		drawn := launch.At.X + Length(b.time-launch.Time)*launch.Velocity.X
		if burst.Projectile != launch.Projectile || drawn < burst.At.X || drawn > burst.At.X+Cell/2 ||
			b.time-launch.Time < 29 {
			t.Errorf("after %d ticks it is drawn at %d, and burst at %d", b.time-launch.Time, drawn, burst.At.X)
		}
		if hurt := b.count(EventHurt) == 1; hurt == dodge {
			t.Errorf("dodging is %v, and hurt %v", dodge, hurt)
		}
	}
}

func TestABoltPassesThroughNobodyWhoRunsAtIt(t *testing.T) {
	for start := range Length(32) {
		b := newBout(t, cellAt(2, 2), Place{10*Cell + start*Cell/64, cellAt(2, 2).Y})
		b.hand(PlasmaRifle)
		b.hold(1, Command{Forward: 1, Yaw: halfTurn})
		b.once(0, Command{Buttons: Press}, 0)
		b.run(40)
		if b.count(EventHurt) != 1 {
			t.Errorf("from %d/64 further away: %d hurts", start, b.count(EventHurt))
		}
	}
}

func TestSplashFallsOffStopsAtWallsAndHurtsItsOwner(t *testing.T) {
	behindThePillar := Place{8*Cell + tuning.Radius, cellAt(8, 3).Y}
	b := newBout(t, cellAt(5, 3), cellAt(6, 4), behindThePillar, cellAt(2, 3))
	b.hand(RocketLauncher)
	b.once(0, Command{Buttons: Press}, 0)
	b.run(30)
	lost := func(seat int) int { return fullHealth - b.players[seat].health }
	if lost(1) <= lost(0) || lost(0) == 0 || lost(2) > 0 || lost(3) > 0 {
		t.Errorf("the owner lost %d, one nearer %d, one behind the wall %d, one far off %d",
			lost(0), lost(1), lost(2), lost(3))
	}
	b.players[0].health, b.players[0].Cooldown = 1, 0
	b.once(0, Command{Buttons: Press}, 0)
	b.run(30)
	if b.Score(0) != (match.Score{Points: -1, Deaths: 1}) {
		t.Errorf("killing yourself scores %+v", b.Score(0))
	}
}

func TestProjectilesOutliveTheirOwnerButNotTheSeat(t *testing.T) {
	for _, leaves := range []bool{false, true} {
		b := newBout(t, cellAt(2, 2), cellAt(12, 2))
		b.hand(RocketLauncher)
		b.once(0, Command{Buttons: Press}, 0)
		b.events = nil
		b.Recap(b)
		if b.count(EventLaunch) != 1 {
			t.Fatalf("a newcomer is told %+v", b.events)
		}
		b.players[0].health, b.players[0].RespawnIn = 0, respawnTicks
		if leaves {
			b.Leave(0)
			b.Join(0, match.Score{})
		}
		b.run(60)
		if (b.Score(0).Points == 1) == leaves || b.count(EventBurst) != 1 {
			t.Errorf("leaving is %v: the seat has %+v after %d bursts", leaves, b.Score(0), b.count(EventBurst))
		}
	}
}

func TestTheTableFitsItsLimits(t *testing.T) {
	if err := checkCost(weapons); err != nil {
		t.Error(err)
	}
	if checkCost([]Weapon{{Cooldown: 20, Pellets: 1, Range: 48 * Cell, Speed: 1}}) == nil {
		t.Error("projectiles may pile up in the air")
	}
	for _, w := range weapons {
		if w.Pellets > maxPellets || w.Speed >= Cell {
			t.Errorf("the %s does not fit the setup", w.Name)
		}
	}
}

func TestPickups(t *testing.T) {
	type holding struct {
		health int
		weapon WeaponID
		owned  WeaponSet
		rounds [ammoKinds]uint8
	}
	for item, c := range map[arenas.Item]struct {
		want    holding
		seconds int
	}{
		arenas.SmallMedkit:    {holding{35, Pistol, 0b10, [4]uint8{}}, 15},
		arenas.LargeMedkit:    {holding{100, Pistol, 0b10, [4]uint8{}}, 30},
		arenas.Bullets:        {holding{10, Pistol, 0b10, [4]uint8{Bullets: 50}}, 15},
		arenas.Rockets:        {holding{10, Pistol, 0b10, [4]uint8{Rockets: 4}}, 15},
		arenas.DoubleShotgun:  {holding{10, DoubleShotgun, 0b10010, [4]uint8{Shells: 10}}, 20},
		arenas.RocketLauncher: {holding{10, RocketLauncher, 0b1000010, [4]uint8{Rockets: 4}}, 20},
		arenas.Saw:            {holding{10, Pistol, 0b10000010, [4]uint8{}}, 20},
	} {
		b := newBout(t, Place{cellAt(5, 2).X + Cell/3, cellAt(5, 2).Y}, cellAt(5, 2))
		b.setup.Arena.Pickups = []arenas.Pickup{
			{Point: arenas.Point{X: 9, Y: 5}}, {Point: arenas.Point{X: 5, Y: 2}, Item: item},
		}
		nearer := &b.players[1]
		b.players[0].health, nearer.health = 10, 10
		b.run(1)
		if got := (holding{nearer.health, nearer.Weapon, nearer.Owned, nearer.Rounds}); got != c.want || b.gone != 0b10 {
			t.Errorf("item %d left %+v, want %+v; gone %b", item, got, c.want, b.gone)
		}
		if e := b.last(EventPickup); e.Seat != 1 || e.Pickup != 1 {
			t.Errorf("item %d: %+v", item, e)
		}
		b.Leave(1)
		b.run(c.seconds*protocol.TickRate - 1)
		if b.count(EventPickup) != 1 {
			t.Errorf("item %d came back early", item)
		}
		b.run(1)
		if b.count(EventPickup) != 2 {
			t.Errorf("item %d is not back after %d s", item, c.seconds)
		}
	}
}

func TestNobodyTakesWhatTheyCannotUse(t *testing.T) {
	b := newBout(t, cellAt(5, 2))
	for _, item := range []arenas.Item{arenas.SmallMedkit, arenas.Shotgun, arenas.Shells, arenas.Shells, arenas.Shotgun} {
		b.setup.Arena.Pickups = append(b.setup.Arena.Pickups, arenas.Pickup{Point: arenas.Point{X: 5, Y: 2}, Item: item})
	}
	b.run(1)
	if b.gone != 0b01110 || b.players[0].Rounds[Shells] != 30 {
		t.Errorf("took %05b, and has %d shells", b.gone, b.players[0].Rounds[Shells])
	}
}

func TestTheGunRace(t *testing.T) {
	b := boutOf(t, GunRace(nil), drawArena(t))
	b.Join(0, match.Score{})
	b.Join(1, match.Score{})
	b.runner.SetGoal(2)
	ann, bo := &b.players[0], &b.players[1]
	ann.Place = cellAt(2, 2)
	for step := Pistol; step <= Saw; step++ {
		if ann.Weapon != step || ann.Owned != 1<<step || b.Winner() != protocol.NoSeat {
			t.Fatalf("at step %d: carries %b with %d in hand; the winner is %d", step, ann.Owned, ann.Weapon, b.Winner())
		}
		b.spawn(1)
		bo.Place, bo.shieldTicks, bo.health, ann.health = cellAt(3, 2), 0, 1, fullHealth
		if step == Saw {
			b.hurt(attack{attacker: 0, victim: 1, weapon: RocketLauncher, damage: 1})
			b.hurt(attack{attacker: 0, victim: 0, weapon: RocketLauncher, damage: fullHealth})
			b.spawn(0)
			if b.Score(0).Points != 6 || ann.Weapon != Saw {
				t.Fatalf("a late rocket left %+v and weapon %d", b.Score(0), ann.Weapon)
			}
			b.spawn(1)
			ann.Place, bo.Place, bo.shieldTicks, bo.health = cellAt(2, 2), cellAt(3, 2), 0, 1
		}
		ann.Cooldown = 0
		b.once(0, Command{Buttons: Press}, 0)
		b.run(10)
	}
	if b.Winner() != 0 || b.Score(0).Points != b.runner.Goal() {
		t.Errorf("the winner is %d, with %+v of %d", b.Winner(), b.Score(0), b.runner.Goal())
	}
	left := newGunRace(arenas.Builtin()[0]).setup.Arena.Pickups
	if len(left) == 0 || slices.ContainsFunc(left, func(p arenas.Pickup) bool { return p.Item > arenas.LargeMedkit }) {
		t.Errorf("what lies about is %v", left)
	}
}

func TestTwoWhoReachTheGoalTogetherPlayOn(t *testing.T) {
	b := newBout(t, cellAt(2, 2), cellAt(6, 2))
	b.players[0].score.Points, b.players[1].score.Points = 3, 3
	if b.Winner() != protocol.NoSeat {
		t.Fatalf("seat %d won a tie", b.Winner())
	}
	b.players[1].score.Points++
	if b.Winner() != 1 {
		t.Errorf("the winner is %d", b.Winner())
	}
}
