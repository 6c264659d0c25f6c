package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

const (
	// patience bounds every step. It is long because only a failing test waits it out.
	patience = 30 * time.Second
	// pollEvery is about a frame: nothing in a page changes faster.
	pollEvery = 20 * time.Millisecond
)

// A Page is one window. Use it from its test's goroutine.
type Page struct {
	t   testing.TB
	ctx context.Context

	touches int // how many fingers have landed, which names the next

	mu       sync.Mutex
	errors   []string
	expected []string
}

func try[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func run[T any](p *Page, doing string, action chromedp.Action[T]) T {
	p.t.Helper()
	result, err := try(p, action)
	if err != nil {
		p.t.Fatalf("%s: %v", doing, err)
	}
	return result
}

func call[P, R any](p *Page, command cdp.Command[P, R], params P) {
	p.t.Helper()
	run(p, command.Method, func(ctx context.Context, _ *chromedp.Target) (R, error) {
		return chromedp.Call(ctx, command, params)
	})
}

func (p *Page) prepare(scripts []string) {
	p.t.Helper()
	// chromedp has every request, node and style sheet reported, which no test reads.
	call(p, network.Disable, cdp.Empty{})
	call(p, css.Disable, cdp.Empty{})
	call(p, dom.Disable, cdp.Empty{})
	p.Resize(width, height)
	// Each page stands for a person at a machine of their own, so none loses the focus to another.
	call(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	for _, script := range append([]string{pointerLock, nextFrame}, scripts...) {
		call(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	}
}

// Go loads url.
func (p *Page) Go(url string) {
	p.t.Helper()
	run(p, "loading "+url, chromedp.Navigate(url))
}

// Reload loads the page again, in the same tab.
func (p *Page) Reload() {
	p.t.Helper()
	run(p, "reloading", chromedp.Reload())
}

// Resize sets the size of the viewport.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	run(p, "resizing", chromedp.EmulateViewport(int64(width), int64(height)))
}

// Eval returns the value of a JavaScript expression, by way of JSON. It waits for a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	script := fmt.Sprintf("(async () => JSON.stringify(await (%s) ?? null))()", expression)
	text := run(p, expression, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Wait returns once a JavaScript expression is truthy, on this page or one that takes its place.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	script := fmt.Sprintf("(async () => Boolean(%s))()", expression)
	for deadline := time.Now().Add(patience); ; time.Sleep(pollEvery) {
		holds, err := try(p, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise))
		// A navigation makes Chromium itself refuse the question. What the script throws is another type.
		_, refused := errors.AsType[*cdproto.Error](err)
		switch {
		case holds:
			return
		case err != nil && !refused:
			p.t.Fatalf("%s: %v", expression, err)
		case time.Now().After(deadline):
			p.t.Fatalf("waited %v for %s; the page reads:\n%s", patience, expression, p.Text("body"))
		}
	}
}

func element(selector string) string {
	return "document.querySelector(" + strconv.Quote(selector) + ")"
}

// Visible reports whether the element that a CSS selector names is on show.
func (p *Page) Visible(selector string) bool {
	p.t.Helper()
	return Eval[bool](p, element(selector)+"?.checkVisibility()")
}

// WaitVisible returns once an element is on show.
func (p *Page) WaitVisible(selector string) {
	p.t.Helper()
	p.Wait(element(selector) + "?.checkVisibility()")
}

// WaitHidden returns once an element is hidden or gone.
func (p *Page) WaitHidden(selector string) {
	p.t.Helper()
	p.Wait("!" + element(selector) + "?.checkVisibility()")
}

// WaitText returns once an element is on show and contains text.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("%[1]s?.checkVisibility() && %[1]s.textContent.includes(%q)", element(selector), text))
}

// Text returns what an element reads, or the value of a field.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Eval[string](p, fmt.Sprintf("%[1]s.value ?? %[1]s.innerText", element(selector)))
}

// Screenshot saves the viewport as a PNG file.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	if err := os.WriteFile(path, run(p, "taking a screenshot", chromedp.CaptureScreenshot()), 0o600); err != nil {
		p.t.Fatal(err)
	}
}
