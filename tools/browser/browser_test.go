package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sallyport/tools/browser"
)

// A recorder is a test whose errors are kept, and fail nothing.
type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func TestPage(t *testing.T) {
	chromium := browser.Start(t)

	t.Run("takes text, keys and clicks", func(t *testing.T) {
		page := chromium.Open(t, `data:text/html,<input value=old onkeydown="document.title=event.code">`+
			`<button onclick="this.hidden=true">go</button>`)
		page.Type("input", "José")
		page.Press("KeyW")
		page.Wait(`document.title === "KeyW"`)
		if got := page.Text("input"); got != "Joséw" {
			t.Errorf("the field reads %q", got)
		}
		page.Click("button")
		page.WaitHidden("button")
	})

	t.Run("clicks what the next frame moves", func(t *testing.T) {
		page := chromium.Open(t, `data:text/html,<button onclick="this.hidden=true">go</button>`)
		browser.Eval[any](page, `void (document.querySelector('button').scrollIntoView = function () {
			requestAnimationFrame(() => this.style.marginTop = '200px');
		})`)
		page.Click("button")
		page.WaitHidden("button")
	})

	t.Run("waits through a navigation", func(t *testing.T) {
		page := chromium.Open(t, "data:text/html,first")
		page.Wait(`location.href === "about:blank" || await new Promise(() => location.assign("about:blank"))`)
		if got := page.Text("body"); got != "" {
			t.Errorf("the page reads %q", got)
		}
	})

	var seen recorder
	t.Run("with errors", func(t *testing.T) {
		seen.TB = t
		empty := httptest.NewServer(http.NotFoundHandler())
		defer empty.Close()
		page := chromium.Open(&seen, empty.URL+"/missing")
		page.ExpectError("favicon")
		page.Go(`data:text/html,<script>` +
			`console.error("logged"); console.error(6 * 7 + " excused"); throw new Error("thrown")</script>`)
		page.ExpectError("42 excused")
	})
	got := strings.Join(seen.errors, "\n")
	for _, want := range []string{"/missing", "logged", "thrown"} {
		if len(seen.errors) != 3 || !strings.Contains(got, want) {
			t.Errorf("want three errors, one with %q, got:\n%s", want, got)
		}
	}
}
