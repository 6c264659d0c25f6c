package bot_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

// hall is an empty room with two spawn points. The first faces east.
func hall(first, other int) *arenas.Arena {
	const wall, floor = "######################", "#....................#"
	rows := slices.Concat([]string{wall}, slices.Repeat([]string{floor}, 13), []string{wall})
	return draw([]arenas.Point{{X: first, Y: 7}, {X: other, Y: 7}}, rows...)
}

func TestABotTakesTimeToReactAndToTurn(t *testing.T) {
	firstShot := func(skill match.Skill, enemyColumn int) int {
		r, shot, fastest := deathmatch(t, hall(7, enemyColumn), 20), false, 0
		r.addBots(0, skill)
		r.addPerson(&shooter.Predictor{Steer: func(protocol.Moment) shooter.Command {
			return shooter.Command{Yaw: 1 << 14, Buttons: shooter.Trigger} // at a wall, which ends the shield
		}})
		r.watcher.OnEvent = func(e *shooter.Event) { shot = shot || fired(e) && e.Seat == 0 }
		for r.run(2); !shot && r.tick < 10*second; {
			before := r.figure(0).Yaw
			r.run(2)
			turn := int(int16(r.figure(0).Yaw - before))
			fastest = max(fastest, turn, -turn)
		}
		if degreesASecond := fastest * 360 * second / 2 >> 16; !shot || degreesASecond > 600 {
			t.Errorf("%v: fired: %t; turned at %d degrees a second", skill, shot, degreesASecond)
		}
		return r.tick
	}
	quicker := second / 4
	for _, skill := range []match.Skill{match.Hard, match.Normal, match.Easy} {
		ahead, behind := firstShot(skill, 13), firstShot(skill, 1)
		if ahead <= quicker || behind <= ahead {
			t.Errorf("%v fired after %d ticks at one ahead and %d at one behind; want over %d, and more",
				skill, ahead, behind, quicker)
		}
		quicker = ahead
	}
}

// accuracy returns the percentage of a bot's shots with one weapon that hurt a target who stands or strafes.
func accuracy(t *testing.T, skill match.Skill, item arenas.Item, weapon shooter.WeaponID, strafe int8) int {
	arena := hall(3, 18)
	for _, spawn := range arena.Spawns {
		arena.Pickups = append(arena.Pickups, arenas.Pickup{Point: spawn, Item: item})
	}
	r, shots, hits := deathmatch(t, arena, 999), 0, 0
	r.addBots(0, skill)
	r.addPerson(&shooter.Predictor{Steer: func(protocol.Moment) shooter.Command {
		return shooter.Command{Strafe: strafe * int8(r.tick/(2*second)%2*2-1)}
	}})
	r.watcher.OnEvent = func(e *shooter.Event) {
		switch {
		case r.figure(0).Weapon != weapon:
		case fired(e):
			shots++
		case e.Kind == shooter.EventHurt:
			hits++
		}
	}
	r.run(300 * second)
	if shots < 30 {
		t.Fatalf("%v fired weapon %d only %d times", skill, weapon, shots)
	}
	return 100 * hits / shots
}

func TestBotsMissMoreWhenUnskilledOrTheTargetStrafes(t *testing.T) {
	long(t)
	below := 0
	for _, skill := range []match.Skill{match.Easy, match.Normal, match.Hard} {
		still := accuracy(t, skill, arenas.Bullets, shooter.Pistol, 0)
		moving := accuracy(t, skill, arenas.Bullets, shooter.Pistol, 1)
		t.Logf("%v hits %d%% of the time, and %d%% if the target strafes", skill, still, moving)
		// An easy bot is so unsteady that strafing adds less than chance does.
		if moving <= below || moving > 75 || skill != match.Easy && moving >= still {
			t.Errorf("want over %d%% and at most 75%% on the move, and more than that at rest", below)
		}
		below = moving
	}
}

// A bolt takes a quarter of a second over five cells, in which a runner moves by two bodies' widths.
func TestAHardBotLeadsWithBolts(t *testing.T) {
	if hit := accuracy(t, match.Hard, arenas.PlasmaRifle, shooter.PlasmaRifle, 1); hit < 20 {
		t.Errorf("%d%% hit a target that strafes", hit)
	} else {
		t.Logf("%d%% hit", hit)
	}
}

