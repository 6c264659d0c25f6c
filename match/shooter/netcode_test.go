package shooter_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

const roundTrip = 150 * time.Millisecond

var host = lobby.Actor{Operator: true}

// shootingRange is an empty hall with two spawn points, six cells apart.
func shootingRange() *arenas.Arena {
	a := &arenas.Arena{Game: arenas.Shooter, Name: "range", Width: 12, Height: 21}
	a.Spawns = []arenas.Point{{X: 2, Y: 10}, {X: 8, Y: 10}}
	for i := range a.Width * a.Height {
		cell := arenas.Floor
		if x, y := i%a.Width, i/a.Width; x == 0 || y == 0 || x == a.Width-1 || y == a.Height-1 {
			cell = arenas.Wall
		}
		a.Cells = append(a.Cells, cell)
	}
	return a
}

func newWorld(t *testing.T, mode match.Mode) *simnet.World {
	t.Helper()
	return simnet.New(t, lobby.Config{Modes: []match.Mode{mode}, Open: lobby.Settings{"frags": "999"}})
}

func join(w *simnet.World, name string, roundTrip time.Duration, game client.Game) *simnet.Player {
	return w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: name, RoundTrip: roundTrip, Game: game})
}

// wanderer walks, turns, runs into walls and shoots at nothing.
func wanderer() *shooter.Predictor {
	random, c := rand.New(rand.NewPCG(3, 4)), shooter.Command{}
	return &shooter.Predictor{Steer: func(protocol.Moment) shooter.Command {
		if random.IntN(20) == 0 {
			c.Forward, c.Strafe, c.Buttons = int8(random.IntN(3)-1), int8(random.IntN(3)-1), shooter.Buttons(random.IntN(2))
		}
		c.Yaw += shooter.Angle(random.IntN(300))
		return c
	}}
}

// strafer runs up and down, turning every second and a half.
func strafer() *shooter.Predictor {
	ticks := 45
	return &shooter.Predictor{Steer: func(protocol.Moment) shooter.Command {
		ticks++
		return shooter.Command{Strafe: int8(ticks/90%2*2 - 1)}
	}}
}

func cells(a, b shooter.Place) float64 {
	return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) / float64(shooter.Cell)
}

func TestALoneWalkerIsNeverCorrected(t *testing.T) {
	w, game := newWorld(t, shooter.Deathmatch(arenas.Builtin())), wanderer()
	ann := join(w, "ann", roundTrip, game)
	room, _ := w.Lobby.Find(host, lobby.OpenCode)
	walked := 0.0
	for _, action := range []lobby.Action{
		{Verb: lobby.Pause}, {Verb: lobby.Resume}, {Verb: lobby.Restart, Arena: "bazaar"}, {Verb: lobby.Pause},
		{Verb: lobby.Resume}, {Verb: lobby.Restart, Arena: "warehouse"}, {Verb: lobby.Pause},
	} {
		for range 601 {
			before := game.Camera()
			w.Tick()
			walked += min(cells(before, game.Camera()), 0.1)
		}
		if err := simnet.Err(room.Do(host, action)); err != nil {
			t.Fatal(err)
		}
	}
	if ann.Err != nil || game.Corrections() != 0 || walked < 80 {
		t.Errorf("%d corrections in %.0f cells; error %v", game.Corrections(), walked, ann.Err)
	}
	if got := ann.RoundTrip(); got != roundTrip || room.Status().JSON().Players[0].PingMs != 150 {
		t.Errorf("the client measured %v, and the room shows %+v", got, room.Status().JSON().Players)
	}
}

func TestSendingFasterGainsNoDistanceAndNoShots(t *testing.T) {
	result := func(drift float64) (distance float64, shots int) {
		w, game := newWorld(t, shooter.Deathmatch([]*arenas.Arena{shootingRange()})), new(shooter.Predictor)
		p := join(w, "ann", 0, game)
		p.Drift = drift
		w.Run(time.Second)
		game.Steer = func(protocol.Moment) shooter.Command { return shooter.Command{Strafe: 1, Buttons: shooter.Trigger} }
		w.Run(time.Second)
		start := game.Self().Place
		game.OnEvent = func(e *shooter.Event) {
			if e.Kind == shooter.EventShot {
				shots++
			}
		}
		w.Run(time.Second)
		return cells(start, game.Self().Place), shots
	}
	honest, honestShots := result(0)
	if hasty, shots := result(1); math.Abs(hasty-honest) > 0.01 || shots != honestShots || shots != 3 {
		t.Errorf("at twice the rate: %.2f cells and %d shots, against %.2f and %d", hasty, shots, honest, honestShots)
	}
}

