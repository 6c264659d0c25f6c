package web_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/browser"
)

const (
	cellsPerSecond = 4.5
	radius         = 0.25
)

func TestNetcode(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	for _, hertz := range []int{30, 144, 240} {
		t.Run(fmt.Sprintf("a lone walker is never corrected at %d Hz", hertz), func(t *testing.T) {
			loneWalker(t, newRig(t, chromium, hertz), hertz)
		})
	}
	for _, test := range []struct {
		name string
		run  func(*testing.T, *rig)
	}{
		{"a stall is not corrected; a long one is, and the correction fades", stall},
		{"a sign shows while the link is bad", badLink},
		{"late snapshots freeze nobody for a while", lateSnapshot},
		{"a shot at a moving target as drawn hits", movingTarget},
		{"a tap shorter than a tick counts, and a lost focus lets go", taps},
		{"the click that takes the mouse does not fire, and a spike does not spin the view", mouse},
		{"a hidden tab keeps its seat and returns to the present", hiddenTab},
		{"a silent link is replaced, and the seat kept", silentLink},
		{"rejoining goes on for a minute, then names the cause", givingUp},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newRig(t, chromium, 60)) })
	}
}

func loneWalker(t *testing.T, r *rig, hertz int) {
	t.Helper()
	began, commands := r.world.Now(), r.commands
	r.hold(300*time.Millisecond, "KeyW", "KeyD", "ArrowRight")
	r.hold(200*time.Millisecond, "KeyA", "ArrowLeft", "Space")
	r.face("Math.PI / 2 + 0.3")
	r.KeyDown("KeyW")
	r.run(500 * time.Millisecond)

	strides := r.strides("sallyport.self", func() { r.run(300 * time.Millisecond) })
	want := cellsPerSecond / float64(hertz)
	if slices.Min(strides) < want*0.98 || slices.Max(strides) > want*1.02 {
		t.Errorf("at a run every frame should move the camera by %.4f cells, got %.4f", want, strides)
	}

	r.until(3*time.Second, fmt.Sprint("sallyport.self.y === ", hallSide-1-radius))
	met := read(r.Page).Self
	r.run(500 * time.Millisecond)
	r.KeyUp("KeyW")
	r.run(2 * roundTrip)

	end := read(r.Page)
	if end.Self.Y != met.Y || end.Self.X > met.X-0.5 {
		t.Errorf("met the wall at %v, and did not slide along it: %v", met, end.Self)
	}
	if end.Corrections != 0 {
		t.Errorf("corrected %d times", end.Corrections)
	}
	ticks := float64((r.world.Now() - began) / protocol.TickDuration)
	if made := float64(r.commands - commands); math.Abs(made-ticks) > 2 {
		t.Errorf("made %v commands in %v ticks", made, ticks)
	}
	// The rig holds what the page sends until the end of the tick.
	if late := end.PingMs - milliseconds(roundTrip); late < -0.01 || late > milliseconds(protocol.TickDuration)+0.01 {
		t.Errorf("the ping reads %v ms on a link of %v", end.PingMs, roundTrip)
	}
}

func stall(t *testing.T, r *rig) {
	t.Helper()
	r.hold(400*time.Millisecond, "KeyW")
	// The server does not hear in time that the key went up.
	r.link().StallUp(300 * time.Millisecond)
	if r.run(time.Second); read(r.Page).Corrections != 0 {
		t.Error("a stall that can be caught up was corrected")
	}
	r.link().StallUp(600 * time.Millisecond)
	r.hold(150*time.Millisecond, "KeyS")
	strides := r.strides("sallyport.self", func() { r.run(time.Second) })

	if read(r.Page).Corrections == 0 {
		t.Error("nothing was corrected")
	}
	if longest := slices.Max(strides); longest > 1.5*cellsPerSecond/60 {
		t.Errorf("the camera jumped by %.3f cells", longest)
	}
}

func badLink(t *testing.T, r *rig) {
	t.Helper()
	const shown = "!document.getElementById('bad-link').hidden"
	for range 3 {
		if browser.Eval[bool](r.Page, shown) {
			t.Fatal("the sign shows too soon")
		}
		r.link().StallUp(200 * time.Millisecond)
		r.run(500 * time.Millisecond)
	}
	r.until(0, shown)
	r.until(10*time.Second, "!("+shown+")")
}

func lateSnapshot(t *testing.T, r *rig) {
	t.Helper()
	var yaw shooter.Angle
	r.addRunner(func() shooter.Command {
		yaw += 400
		return shooter.Command{Forward: 1, Yaw: yaw}
	})
	r.run(500 * time.Millisecond)
	slowest := func(late time.Duration) float64 {
		r.link().StallDown(late)
		return slices.Min(r.strides("sallyport.others[0]", func() { r.run(500 * time.Millisecond) }))
	}
	if stride := slowest(60 * time.Millisecond); stride < cellsPerSecond/60*0.8 {
		t.Errorf("the runner slowed to %.4f cells a frame", stride)
	}
	if stride := slowest(200 * time.Millisecond); stride < cellsPerSecond/60*0.2 {
		t.Errorf("carried on and eased back, the runner slowed to %.4f cells a frame", stride)
	}
	if stride := slowest(400 * time.Millisecond); stride != 0 {
		t.Errorf("with nothing known for 400 ms the runner should stop, but never went below %.4f", stride)
	}
}