func TestABotWaitsAMomentToRespawn(t *testing.T) {
	r, diedAt, deaths := deathmatch(t, hall(3, 18), 999), [2]int{}, 0
	r.addBots(0, match.Hard, match.Hard)
	for r.run(2); r.tick < 60*second; r.step() {
		for seat, at := range diedAt {
			switch alive := r.figure(seat).Alive(); {
			case !alive && at == 0:
				diedAt[seat] = r.tick
			case alive && at > 0:
				if wait := r.tick - at; wait < 5*second/4 || wait > 5*second/2 {
					t.Errorf("it came back after %d ticks: at once, or without a click", wait)
				}
				diedAt[seat], deaths = 0, deaths+1
			}
		}
	}
	if deaths == 0 {
		t.Error("nobody died")
	}
}

// beginner plays with the keys alone: it notices late, turns in jerks at one speed, sees its aim a quarter of a second
// late, never dodges, never looks up, and stands still to hold the trigger.
func beginner(seed uint64) *shooter.Predictor {
	const turn = 250 // 82 degrees a second
	p, random := new(shooter.Predictor), rand.New(rand.NewPCG(seed, 0))
	var c shooter.Command
	var now, inSight, keyTicks, key int
	p.Steer = func(view protocol.Moment) shooter.Command {
		me, enemy := p.Predicted().Place, p.Figures(view)[1-p.Seat()]
		inSight++
		if !enemy.Alive() || !p.Setup().Sees(me, enemy.Place) {
			inSight = 0
		}
		now++
		if now%(second/4) == 0 {
			c.Buttons, key, keyTicks = 0, 1, 0
			if off := bearing(me, c.Yaw, enemy.Place); inSight > 2*second/3 {
				// A tap is up to half too long or too short.
				key, keyTicks = int(math.Copysign(1, off)), int(math.Abs(off)/360*(1<<16)/turn*(0.5+random.Float64()))
				if math.Abs(off) < 15 {
					c.Buttons = shooter.Trigger
				}
			}
		}
		keyTicks--
		if keyTicks >= 0 {
			c.Yaw += shooter.Angle(key * turn)
		}
		return c
	}
	return p
}

func TestABeginnerWithKeysBeatsAnEasyBotAndNoOther(t *testing.T) {
	long(t)
	for _, skill := range match.Skills() {
		var bots, beginners int
		for seed, arena := range arenas.For(arenas.Shooter, arenas.Builtin()) {
			r := deathmatch(t, arena, 999)
			r.addBots(seed, skill)
			r.addPerson(beginner(uint64(seed)))
			r.run(240 * second)
			bots, beginners = bots+r.points(0), beginners+r.points(1)
		}
		t.Logf("%v %d, beginner %d", skill, bots, beginners)
		if beginners > bots != (skill == match.Easy) {
			t.Errorf("the wrong one won against %v", skill)
		}
	}
}

func TestBotsDoNotMobAPerson(t *testing.T) {
	long(t)
	for seed, arena := range slices.Repeat(arenas.For(arenas.Shooter, arenas.Builtin())[1:], 2) {
		r, deaths := deathmatch(t, arena, 999), 0
		r.addPerson(new(shooter.Predictor))
		r.addBots(seed, eightNormal[1:]...)
		var attackers, lives int
		var hurtBy [protocol.MaxSeats]bool
		r.watcher.OnEvent = func(e *shooter.Event) {
			if e.Kind == shooter.EventHurt && e.Victim == 0 && !hurtBy[e.Seat] {
				hurtBy[e.Seat], attackers = true, attackers+1
			} else if e.Kind == shooter.EventKill {
				deaths++
				if e.Victim == 0 {
					hurtBy, lives = [protocol.MaxSeats]bool{}, lives+1
				}
			}
		}
		r.run(180 * second)
		t.Logf("%s: the person had %d of %d deaths, and %d attackers in them", arena.Name, lives, deaths, attackers)
		if lives < 5 || lives > deaths/4 || attackers > 2*lives {
			t.Error("the person is left alone, or is all that the bots go for")
		}
	}
}

func TestABotWalledOffFromEverythingKeepsPlaying(t *testing.T) {
	arena := draw([]arenas.Point{{X: 1, Y: 1}, {X: 9, Y: 3}},
		"###########",
		"#......#..#",
		"#.####.#..#",
		"#......#..#",
		"###########",
	)
	arena.Pickups = []arenas.Pickup{{Point: arenas.Point{X: 8, Y: 1}, Item: arenas.Shotgun}}
	r := deathmatch(t, arena, 20)
	r.addBots(0, match.Normal)
	if s := r.playOut(60 * second); len(s.visited) < 14 {
		t.Errorf("it walked through %d of the loop's 14 cells", len(s.visited))
	}
}