func TestAStallLeavesNoCorrectionAndNoLag(t *testing.T) {
	for _, ms := range []int{100, 130, 250, 400} {
		stall := time.Duration(ms) * time.Millisecond
		game := &metered{Predictor: *wanderer(), trial: new(trial)}
		w := newWorld(t, shooter.Deathmatch(arenas.Builtin()))
		ann := join(w, "ann", roundTrip, game)
		w.Run(10 * time.Second)
		lag := func() int { return int(game.made - game.last.Applied) }
		before := lag()
		for i := range 20 {
			shift := time.Duration(i%2) * protocol.TickDuration
			w.Run(shift) // a stall may begin on either side of a snapshot
			ann.Link.StallUp(stall)
			ann.Link.StallDown(stall)
			w.Run((stall + 500*time.Millisecond).Truncate(2*protocol.TickDuration) - shift)
			if game.Corrections() > 0 || lag() != before {
				t.Fatalf("after %d ms: %d corrections, %d ticks more lag", ms, game.Corrections(), lag()-before)
			}
		}
		if !ann.BadLink() {
			t.Errorf("stalls of %d ms are no bad link", ms)
		}
	}
}

func TestALongerStallIsCorrectedAndTheCameraDoesNotJump(t *testing.T) {
	w, game := newWorld(t, shooter.Deathmatch([]*arenas.Arena{shootingRange()})), strafer()
	ann := join(w, "ann", roundTrip, game)
	ann.Fixed = true // one command for each tick, so that every step of the camera is comparable
	w.Run(time.Second)
	ann.Link.StallUp(550 * time.Millisecond)
	var jump, glide float64
	for range 120 {
		predicted, camera := game.Predicted().Place, game.Camera()
		w.Tick()
		jump, glide = max(jump, cells(predicted, game.Predicted().Place)), max(glide, cells(camera, game.Camera()))
	}
	if game.Corrections() == 0 || jump < 0.2 || glide > 0.12 {
		t.Errorf("%d corrections moved the player %.2f cells in a tick, the camera %.2f", game.Corrections(), jump, glide)
	}
	settled := game.Corrections()
	w.Run(10 * time.Second)
	if game.Corrections() != settled || game.Camera() != game.Predicted().Place {
		t.Errorf("long after: %d more corrections, and the camera is off", game.Corrections()-settled)
	}
}

// amnesiac is a game that is never told how far behind a player's view was.
type amnesiac struct{ *match.Runner }

func (g amnesiac) Step(moves *match.Moves, out match.Outbox) {
	for seat := range moves {
		moves[seat].Seen = match.Rewind{}
	}
	g.Runner.Step(moves, out)
}

// duel has a marksman shoot at a running target as it is drawn, aside cells off its middle.
func duel(t *testing.T, mode match.Mode, roundTrip time.Duration, aside float64) (seen, confirmed int) {
	t.Helper()
	w, marksman := newWorld(t, mode), new(shooter.Predictor)
	target := join(w, "target", 0, strafer()).Welcome.Seat
	join(w, "marksman", roundTrip, marksman)
	w.Run(2 * time.Second)
	var last shooter.Place
	var next protocol.Moment
	marksman.Steer = func(view protocol.Moment) (c shooter.Command) {
		figure, me := marksman.Figures(view)[target], marksman.Predicted()
		running := cells(last, figure.Place) > 0.07 && math.Abs(float64(figure.Y-me.Y)) < float64(shooter.Cell)
		last = figure.Place
		turn := math.Atan2(float64(figure.Y-me.Y), float64(figure.X-me.X)) + math.Asin(aside/cells(me.Place, figure.Place))
		c.Yaw = shooter.Angle(int(math.Round(turn / (2 * math.Pi) * (1 << 16))))
		if running && figure.Alive() && !figure.Shield && view > next {
			c.Buttons, next = shooter.Press, view+protocol.Tick(60).Moment()
		}
		return c
	}
	marksman.OnShot = func(hit shooter.Hit) {
		if hit.Struck == shooter.StruckPlayer {
			seen++
		}
	}
	marksman.OnEvent = func(e *shooter.Event) {
		if e.Kind == shooter.EventHurt {
			confirmed++
		}
	}
	w.Until("twelve shots have hit on screen", time.Minute, func() bool { return seen == 12 })
	marksman.Steer = nil
	w.Run(time.Second)
	return seen, confirmed
}

func TestAShotAtAMovingTargetAsDrawnHits(t *testing.T) {
	mode := shooter.Deathmatch([]*arenas.Arena{shootingRange()})
	for _, ms := range []int{20, 100, 150, 250} {
		for _, aside := range []float64{0, -0.24, 0.24} { // the middle and both edges
			if seen, confirmed := duel(t, mode, time.Duration(ms)*time.Millisecond, aside); confirmed != seen {
				t.Errorf("at %d ms, %.2f cells aside: %d of %d hits were confirmed", ms, aside, confirmed, seen)
			}
		}
	}
}

