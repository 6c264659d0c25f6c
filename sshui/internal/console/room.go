package console

import (
	"fmt"
	"slices"
	"strings"

	"sallyport/lobby"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
)

// maxFeed fills the tallest window.
const maxFeed = 100

// roomScreen shows one room live, and controls it if the lobby lets the visitor.
type roomScreen struct {
	*console
	room   *lobby.Room
	status *lobby.Status

	attending *lobby.Console // nil for someone who may only look
	feed      []line
	fed       int // lines ever added to feed

	people  inquiry[[]lobby.Visitor]
	secrets inquiry[secrets]

	mapFirst bool  // the map has the window, with the scores beside it
	plan     *plan // nil while no map shows
	figures  []figure

	summary, players cache[*lobby.Status]
	events           cache[int]
}

func newRoomScreen(c *console, room *lobby.Room) *roomScreen {
	s := &roomScreen{console: c, room: room, status: room.Status()}
	if attending, err := room.Attend(c.actor); err == nil {
		s.attending = attending
		s.people.room, s.people.ask = room, func() ([]lobby.Visitor, error) { return room.Visitors(c.actor) }
		s.secrets.room, s.secrets.ask = room, func() (secrets, error) { return secretsOf(attending) }
	}
	return s
}

func (s *roomScreen) title() string { return s.status.Code }

func (s *roomScreen) close() {
	if s.attending != nil {
		s.attending.Close()
	}
}

func (s *roomScreen) refresh() bool {
	status := s.room.Status()
	switch {
	case status.Closed:
		s.leave(s)
		s.warn("Room " + status.Code + " has closed.")
		return true
	case s.attending != nil && s.attending.Revoked():
		s.leave(s)
		s.warn("Room " + status.Code + " has a new host token, so it is no longer yours.")
		return true
	}
	changed := !same(status, s.status)
	if changed {
		s.status = status
	}
	if s.attending == nil {
		return changed
	}
	moved := s.plan != nil && s.page() == screen(s) && s.moveFigures()
	return s.readEvents() || changed || moved
}

func (s *roomScreen) readEvents() bool {
	lines := s.readLines(s.attending.Tail, false)
	s.feed = append(s.feed, lines...)
	s.feed, s.fed = s.feed[max(len(s.feed)-maxFeed, 0):], s.fed+len(lines)
	return len(lines) > 0
}

func (s *roomScreen) moveFigures() bool {
	before, sketch := s.figures, s.attending.Sketch()
	if sketch.Ground != s.plan.arena {
		return true // drawing makes a new plan
	}
	s.figures = s.plan.figures(sketch.Marks)
	return !slices.Equal(before, s.figures)
}

func (s *roomScreen) view(width, height int) []string {
	if s.status.Relay != nil {
		return s.relayView(width, height)
	}
	if s.mapFirst {
		left := max(width/2, width-84)
		return draw.Beside(s.mapPanel(left, height), s.column(width-left, height, s.statePanel(width-left)))
	}
	left := leftWidth(width)
	tall := height >= playersHeight+5 // the large code costs a line, which the players need more
	column := s.column(left, height, s.summary.get(s.status, left, height, func() []string {
		return s.summaryPanel(left, tall)
	}))
	if left == width {
		s.plan = nil
		return column
	}
	return draw.Beside(column, s.mapPanel(width-left, height))
}

// column puts the players and the events under a panel.
func (s *roomScreen) column(width, height int, above []string) []string {
	const fewEvents = draw.FrameHeight + 6
	rest := height - len(above)
	// Empty seats give their lines to the events, where those are short of them.
	seats := min(max(rest-fewEvents, draw.FrameHeight+1+max(len(s.status.Players), 2)), playersHeight)
	if rest-seats <= draw.FrameHeight { // too little for even one event
		seats = rest
	}
	return slices.Concat(
		above,
		s.players.get(s.status, width, seats, func() []string {
			return playersPanel("Players", s.status, s.runner.Columns(s.status.Mode), width, seats)
		}),
		s.events.get(s.fed, width, rest-seats, func() []string { return s.eventsPanel(width, rest-seats) }),
	)[:height]
}

