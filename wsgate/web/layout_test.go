package web_test

import (
	"fmt"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
)

// Phones held either way, with the browser's own bars showing, and a small window.
var screens = []struct {
	width, height int
	touch         bool
}{{1280, 720, false}, {720, 520, false}, {320, 454, true}, {375, 548, true}, {568, 320, true}}

// clashes names those of some elements that are on show and lie over each other, or past the side of the window.
const clashes = `((selectors) => {
	const boxes = [...document.querySelectorAll(selectors)]
		.filter((element) => element.checkVisibility({ visibilityProperty: true }))
		.map((element) => [element.id || element.parentElement.id, element.getBoundingClientRect()]);
	return boxes.flatMap(([name, a], i) => [
		...a.left < -1 || a.right > innerWidth + 1 ? [name + ' is cut off'] : [],
		...boxes.slice(0, i)
			.filter(([, b]) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1)
			.map(([other]) => name + ' is over ' + other),
	]);
})(%q)`

const overTheGame = `#crosshair, #corner, #vitals, #arms, #rack, #feed li, #picked, #clock, #first-help, #notices p,
	.corner button, #stick, #touch button, #take-seat, #watching, #chat-log li`

func (r *rig) wantNoClashes(screen, selectors string) {
	r.t.Helper()
	for _, clash := range browser.Eval[[]string](r.Page, fmt.Sprintf(clashes, selectors)) {
		r.t.Errorf("%s: %s", screen, clash)
	}
}

func TestNothingCoversAnythingElse(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	for _, screen := range screens {
		t.Run(fmt.Sprint(screen.width, "x", screen.height), func(t *testing.T) {
			config := playing(armoury(
				arenas.MachineGun, arenas.Shotgun, arenas.DoubleShotgun, arenas.PlasmaRifle, arenas.Saw, arenas.RocketLauncher))
			config.Open.Minutes, config.Open.Frags = 1, 999
			r := openRig(t, chromium, config, "/play/")
			if r.Resize(screen.width, screen.height); screen.touch {
				r.UseTouch(screen.width, screen.height)
				r.do("document.dispatchEvent(new PointerEvent('pointerdown', { pointerType: 'touch' }))")
			}
			r.skimUntil("sallyport.inventory?.ready.length > 5")
			r.wantNoClashes("on joining", overTheGame)

			r.Press("Escape")
			r.step(2)
			r.do("document.getElementById('change-role').click()")
			r.skimUntil("sallyport.seat === 255")
			r.addCrowd()
			r.skimUntil("feed.children.length > 1")
			r.wantNoClashes("watching", overTheGame)

			r.do("document.getElementById('take-seat').click()")
			r.skimUntil("sallyport.self?.health > 0 && document.getElementById('first-help').hidden && feed.children.length > 1")
			r.wantNoClashes("in a fight", overTheGame)

			r.skimUntil("!result.hidden")
			r.wantNoClashes("the result", "#winner, #score-rows td > *, #score-rows td:not(:has(*))")
			for _, end := range []string{"#winner", "#score-rows tr:last-child .score"} {
				at := r.Middle(end)
				r.until(0, fmt.Sprintf("document.elementFromPoint(%v, %v)?.closest(%q)", at.X, at.Y, end))
			}
		})
	}
}

// skimUntil is until, for what may take long and depends on no single tick.
func (r *rig) skimUntil(expression string) {
	r.t.Helper()
	r.do("simulation.hertz = 4")
	for end := r.world.Now() + 2*time.Minute; !browser.Eval[bool](r.Page, "Boolean("+expression+")"); r.step(15) {
		if r.world.Now() > end {
			r.t.Fatalf("%s stays false", expression)
		}
	}
}

// addCrowd seats seven players with the widest names there are, who spin and fire.
func (r *rig) addCrowd() {
	for i := range protocol.MaxSeats - 1 {
		game := &shooter.Predictor{Steer: func(view protocol.Moment) shooter.Command {
			return shooter.Command{Yaw: shooter.Angle(int(view) * (i + 1)), Buttons: shooter.Trigger}
		}}
		name := fmt.Sprint("WWWWWWWWWWWWWWW", i)
		r.world.Connect(simnet.Visit{Arrival: lobby.Arrival{Code: lobby.OpenCode}, Name: name, Game: game})
	}
}
