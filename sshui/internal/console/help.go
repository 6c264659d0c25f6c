package console

import (
	"slices"

	"sallyport/sshui/internal/draw"
)

// helpScreen lists all the keys of the screen below it.
type helpScreen struct {
	*console
	listed []action
	first  int
}

func newHelpScreen(c *console) *helpScreen {
	listed := slices.Concat(c.top().actions(), c.commonActions(), []action{on("ctrl+c", "quit at once", nil)})
	return &helpScreen{console: c, listed: slices.DeleteFunc(listed, func(a action) bool { return a.brief == "" })}
}

func (*helpScreen) title() string { return "help" }

func (s *helpScreen) actions() []action {
	return append(s.moveActions("scroll", func(by int) { s.first += by }), on(keyHelp, "", s.pop))
}

func (s *helpScreen) view(width, height int) []string {
	const keyWidth, columnWidth = 10, 38
	var lines []string
	for _, a := range s.listed {
		lines = append(lines, draw.Fit(draw.Accent(a.label), keyWidth)+a.about)
	}
	innerWidth, innerHeight := width-draw.FrameWidth, height-draw.FrameHeight
	if half := (len(lines) + 1) / 2; innerWidth >= 2*columnWidth {
		lines = draw.Beside(draw.Box(lines, columnWidth, half), draw.Box(lines[half:], columnWidth, half))
	}
	s.first = clampIndex(s.first, len(lines)-innerHeight+1)
	return draw.Panel("Keys", "", draw.Centre(lines[s.first:], innerWidth, innerHeight), width, height)
}