func (s *roomScreen) mapPanel(width, height int) []string {
	sketch, legend := &lobby.Sketch{Ground: s.arenaOf(s.status)}, ""
	if s.attending != nil {
		sketch, legend = s.attending.Sketch(), "× down  • in flight"
	}
	if s.plan == nil || s.plan.arena != sketch.Ground || s.plan.width != width || s.plan.height != height {
		s.plan = newPlan(sketch.Ground, legend, width, height)
		s.figures = s.plan.figures(sketch.Marks)
	}
	return s.plan.with(s.figures)
}

func (s *roomScreen) progress() string {
	return stateLabel(s.status) + "  " + draw.Strong(describe.Progress(s.status))
}

func (s *roomScreen) statePanel(width int) []string {
	lines := append([]string{s.progress()}, s.behind(width-draw.FrameWidth)...)
	return draw.Panel(s.status.Code, s.status.Mode, lines, width, len(lines)+draw.FrameHeight)
}

// behind returns the lines that say that the server is late with its ticks, if it is.
func (s *roomScreen) behind(width int) []string {
	if warning := describe.Behind(s.status); warning != "" {
		return draw.Paragraph("! "+warning, draw.Bad, width)
	}
	return nil
}

// summaryPanel is as tall as it has to be, because a link that is cut short is of no use.
func (s *roomScreen) summaryPanel(width int, large bool) []string {
	const label, gap = "Invite ", 3
	inner := width - draw.FrameWidth
	code := draw.Large(s.status.Code)
	codeWidth := draw.Width(code[0]) + gap
	beside := inner - codeWidth

	lines := []string{draw.Spread(draw.Quiet("Code   ")+draw.Accent(s.status.Code), s.progress(), inner)}
	invite := draw.Paragraph(s.status.Invite, draw.Link, inner-len(label))
	for i := range invite {
		invite[i] = strings.Repeat(" ", len(label)) + invite[i]
	}
	invite[0] = draw.Quiet(label) + invite[0][len(label):]
	if large && width >= fullScoreboard {
		facts := []string{draw.Spread(draw.Quiet("Code   ")+draw.Accent(s.status.Code), s.progress(), beside), s.door()}
		if len(invite) == 1 && len(label)+draw.Width(s.status.Invite) <= beside {
			facts, invite = slices.Insert(facts, 1, invite[0]), nil
		}
		for i := range code {
			code[i] = draw.Accent(code[i])
		}
		lines = draw.Beside(draw.Box(code, codeWidth, len(code)), draw.Box(facts, beside, len(code)))
	} else if s.status.Locked {
		invite = append(invite, s.door())
	}
	lines = slices.Concat(lines, invite, s.behind(inner))
	if s.attending != nil && s.fingerprint == "" && s.status.Relay == nil {
		lines = append(lines, draw.Paragraph("You have no key, so only the host token gets you back here. Press h.",
			draw.Warn, inner)...)
	}
	return draw.Panel("Room", describe.Rules(s.status), lines, width, len(lines)+draw.FrameHeight)
}

// door says who can come in.
func (s *roomScreen) door() string {
	facts := []string{"open"}
	if s.status.Locked {
		facts[0] = draw.Warn("locked")
	}
	if s.status.Bots > 0 {
		facts = append(facts, fmt.Sprintf("%s bots fill to %d", s.status.Skill, s.status.Bots))
	}
	if s.status.Keep {
		facts = append(facts, "kept")
	}
	return draw.Quiet("Door   ") + strings.Join(facts, ", ")
}

func (s *roomScreen) eventsPanel(width, height int) []string {
	inner := max(height-draw.FrameHeight, 0)
	if s.attending == nil {
		private := []string{draw.Quiet("The events of this room are not public.")}
		return draw.Panel("Events", "", draw.Middle(private, width-draw.FrameWidth, inner), width, height)
	}
	note, stamped := "", width >= fullScoreboard
	if stamped {
		note = "UTC"
	}
	return draw.Panel("Events", note, names(s.feed[max(len(s.feed)-inner, 0):], func(l line) string {
		if !stamped {
			l.stamp = ""
		}
		return l.styled()
	}), width, height)
}