func movingTarget(t *testing.T, r *rig) {
	t.Helper()
	across := shooter.Command{Yaw: 1 << 14}
	r.addRunner(func() shooter.Command { return across })
	r.until(2*time.Second, "!sallyport.others[0].shield")
	across.Forward = 1
	r.run(500 * time.Millisecond)

	// By the time that the shot arrives the runner is a cell further on, which is four times their radius.
	r.face("Math.atan2(sallyport.others[0].y - sallyport.self.y, sallyport.others[0].x - sallyport.self.x)")
	r.Press("Space")
	r.until(2*protocol.TickDuration, "document.getElementById('hit-marker').getAnimations().length")
	if health := read(r.Page).Others[0].Health; health != 100 {
		t.Errorf("health was predicted: %d", health)
	}
	r.until(time.Second, "sallyport.others[0].health === 75")
}

func taps(t *testing.T, r *rig) {
	t.Helper()
	before := read(r.Page).Self
	r.Press("Space")
	r.Press("KeyW")
	r.KeyDown("ArrowLeft")
	r.step(2)
	r.do("window.dispatchEvent(new Event('blur'))")
	turned := read(r.Page).Self.Yaw
	r.run(2 * roundTrip)

	after := read(r.Page).Self
	if after.Shots != before.Shots+1 || after.X == before.X && after.Y == before.Y {
		t.Errorf("a tap was lost: from %+v to %+v", before, after)
	}
	if turned == before.Yaw || after.Yaw != turned {
		t.Errorf("the yaw went from %v to %v with the focus, and to %v without", before.Yaw, turned, after.Yaw)
	}
}

func mouse(t *testing.T, r *rig) {
	t.Helper()
	before := read(r.Page).Self
	r.Resize(480, 480)
	// Chromium now and then makes up a move of its own when it locks the mouse.
	r.do("window.addEventListener('mousemove', (event) => event.isTrusted && event.stopPropagation(), true)")
	r.Click("#stage")
	r.Wait("document.pointerLockElement")
	r.do("[2000, -1500].map((movementX) => document.dispatchEvent(new MouseEvent('mousemove', { movementX })))")
	r.run(2 * protocol.TickDuration)
	if after := read(r.Page).Self; after != before {
		t.Errorf("from %+v to %+v", before, after)
	}
	r.Click("#stage")
	r.until(2*protocol.TickDuration, "sallyport.self.shots === 1")
}

func hiddenTab(t *testing.T, r *rig) {
	t.Helper()
	r.do("simulation.hidden = true")
	r.skim(90 * time.Second)
	players := r.world.Lobby.Rooms(operator)[0].Players()
	if len(players) != 1 || !players[0].Away || len(r.links) != 1 {
		t.Fatalf("want one player, away, on the first connection; got %+v after %d", players, len(r.links))
	}
	commands := r.commands
	r.do("simulation.hidden = false")
	r.run(500 * time.Millisecond)

	if made := r.commands - commands; made > 33 {
		t.Errorf("a burst of %d commands in half a second", made)
	}
	if delay := read(r.Page).ViewDelayMs; delay < 50 || delay > 120 {
		t.Errorf("the view is %v ms behind", delay)
	}
}

func silentLink(t *testing.T, r *rig) {
	t.Helper()
	r.hold(300*time.Millisecond, "KeyW", "ArrowRight")
	r.skim(time.Second)
	before := read(r.Page)
	r.link().StallUp(time.Hour)
	r.link().StallDown(time.Hour)
	r.skim(2 * time.Second)
	r.until(time.Second, "!document.getElementById('reconnecting').hidden")
	r.until(time.Second, "sallyport.self")
	r.arrivals = append(r.arrivals, arrival{Socket: 0, Event: "close"})
	r.run(500 * time.Millisecond)

	after := read(r.Page)
	if after.Phase != "playing" || len(r.links) != 2 {
		t.Fatalf("after the old socket's close the page is %s, with %d sockets", after.Phase, len(r.links))
	}
	drift := math.Abs(after.Self.X-before.Self.X) + math.Abs(after.Self.Yaw-before.Self.Yaw)
	if after.Seat != before.Seat || drift > 0.01 {
		t.Errorf("left as %+v and came back as %+v", before, after)
	}
}

func givingUp(t *testing.T, r *rig) {
	t.Helper()
	r.ExpectError("429")
	r.offline = true
	r.arrivals = append(r.arrivals, arrival{Socket: 0, Event: "close"})
	for range 150 {
		r.step(protocol.TickRate / 10)
	}
	if tries := len(r.links) - 1; tries < 9 {
		t.Errorf("in the 15 s that a restart may take, the page tried only %d times", tries)
	}
	r.skim(44 * time.Second)
	if phase, tries := read(r.Page).Phase, len(r.links)-1; phase != "reconnecting" || tries > 40 {
		t.Fatalf("just short of a minute the page is %s, after %d tries", phase, tries)
	}
	r.skim(10 * time.Second)
	r.WaitText("#ended-text", "Too many from your address.")

	r.offline = false
	r.Resize(320, 240)
	r.Click("#retry")
	r.until(time.Second, "sallyport.self")
}
