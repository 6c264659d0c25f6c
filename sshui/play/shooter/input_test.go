package shooter

import (
	"math"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
)

// A bench is hands with no game around them.
type bench struct {
	input
	now    time.Duration
	target *vec // from the player
	arms   shooter.Arms
}

// hall is open but for a pillar at (5, 7), and the player stands at (1, 4).
var hall = func() *shooter.Setup {
	a := &arenas.Arena{Width: 12, Height: 12, Cells: make([]arenas.Cell, 144)}
	a.Cells[7*12+5] = arenas.Pillar
	tuning := shooter.Tuning{Radius: shooter.Cell / 4, MaxPitch: 5461}
	return &shooter.Setup{Arena: a, Tuning: tuning, Weapons: make([]shooter.Weapon, shooter.Saw)}
}()

func (b *bench) send(name string, motion play.Motion) {
	b.key(play.Key{Name: name, Motion: motion, At: b.now})
}

// wait returns the last of the commands made in d.
func (b *bench) wait(d time.Duration) (c shooter.Command) {
	place := func(v vec) shooter.Place {
		return shooter.Place{X: shooter.Length((1.5 + v.x) * (1 << 16)), Y: shooter.Length((4.5 + v.y) * (1 << 16))}
	}
	var figures [protocol.MaxSeats]shooter.Figure
	if b.target != nil {
		figures[1] = shooter.Figure{Present: true, Health: 100, Place: place(*b.target)}
	}
	for end := b.now + d; b.now < end; b.now += protocol.TickDuration {
		c = b.command(hall, b.arms, nearestTarget(hall, &figures, 0, place(vec{}), b.aim.yaw))
	}
	return c
}

func (b *bench) tap(name string) shooter.Command {
	b.send(name, play.Down)
	return b.wait(200 * time.Millisecond)
}

func (b *bench) wantYaw(t *testing.T, what string, want, within float64) {
	t.Helper()
	b.wait(time.Second)
	if math.Abs(b.aim.yaw/degree-want) > within {
		t.Errorf("%s turned to %.1f degrees, want %.1f", what, b.aim.yaw/degree, want)
	}
}

func TestKeysLatchUntilTheOppositeOrStop(t *testing.T) {
	var b bench
	for i, step := range []struct {
		key             string
		forward, strafe int8
	}{
		{"w", 1, 0}, {"left", 1, 0}, {"d", 1, 1}, {"w", 1, 0}, {"s", 0, 0}, {"s", -1, 0}, {"a", -1, -1}, {"x", 0, 0},
	} {
		if c := b.tap(step.key); c.Forward != step.forward || c.Strafe != step.strafe {
			t.Fatalf("after key %d, %s: %+v", i, step.key, c)
		}
	}
}

func TestHeldKeysActUntilTheyGoUpOrAreReleased(t *testing.T) {
	b := bench{input: input{releases: true}}
	for _, letGo := range []func(){b.release, func() {
		for _, name := range []string{"w", "space", "right"} {
			b.send(name, play.Up)
		}
	}} {
		b.tap("w")
		b.tap("space")
		b.tap("right")
		before, held := b.wait(time.Second), b.wait(time.Second)
		if held.Forward != 1 || held.Buttons != shooter.Trigger || held.Yaw == before.Yaw {
			t.Errorf("while held: %+v", held)
		}
		letGo()
		if c := b.wait(time.Second); c != (shooter.Command{Yaw: held.Yaw}) {
			t.Errorf("after letting go: %+v", c)
		}
	}
}

func TestRepeatsTurnAtOneSpeedWhateverTheirRate(t *testing.T) {
	for _, ticks := range []int{1, 2, 5} {
		var b bench
		for range 60/ticks + 1 {
			b.send("right", play.Down)
			b.wait(time.Duration(ticks) * protocol.TickDuration)
		}
		b.wantYaw(t, "a tap and a second of repeats", (tapTurn+heldTurnSpeed)/degree, 1)
	}
}

func TestATapOnFireOutlastsTheWaitForARepeat(t *testing.T) {
	var b bench
	b.send("space", play.Down)
	if c := b.wait(660 * time.Millisecond); c.Buttons != shooter.Trigger {
		t.Error("it stopped before X's first repeat")
	}
	if c := b.wait(200 * time.Millisecond); c.Buttons != 0 {
		t.Error("it goes on")
	}
}

func TestThePullNeedsAKeyAndAFigureInSightNearTheCrosshair(t *testing.T) {
	for _, c := range []struct {
		what, key         string
		from, figure, end float64
	}{
		{"a tap toward a figure", "right", 0, 15, 15},
		{"fire near a figure", "space", 0, -5, -5},
		{"walking", "w", 0, 5, 0},
		{"a tap away from a figure", "right", 0, 1, 10},
		{"fire outside the cone", "space", 0, 12, 0},
		{"fire at a figure behind a pillar", "space", 33, 37, 33},
	} {
		b := bench{target: new(unit(c.figure * degree).times(8))}
		b.aim.yaw = c.from * degree
		b.tap(c.key)
		b.wantYaw(t, c.what, c.end, 1.5)
	}
}

func TestTheMouseLooksOnceClickedAndIsNeverPulled(t *testing.T) {
	b := bench{target: new(unit(25 * degree).times(8))}
	mouse := func(x int, motion play.Motion) shooter.Command {
		b.mouse(play.Mouse{X: x, Motion: motion}, 100)
		return b.wait(protocol.TickDuration)
	}
	mouse(30, play.Moved)
	if c := mouse(40, play.Down); c != (shooter.Command{}) {
		t.Errorf("the first click did something: %+v", c)
	}
	mouse(50, play.Moved)
	if c := mouse(50, play.Down); c.Buttons != shooter.Trigger|shooter.Press {
		t.Errorf("the second click does not fire: %+v", c)
	}
	b.tap("space")
	mouse(90, play.Moved)
	b.wantYaw(t, "a tenth of the window, and a leap,", 20, 0.1)
	mouse(99, play.Moved)
	b.wantYaw(t, "lying at the edge", 20+18+150-360, 0.1)
	b.wantYaw(t, "lying there longer", 20+18+150-360, 0.1)
}

func TestTheWheelAndTheNumbersChooseWeapons(t *testing.T) {
	b := bench{arms: shooter.Arms{Weapon: shooter.Pistol, Owned: 1<<shooter.Pistol | 1<<shooter.Shotgun | 1<<shooter.Saw}}
	next := map[play.Button]shooter.WeaponID{play.WheelDown: shooter.Shotgun, play.WheelUp: shooter.Saw}
	for button, want := range next {
		b.mouse(play.Mouse{Button: button}, 100)
		if got := b.wait(protocol.TickDuration).Weapon; got != want {
			t.Errorf("the wheel chose %d, want %d", got, want)
		}
	}
	b.send("3", play.Down)
	if got := b.wait(protocol.TickDuration).Weapon; got != shooter.Shotgun {
		t.Errorf("3 chose %d", got)
	}
}
