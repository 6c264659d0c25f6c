package browser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
)

// ExpectError excuses the page's errors that contain text, such as Chromium's own note on a refused connection.
func (p *Page) ExpectError(text string) {
	p.expected = append(p.expected, text)
}

// noteError runs on the goroutine that reads from Chromium.
func (p *Page) noteError(event any) {
	if text := describeError(event); text != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.errors = append(p.errors, text)
	}
}

// describeError returns "" for an event that is no error.
func describeError(event any) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		if e.ExceptionDetails.Exception != nil {
			return "exception: " + describe(e.ExceptionDetails.Exception)
		}
		return "exception: " + e.ExceptionDetails.Text
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			return "console.error: " + describe(e.Args...)
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			return fmt.Sprintf("%s: %s %s", e.Entry.Source, e.Entry.Text, e.Entry.URL)
		}
	}
	return ""
}

func describe(values ...*runtime.RemoteObject) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = value.Description
		if words[i] == "" {
			words[i] = string(value.Value)
		}
	}
	return strings.Join(words, " ")
}

func (p *Page) reportErrors() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, text := range slices.Compact(p.errors) {
		if !slices.ContainsFunc(p.expected, func(excuse string) bool { return strings.Contains(text, excuse) }) {
			p.t.Errorf("in the page: %s", text)
		}
	}
}
