package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/browser"
	"sallyport/tools/simnet"
)

type screen struct {
	width, height int
	touch         bool
}

func (s screen) String() string { return fmt.Sprint(s.width, "x", s.height) }

func (r *rig) show(s screen) {
	pointer := "mouse"
	if r.Resize(s.width, s.height); s.touch {
		r.UseTouch(s.width, s.height)
		pointer = "touch"
	}
	r.do(fmt.Sprintf("document.dispatchEvent(new PointerEvent('pointerdown', { pointerType: %q }))", pointer))
}

// Phones held either way, with the browser's own bars showing, and a small window.
var screens = []screen{{1280, 720, false}, {720, 520, false}, {320, 454, true}, {375, 548, true}, {568, 320, true}}

// clashes names those of some elements that are on show and lie over each other, or past the side of the window.
const clashes = `((selectors) => {
	const boxes = [...document.querySelectorAll(selectors)]
		.filter((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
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
		t.Run(screen.String(), func(t *testing.T) {
			config := playing(armoury(
				arenas.MachineGun, arenas.Shotgun, arenas.DoubleShotgun, arenas.PlasmaRifle, arenas.Saw, arenas.RocketLauncher))
			config.Open["minutes"], config.Open["frags"] = "1", "999"
			r := openRig(t, chromium, config, "/play/")
			r.show(screen)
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

// wantReachable checks that some elements are in the window without scrolling, with nothing over their middles.
func (r *rig) wantReachable(screen, selectors string) {
	r.t.Helper()
	for selector := range strings.SplitSeq(selectors, ", ") {
		if !browser.Eval[bool](r.Page, fmt.Sprintf(`((element) => {
			const { x, y, width, height, bottom } = element.getBoundingClientRect();
			return bottom <= innerHeight && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
		})(document.querySelector(%q))`, selector)) {
			r.t.Errorf("%s: %s is out of reach", screen, selector)
		}
	}
}

func TestTheRoomsScreensFit(t *testing.T) {
	t.Parallel()
	r := openEvening(t, browser.Start(t))
	var crowd []*simnet.Player
	for _, name := range []string{
		strings.Repeat("王伟", 8), "Олена Шевченкова", "محمد عبد الرحمن", "José Ángel Muñoz", strings.Repeat("🎉", 16),
		strings.Repeat("W", 16), "שרה",
	} {
		crowd = append(crowd, r.addGuest(name))
	}
	watching := lobby.Arrival{Code: lobby.OpenCode, Watch: true}
	waiting := r.world.Join(simnet.Visit{Arrival: watching, Name: "Zoë", Game: idler{}})
	waiting.Control(protocol.ActionPlay, "")
	onEach := func(stage string, check func(where string, s screen)) {
		talk := stage + strings.Repeat(" and on", 25)
		crowd[0].Control(protocol.ActionChat, talk)
		r.skimUntil(reads("#chat-log", talk))
		for _, s := range screens {
			r.show(s)
			r.step(15)
			check(fmt.Sprint(stage, " at ", s), s)
		}
	}

	onEach("the warm-up", func(where string, s screen) {
		r.wantNoClashes(where, "#gathering, "+overTheGame)
		r.wantNoClashes(where, "#gathering :is(h2, p, button, input, .who > *), #qr")
		r.wantReachable(where, "#ready, #gathered [value=blue], #in-line li, #qr, #conceal")
		if r.do("document.getElementById('open-chat').click()"); s.touch {
			r.wantReachable(where, "#chat-text, #phrases :last-child")
		}
	})
	r.do("document.getElementById('fold').click()")
	onEach("running about", func(where string, _ screen) { r.wantNoClashes(where, "#gathering, "+overTheGame) })

	for _, guest := range crowd {
		guest.Control(protocol.ActionReady, "on")
	}
	r.Press("KeyR")
	r.skimUntil("document.getElementById('team-scores').children.length && !countdown.textContent")
	onEach("a team match", func(where string, _ screen) { r.wantNoClashes(where, "#team-scores, "+overTheGame) })

	r.win()
	onEach("the result", func(where string, _ screen) {
		r.wantNoClashes(where, "#winner, #next-match, #vote > *, #replay-links a, #team-scores, .corner button, #chat-log li")
		r.wantNoClashes(where, "#tables :is(th, td > *, td:not(:has(*)))")
		r.wantReachable(where, "#vote [value=yard], #replay-links :last-child")
	})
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
