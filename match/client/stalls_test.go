package client

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sallyport/tools/spec"
)

// The browser's tests replay this file. A row is a frame: its time in ms, the applied of the snapshot that came just
// before it or -1, and whether the link is then bad.
func TestWhenALinkIsBad(t *testing.T) {
	var (
		s       stalls
		nowMs   int
		applied int
		rows    []string
	)
	const up, down = true, false
	frames := func(ms, everyMs int, snapshots, applying bool) {
		for end := nowMs + ms; nowMs < end; {
			nowMs += everyMs
			now, told := time.Duration(nowMs)*time.Millisecond, -1
			if applying {
				applied++
			}
			if snapshots {
				told = applied
				s.observe(now, uint32(told), true)
			}
			s.advance(now)
			rows = append(rows, fmt.Sprintf("[%d,%d,%v]", nowMs, told, s.bad()))
		}
	}
	clean := func(ms int) { frames(ms, 90, true, true) }
	stall := func(ms int, upward bool) { frames(ms, 30, upward, !upward) }
	for _, c := range []struct {
		what string
		do   func()
		bad  bool
	}{
		{"a clean link", func() { clean(1000) }, false},
		{"slow frames, each before its snapshots", func() { frames(2000, 200, false, true); clean(100) }, false},
		{"two stalls", func() { stall(120, up); clean(500); stall(150, down); clean(500) }, false},
		{"a third", func() { stall(120, up); clean(500) }, true},
		{"ten seconds after the first", func() { clean(8500) }, false},
		{"a stall that lasts", func() { clean(2000); stall(600, down) }, true},
		{"its end", func() { clean(100) }, false},
	} {
		c.do()
		if s.bad() != c.bad {
			t.Errorf("after %s, bad is %v", c.what, s.bad())
		}
	}
	spec.Golden(t, "testdata/stalls.json", []byte("["+strings.Join(rows, ",\n")+"]\n"))
}
