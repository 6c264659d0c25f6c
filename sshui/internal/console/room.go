package console

import (
	"slices"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// roomScreen shows one room live, and controls it if the lobby lets the visitor.
type roomScreen struct {
	*console
	room   *lobby.Room
	status *view.Room

	attending *lobby.Console // nil for someone who may only look
	feed      feed
	changes   int    // counts those to the status and the feed
	picked    uint16 // the ID of the person under the cursor, or 0
	secrets   inquiry[secrets]

	mapFirst bool  // the map has the window, with the scores beside it
	plan     *plan // nil while no map shows
	figures  []figure

	column cache[columnState]
}

// A columnState is all that the panels beside the map are drawn from.
type columnState struct {
	changes          int
	picked           uint16
	now              time.Time
	hidden, mapFirst bool
}

func newRoomScreen(c *console, room *lobby.Room) *roomScreen {
	s := &roomScreen{console: c, room: room, status: room.Status()}
	if attending, err := room.OpenConsole(c.actor); err == nil {
		s.attending = attending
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
	status, err := s.room.StatusFor(s.actor)
	switch {
	case err != nil:
		s.leave(s)
		s.warn(describe.Error(err))
		return true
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
	changed = s.readEvents() || changed
	if changed {
		s.changes++
		if !slices.Contains(ids(s.listed()), s.picked) { // or the next key would hit somebody else
			s.picked = 0
		}
	}
	return s.attending != nil && s.plan != nil && s.page() == screen(s) && s.moveFigures() || changed
}

func (s *roomScreen) readEvents() bool {
	if s.attending == nil {
		return false
	}
	events, missed := s.attending.Events()
	s.feed.add(s.linesOf(events, missed, false))
	return len(events) > 0
}

func (s *roomScreen) moveFigures() bool {
	before, sketch := s.figures, s.attending.Sketch()
	if sketch.Ground != s.plan.arena {
		return true // drawing makes a new plan
	}
	s.figures = s.plan.figures(sketch.Marks, paletteOf(s.status))
	return !slices.Equal(before, s.figures)
}

func (s *roomScreen) view(width, height int) []string {
	if s.status.Relay != nil {
		return s.relayView(width, height)
	}
	column := func(width int) []string {
		state := columnState{s.changes, s.picked, s.clock.shown, s.hidden, s.mapFirst}
		return s.column.get(state, width, height, func() []string { return s.panels(width, height) })
	}
	if s.mapFirst {
		left := max(width/2, width-84)
		return draw.Beside(s.mapPanel(left, height), column(width-left))
	}
	left := leftWidth(width)
	if left == width {
		s.plan = nil
		return column(width)
	}
	return draw.Beside(column(left), s.mapPanel(width-left, height))
}

// panels shares a column out. The seats come first, then a few events, and then what there is still room for.
func (s *roomScreen) panels(width, height int) []string {
	const fewEvents, manyEvents = 5, 14
	const border, heading = 1, 1 // a panel shares its other border
	board := s.scoreboard(s.status)
	board.people, board.picked = s.listed(), s.picked
	seats := heading + max(len(s.status.Players()), 2)

	top := s.statePanel(width)
	if !s.mapFirst {
		top = s.summaryPanel(width, true)
		if height-len(top) < seats+border+fewEvents+border {
			top = s.summaryPanel(width, false)
		}
	}
	rest := height - len(top) - border
	// Empty seats keep their lines where they can, so that nothing moves when people come and go.
	wanted := heading + max(protocol.MaxSeats, len(board.people))
	rows := min(max(rest-border-fewEvents, seats), wanted)
	if rest-rows <= border { // too little for even one event
		rows = rest
	}
	rest -= rows + border

	var standings []string
	if spare := rest - manyEvents - border - heading; spare > 0 && len(s.status.Standings) > 0 {
		standings = s.standingsPanel(0, width, draw.FrameHeight+heading+min(len(s.status.Standings), spare, protocol.MaxSeats))
		rest -= len(standings) - border
	}
	return draw.Box(draw.Join(
		top, board.panel("Players", width, rows+draw.FrameHeight), standings, s.eventsPanel(width, rest+draw.FrameHeight),
	), width, height)
}

func (s *roomScreen) mapPanel(width, height int) []string {
	if s.attending == nil {
		return s.arenaPanel(s.status.Mode, s.arenaOf(s.status), width, height)
	}
	sketch := s.attending.Sketch()
	note := plain.Text(s.backend.Runner.Mode(s.status.Mode).Legend)
	if p := s.plan; p == nil || p.arena != sketch.Ground || p.note != note || p.width != width || p.height != height {
		s.plan = newPlan(sketch.Ground, note, width, height)
		s.figures = s.plan.figures(sketch.Marks, paletteOf(s.status))
	}
	return s.plan.with(s.figures)
}
