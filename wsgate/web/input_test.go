package web_test

import (
	"math"
	"testing"
	"time"

	"sallyport/tools/browser"
)

func TestInput(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	for name, run := range map[string]func(*testing.T, *rig){
		"two thumbs move, aim and fire at once":             twoThumbs,
		"keys go by position, on AZERTY and with Caps Lock": otherLayout,
		"a refused pointer lock leaves the prompt up":       refusedLock,
	} {
		t.Run(name, func(t *testing.T) { run(t, newRig(t, chromium, 60)) })
	}
}

// moment is long enough for a few commands.
const moment = 100 * time.Millisecond

// ahead returns how far a player has gone in the direction that they faced.
func ahead(from, to player) float64 {
	return (to.X-from.X)*math.Cos(from.Yaw) + (to.Y-from.Y)*math.Sin(from.Yaw)
}

func twoThumbs(t *testing.T, r *rig) {
	t.Helper()
	r.UseTouch(844, 390)
	r.Touch(browser.Point{X: 500, Y: 200}).Lift()
	r.WaitVisible("#stick")
	start := read(r.Page).Self

	left := r.Touch(browser.Point{X: 200, Y: 250})
	left.Slide(0, -60)
	r.Wait("document.getElementById('stick').style.getPropertyValue('--dy') === '-44px'")
	r.run(2 * moment)
	walked := read(r.Page).Self
	if ahead(start, walked) < 0.2 || walked.Yaw != start.Yaw || walked.Shots != 0 || r.Visible("#lock-prompt") {
		t.Errorf("the stick alone led from %+v to %+v, or the page wants the mouse", start, walked)
	}

	right := r.Touch(r.Middle("#touch [data-action=fire]"))
	right.Slide(-60, 0)
	r.until(2*time.Second, "sallyport.self.shots >= 2")
	right.Lift()
	aimed := read(r.Page).Self
	if turn := math.Remainder(aimed.Yaw-walked.Yaw, 2*math.Pi); turn > -0.2 || ahead(walked, aimed) < 0.5 {
		t.Errorf("both thumbs led from %+v to %+v", walked, aimed)
	}

	r.run(5 * moment)
	after := read(r.Page).Self
	if ahead(aimed, after) < 1.5 || after.Shots != aimed.Shots {
		t.Errorf("with the right thumb lifted, from %+v to %+v", aimed, after)
	}
	left.Lift()
	r.run(6 * moment)
	if strides := r.strides("sallyport.self", func() { r.step(3) }); strides[0] > 0.001 {
		t.Errorf("with no thumb down, the player still moves by %v", strides)
	}
	if browser.Eval[bool](r.Page, "scrollY > 0 || visualViewport.scale !== 1 || String(getSelection()) !== ''") {
		t.Error("the page has scrolled, zoomed or selected text")
	}

	r.Tap("#open-scores")
	r.until(time.Second, "!document.getElementById('scoreboard').hidden")
	r.Tap("#open-menu")
	r.WaitVisible("#menu")
}

func otherLayout(t *testing.T, r *rig) {
	t.Helper()
	before := read(r.Page).Self
	r.KeyDownAs("KeyZ", "W")
	r.run(moment)
	if after := read(r.Page).Self; after != before {
		t.Errorf("the key that types W led from %+v to %+v", before, after)
	}
	r.KeyDownAs("KeyW", "Z")
	r.run(2 * moment)
	if after := read(r.Page).Self; ahead(before, after) < 0.2 {
		t.Errorf("the key above S led from %+v to %+v", before, after)
	}
	r.Press("Escape")
	r.WaitText("#help", "ZASDMove")
}

func refusedLock(t *testing.T, r *rig) {
	t.Helper()
	r.Resize(480, 480)
	r.do("Element.prototype.requestPointerLock = () => Promise.reject(new DOMException('', 'SecurityError'))")
	r.Click("#stage")
	r.run(moment)
	if shots := read(r.Page).Self.Shots; shots != 0 || !r.Visible("#lock-prompt") {
		t.Errorf("%d shots, and the page reads:\n%s", shots, r.Text("body"))
	}
}
