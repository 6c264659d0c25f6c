package browser

import (
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Click waits for an element to be on show, and clicks its middle.
func (p *Page) Click(selector string) {
	p.t.Helper()
	at := p.Middle(selector)
	run(p, "clicking "+selector, chromedp.MouseClickXY(at.X, at.Y))
}

// Type replaces the text of a field.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Click(selector)
	Eval[any](p, element(selector)+".select()")
	call(p, input.InsertText, input.InsertTextParams{Text: text})
}

// KeyDown presses and holds the key at a physical position, such as "KeyW", "ArrowLeft" or "Space".
func (p *Page) KeyDown(code string) {
	p.t.Helper()
	call(p, input.DispatchKeyEvent, keyEvent(input.DispatchKeyEventTypeKeyDown, code))
}

// KeyDownAs is KeyDown on a keyboard where that position types letter: another layout, or with Caps Lock on.
func (p *Page) KeyDownAs(code, letter string) {
	p.t.Helper()
	event := keyEvent(input.DispatchKeyEventTypeKeyDown, code)
	event.Key, event.Text = letter, letter
	call(p, input.DispatchKeyEvent, event)
}

// KeyUp lets go of a key.
func (p *Page) KeyUp(code string) {
	p.t.Helper()
	call(p, input.DispatchKeyEvent, keyEvent(input.DispatchKeyEventTypeKeyUp, code))
}

// Press taps a key.
func (p *Page) Press(code string) {
	p.t.Helper()
	p.KeyDown(code)
	p.KeyUp(code)
}

// keyEvent describes a key of a US keyboard.
func keyEvent(kind input.DispatchKeyEventType, code string) input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{Type: kind, Code: code, Key: code}
	letter, isLetter := strings.CutPrefix(code, "Key")
	switch {
	case isLetter:
		event.Key, event.Text = strings.ToLower(letter), strings.ToLower(letter)
	case code == "Space":
		event.Key, event.Text = " ", " "
	case code == "Enter":
		event.Text = "\r"
	}
	return event
}
