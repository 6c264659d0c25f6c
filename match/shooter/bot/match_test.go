package bot_test

import (
	"fmt"
	"slices"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

var eightNormal = slices.Repeat([]match.Skill{match.Normal}, protocol.MaxSeats)

// A tally is what a spectator saw of a match.
type tally struct {
	kills                    [shooter.Saw + 1]int
	suicides, pickups        int
	aliveTicks, againstWalls int
	visited                  map[arenas.Point]bool

	// Where and when each was last seen to do something.
	anchor [protocol.MaxSeats]shooter.Place
	busyAt [protocol.MaxSeats]int
}

// A bot is stuck if for this long it lives, fires no shot, and stays within a cell and a half of one place.
const stuckTicks = 5 * second

// playOut plays until the match is over or for limit ticks, and fails if anybody is stuck or in a wall.
func (r *rig) playOut(limit int) *tally {
	s := &tally{visited: map[arenas.Point]bool{}}
	r.watcher.OnEvent = func(e *shooter.Event) { s.count(e, r.tick) }
	for !r.Over() && r.tick < limit {
		r.run(4)
		for seat := range r.Seated() {
			s.check(r, seat)
		}
	}
	return s
}

func (s *tally) count(e *shooter.Event, tick int) {
	switch {
	case fired(e):
		s.busyAt[e.Seat] = tick
	case e.Kind == shooter.EventKill && e.Seat == e.Victim:
		s.suicides++
	case e.Kind == shooter.EventKill:
		s.kills[e.Weapon]++
	case e.Kind == shooter.EventPickup:
		s.pickups++
	}
}

func (s *tally) check(r *rig, seat int) {
	f, setup := r.figure(seat), r.watcher.Setup()
	if !f.Alive() || f.Distance(s.anchor[seat]) > shooter.Cell*3/2 {
		s.anchor[seat], s.busyAt[seat] = f.Place, r.tick
	}
	if !f.Alive() {
		return
	}
	cell := arenas.Point{X: int(f.X / shooter.Cell), Y: int(f.Y / shooter.Cell)}
	wallWithin := func(d shooter.Length) bool {
		solid := func(x, y shooter.Length) bool {
			return setup.Arena.At(int(x/shooter.Cell), int(y/shooter.Cell)).Solid()
		}
		return solid(f.X-d, f.Y-d) || solid(f.X+d, f.Y-d) || solid(f.X-d, f.Y+d) || solid(f.X+d, f.Y+d)
	}
	const rounding = shooter.Cell / 128 // of a place in a snapshot
	if stuck := r.tick-s.busyAt[seat] > stuckTicks; stuck || wallWithin(setup.Tuning.Radius-rounding) {
		r.t.Fatalf("at tick %d seat %d is in a wall or stuck (%t) at %v", r.tick, seat, stuck, cell)
	}
	s.aliveTicks++
	s.visited[cell] = true
	if wallWithin(setup.Tuning.Radius + rounding) {
		s.againstWalls++
	}
}

func TestEightBotsFinishEveryModeOnEveryArena(t *testing.T) {
	long(t)
	for _, mode := range []match.Mode{shooter.Deathmatch(arenas.Builtin()), shooter.GunRace(arenas.Builtin())} {
		var kills [shooter.Saw + 1]int
		for _, arena := range mode.Arenas {
			for seed := range 3 {
				t.Run(fmt.Sprint(mode.Name, "/", arena.Name, "/", seed), func(t *testing.T) {
					r := newRig(t, mode, arena, 20)
					r.addBots(seed, eightNormal...)
					s := r.playOut(9 * 60 * second)
					if r.Result().Winner == protocol.NoSeat || r.Result().Players[0].Points < r.View().Goal {
						t.Fatal("nobody reached the goal")
					}
					all := 0
					for id, n := range s.kills {
						kills[id], all = kills[id]+n, all+n
					}
					scraping := 100 * float64(s.againstWalls) / float64(s.aliveTicks)
					t.Logf("%d s, kills by weapon %v, %d suicides, %d pickups, %.1f%% of the time against a wall, %d cells",
						r.tick/second, s.kills[1:], s.suicides, s.pickups, scraping, len(s.visited))
					if scraping > 3 || s.suicides > 1+all/20 || s.pickups == 0 {
						t.Error("the bots scrape along walls, blow themselves up or collect nothing")
					}
				})
			}
		}
		if unused := slices.Index(kills[1:], 0); unused >= 0 {
			t.Errorf("%s: weapon %d killed nobody: %v", mode.Name, unused+1, kills[1:])
		}
	}
}

// Easy bots miss for long enough to back each other into corners, where a rocket would hurt its owner.
func TestEasyBotsDoNotFreezeInAGunRace(t *testing.T) {
	long(t)
	for seed := 50; seed < 55; seed++ {
		r := newRig(t, shooter.GunRace(arenas.Builtin()), arenas.Builtin()[2], 20)
		r.addBots(seed, slices.Repeat([]match.Skill{match.Easy}, protocol.MaxSeats)...)
		r.playOut(9 * 60 * second)
		if r.Result().Winner == protocol.NoSeat {
			t.Errorf("seed %d: nobody reached the goal", seed)
		}
	}
}

func TestHardBeatsNormalBeatsEasy(t *testing.T) {
	var points [3]int
	for seed, arena := range arenas.For(arenas.Shooter, arenas.Builtin()) {
		r, skills := deathmatch(t, arena, 999), slices.Repeat(match.Skills(), 2)
		r.addBots(seed, skills...)
		r.playOut(120 * second)
		for seat, skill := range skills {
			points[skill] += r.points(seat)
		}
	}
	easy, normal, hard := points[match.Easy], points[match.Normal], points[match.Hard]
	t.Logf("frags: easy %d, normal %d, hard %d", easy, normal, hard)
	if normal < easy*5/4 || hard < normal*5/4 {
		t.Error("each should have a quarter more than the one before")
	}
}

func TestAPersonAloneIsSoonShotAt(t *testing.T) {
	for _, arena := range arenas.For(arenas.Shooter, arenas.Builtin()) {
		var waits []float64
		for seed := range 3 * len(arena.Spawns) {
			// The first to join gets the first spawn point, so this tries them all.
			turned, first := *arena, seed%len(arena.Spawns)
			turned.Spawns = slices.Concat(arena.Spawns[first:], arena.Spawns[:first])
			r, shotAt := deathmatch(t, &turned, 20), false
			r.addPerson(new(shooter.Predictor))
			r.addBots(seed, eightNormal[:3]...)
			r.watcher.OnEvent = func(e *shooter.Event) { shotAt = shotAt || fired(e) && r.faces(int(e.Seat), 0) }
			for !shotAt && r.tick < 30*second {
				r.step()
			}
			waits = append(waits, float64(r.tick*10/second)/10)
		}
		slices.Sort(waits)
		t.Logf("%s: %v s", arena.Name, waits)
		if most := waits[len(waits)*5/6]; most > 10 || slices.Max(waits) >= 30 { // a hint does not give a nook away
			t.Errorf("%s: five in six waited up to %v s, and one %v s", arena.Name, most, slices.Max(waits))
		}
	}
}