func TestAShotThroughAStallHitsWhatWasOnTheScreen(t *testing.T) {
	for name, stall := range map[string]func(*simnet.Link, time.Duration){
		"the shot is late": (*simnet.Link).StallUp, "the target is carried on": (*simnet.Link).StallDown,
	} {
		w, marksman := newWorld(t, shooter.Deathmatch([]*arenas.Arena{shootingRange()})), new(shooter.Predictor)
		target := join(w, "target", 0, strafer()).Welcome.Seat
		p := join(w, "marksman", 80*time.Millisecond, marksman)
		w.Run(2500 * time.Millisecond) // the target is at a full run, and will be for a second
		stall(p.Link, 270*time.Millisecond)
		if name != "the shot is late" {
			w.Run(280 * time.Millisecond)
		}
		marksman.Steer = func(view protocol.Moment) shooter.Command {
			to, me := marksman.Figures(view)[target], marksman.Predicted()
			turn := math.Atan2(float64(to.Y-me.Y), float64(to.X-me.X))
			marksman.Steer = nil
			return shooter.Command{Yaw: shooter.Angle(int(turn / (2 * math.Pi) * (1 << 16))), Buttons: shooter.Press}
		}
		w.Run(time.Second)
		if marksman.Latest().Figures[target].Health != 75 {
			t.Errorf("when %s, it misses", name)
		}
	}
}

func TestTheSameShotMissesWithoutTheRewind(t *testing.T) {
	mode := shooter.Deathmatch([]*arenas.Arena{shootingRange()})
	remembering := mode
	mode.Make = func(p match.Params) match.Game { return amnesiac{remembering.Start(p)} }
	if seen, confirmed := duel(t, mode, roundTrip, 0); confirmed != 0 {
		t.Errorf("%d of %d hits were confirmed all the same", confirmed, seen)
	}
}

func TestOneLateSnapshotFreezesNobody(t *testing.T) {
	// slowest returns the least that the runner moves on the watcher's screen in a tick, and the watcher itself.
	slowest := func(after, lateBy time.Duration) (other, own float64) {
		w, game := newWorld(t, shooter.Deathmatch([]*arenas.Arena{shootingRange()})), strafer()
		runner := join(w, "runner", 0, strafer()).Welcome.Seat
		watcher := join(w, "watcher", roundTrip, game)
		w.Run(after)
		watcher.Link.StallDown(lateBy)
		other, own = 1, 1
		for range 30 {
			drawn, camera := game.Figures(watcher.View())[runner].Place, game.Camera()
			w.Tick()
			other = min(other, cells(drawn, game.Figures(watcher.View())[runner].Place))
			own = min(own, cells(camera, game.Camera()))
		}
		return other, own
	}
	// At first the view is 100 ms behind, and on a link that has proved clean, 67. A run is 0.075 cells a tick.
	for after, lateBy := range map[time.Duration]int{time.Second: 70, 31 * time.Second: 40} {
		if other, own := slowest(after, time.Duration(lateBy)*time.Millisecond); other < 0.05 || own < 0.06 {
			t.Errorf("after %v the runner slowed to %.3f cells a tick, and the watcher to %.3f", after, other, own)
		}
	}
	if other, _ := slowest(time.Second, 400*time.Millisecond); other != 0 {
		t.Errorf("long after the snapshots ran out, the runner still moved by %.3f", other)
	}
}

func TestNothingBlendsAcrossARespawn(t *testing.T) {
	arena := shootingRange()
	arena.Spawns = append(arena.Spawns, arenas.Point{X: 9, Y: 2})
	w, killer, victim := newWorld(t, shooter.Deathmatch([]*arenas.Arena{arena})), new(shooter.Predictor), strafer()
	seat := join(w, "victim", roundTrip, victim).Welcome.Seat
	ann := join(w, "killer", roundTrip, killer)
	killer.Steer = func(view protocol.Moment) shooter.Command {
		to, me := killer.Figures(view)[seat], killer.Predicted()
		turn := math.Atan2(float64(to.Y-me.Y), float64(to.X-me.X))
		return shooter.Command{Yaw: shooter.Angle(int(turn / (2 * math.Pi) * (1 << 16))), Buttons: shooter.Trigger}
	}
	for respawns, ticks := 0, 0; respawns < 3; ticks++ {
		before := killer.Figures(ann.View())[seat]
		w.Tick()
		if now := killer.Figures(ann.View())[seat]; now.Life != before.Life {
			respawns++
		} else if cells(before.Place, now.Place) > 0.1 || ticks > 3600 {
			t.Fatalf("after %d ticks the victim slid from %v to %v", ticks, before, now)
		}
	}
	if victim.Corrections() != 0 {
		t.Errorf("dying counted as %d corrections", victim.Corrections())
	}
}
