package browser

import (
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
)

// A Point is a place in the viewport, in CSS pixels.
type Point struct{ X, Y float64 }

// A Finger is one touch of the screen, from landing to lifting. Several can be down at once.
type Finger struct {
	page  *Page
	point input.TouchPoint
}

// UseTouch gives the page a touch screen of some size.
func (p *Page) UseTouch(width, height int) {
	p.t.Helper()
	p.Resize(width, height)
	call(p, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5})
}

// nextFrame keeps the browser's own frames at hand, since a page's script may replace them with simulated ones.
const nextFrame = `{
	const request = requestAnimationFrame;
	window.nextFrame = () => new Promise((resolve) => request(resolve));
}`

// Middle waits for an element to be on show and to stand still, scrolls it into view and returns its middle. A page may
// show a panel at once and fill it in its next frame, which moves what is in it before a person could have seen it.
func (p *Page) Middle(selector string) Point {
	p.t.Helper()
	p.WaitVisible(selector)
	return Eval[Point](p, fmt.Sprintf(`(async (find) => {
		for (let last = {}; ; await nextFrame()) {
			find().scrollIntoView({ block: 'nearest' });
			const { x, y, width, height } = find().getBoundingClientRect();
			const middle = { x: x + width / 2, y: y + height / 2 };
			if (middle.x === last.x && middle.y === last.y) return middle;
			last = middle;
		}
	})(() => %s)`, element(selector)))
}

// Touch puts a finger on the screen.
func (p *Page) Touch(at Point) *Finger {
	p.t.Helper()
	p.touches++
	f := &Finger{p, input.TouchPoint{X: at.X, Y: at.Y, ID: new(float64(p.touches))}}
	f.send(input.DispatchTouchEventTypeTouchStart)
	return f
}

// Tap touches the middle of an element for a moment.
func (p *Page) Tap(selector string) {
	p.t.Helper()
	p.Touch(p.Middle(selector)).Lift()
}

// Slide moves the finger by so many pixels.
func (f *Finger) Slide(x, y float64) {
	f.page.t.Helper()
	f.point.X += x
	f.point.Y += y
	f.send(input.DispatchTouchEventTypeTouchMove)
}

// Lift takes the finger off the screen.
func (f *Finger) Lift() {
	f.page.t.Helper()
	f.send(input.DispatchTouchEventTypeTouchEnd)
}

func (f *Finger) send(kind input.DispatchTouchEventType) {
	f.page.t.Helper()
	call(f.page, input.DispatchTouchEvent,
		input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{&f.point}})
}
