package console

import (
	"fmt"
	"slices"
	"strings"

	"sallyport/lobby"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// operatorActions are what can be done to the whole server.
func (c *console) operatorActions() []action {
	return []action{
		on(keySay, "say[ something in every room]", func() {
			c.askMessage("Say in every room", func(text string) bool {
				told, _, err := c.lobby.SayAll(c.actor, text)
				return c.report(err, "Said in "+describe.Counted(len(told), "room")+".")
			})
		}),
		on(keyAllowed, "allowed[ networks]", func() { c.push(&allowedScreen{console: c}) }),
		on(keyReload, "reload[ the arenas]", func() {
			found, err := c.lobby.Reload(c.actor)
			c.report(err, "The arenas have been read: "+plain.Text(found.String())+".")
		}),
		c.drainAction(),
	}
}

// healthScreen shows what the command server does.
type healthScreen struct {
	*console
	latest *backend.Report
	first  int // line in view
}

func (*healthScreen) title() string { return "details" }

func (s *healthScreen) actions() []action {
	backup := on(keyCopyCommand, "copy backup command", func() {
		s.copy("command for a backup", s.backend.BackupCommand())
	})
	return slices.Concat(s.operatorActions(), []action{backup}, s.moves("scroll", func(by int) { s.first += by }))
}

// refresh always reports a change, since the uptime has one.
func (s *healthScreen) refresh() bool {
	if report, err := s.backend.Report(s.actor); !s.failed(err) {
		s.latest = report
	}
	return true
}

func (s *healthScreen) view(width, height int) []string {
	const nameWidth = len("certificate  ")
	inner := width - draw.FrameWidth
	var lines []string
	add := func(name, text string, style draw.Style) {
		for _, row := range draw.Paragraph(text, style, inner-nameWidth) {
			lines, name = append(lines, draw.Fit(draw.Quiet(name), nameWidth)+row), ""
		}
	}
	for _, fact := range s.latest.Facts(s.clock.now()) {
		if fact.Bad {
			add(fact.Name, "! "+fact.Text, draw.Bad)
		} else {
			add(fact.Name, fact.Text, draw.Unstyled)
		}
	}
	operators := mapped(s.latest.Operators, func(key backend.Key) string { return s.called(key.ID, key.Name) })
	add("operators", strings.Join(operators, ", "), draw.Unstyled)
	lines = append(append(lines, ""), mapped(s.latest.Limits, func(l lobby.Limit) string { return gauge(l, inner) })...)
	s.first = within(s.first, len(lines)-(height-draw.FrameHeight)+1)
	return draw.Panel("This server", "", lines[s.first:], width, height)
}

// gauge returns a limit as a bar between its name and its figures.
func gauge(limit lobby.Limit, width int) string {
	const nameWidth, figuresWidth, widestBar = len("ssh-connections-per-address "), 22, 40
	bar, style := min(max(width-nameWidth-figuresWidth, 0), widestBar), draw.Accent
	if backend.Nearness(limit) != "" {
		style = draw.Warn
	}
	filled := min((limit.Used*bar+limit.Most-1)/max(limit.Most, 1), bar) // rounded up, so that any use shows
	filled = max(filled, 0)
	return draw.Fit(limit.Name, nameWidth) + style(strings.Repeat("█", filled)) +
		draw.Quiet(strings.Repeat("·", bar-filled)) +
		fmt.Sprintf(" %d of %d ", limit.Used, limit.Most) + style(backend.Nearness(limit))
}
