// Package browser lets a test use pages in a headless Chromium as a person would. Whatever goes wrong fails the test,
// and so does any exception or console error in a page.
package browser

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

// The size of a new page, in CSS pixels.
const (
	width  = 1280
	height = 720
)

// LANHost leads to 127.0.0.1, but a page from it is not trusted as one from loopback is: it gets what plain http gets
// on a LAN.
const LANHost = "lan.test"

// A Browser is one Chromium with an empty profile. It ends with the test that started it.
type Browser struct {
	ctx context.Context
}

// Start starts Chromium, or skips the test if there is none on PATH.
func Start(t testing.TB) *Browser {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(find(t)),
		chromedp.DisableGPU,
		chromedp.IgnoreCertErrors, // a test's certificate is its own
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP "+LANHost+" 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium's sandbox refuses to run as root
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Browser{ctx}
}

// find prefers the headless shell, which opens a page in a fraction of the time, as it makes no window around it.
func find(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("needs Chromium, which is not on PATH")
	return ""
}

// Open loads url in a window of its own, which shares no storage with any other and closes when t ends. The scripts
// run before the page's own, on every load.
func (b *Browser) Open(t testing.TB, url string, scripts ...string) *Page {
	t.Helper()
	ctx, cancel := chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext())
	return open(t, ctx, cancel, url, scripts)
}

// OpenTab loads url in another tab of p's window, which shares its localStorage.
func (p *Page) OpenTab(url string, scripts ...string) *Page {
	p.t.Helper()
	ctx, cancel := chromedp.NewContext(p.ctx)
	return open(p.t, ctx, cancel, url, scripts)
}

func open(t testing.TB, ctx context.Context, cancel func(), url string, scripts []string) *Page { //nolint:revive // t
	t.Helper()
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		cancel()
		p.reportErrors()
	})
	if err := chromedp.Listen(ctx, p.noteError); err != nil {
		t.Fatalf("opening a page: %v", err)
	}
	p.prepare(scripts)
	p.Go(url)
	return p
}
