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

	control *lobby.Console // nil for a visitor who may only look
	feed    feed
	changes int          // counts the changes to the status and the feed
	picked  uint16       // the ID of the person under the cursor, or 0
	secrets secretScreen // kept while it is closed, so that at most one question to another node is open

	largeMap bool      // the map takes most of the window, with the scores beside it
	arenaMap *arenaMap // nil while no map shows
	symbols  []mapSymbol

	column cache[columnState]
}

// A columnState is all that the panels beside the map are drawn from.
type columnState struct {
	changes          int
	picked           uint16
	now              time.Time
	hidden, largeMap bool
}

func newRoomScreen(c *console, room *lobby.Room) *roomScreen {
	control, _ := room.OpenConsole(c.actor) // a visitor who is refused may still look
	return &roomScreen{console: c, room: room, status: room.Status(), control: control}
}

func (s *roomScreen) title() string { return describe.Named(s.status) }

func (s *roomScreen) close() {
	if s.control != nil {
		s.control.Close()
	}
}

func (s *roomScreen) refresh() bool {
	status, err := s.room.StatusFor(s.actor)
	lost := ""
	switch {
	case err != nil:
		lost = describe.Error(err)
	case status.Closed:
		lost = "Room " + status.Code + " has closed."
	case s.control != nil && s.control.Revoked():
		lost = "Room " + status.Code + " has a new host token, so it is no longer yours."
	}
	if lost != "" {
		s.leave(s)
		s.warn(lost)
		return true
	}
	changed := !sameView(status, s.status)
	if changed {
		s.status = status
	}
	changed = s.readEvents() || changed
	if changed {
		s.changes++
		if indexOf(s.listed(), s.picked) < 0 { // the person has left, and the next key must not hit somebody else
			s.picked = 0
		}
	}
	return s.control != nil && s.arenaMap != nil && s.page() == screen(s) && s.moveSymbols() || changed
}

func (s *roomScreen) readEvents() bool {
	if s.control == nil {
		return false
	}
	events, missed := s.control.Events()
	s.feed.add(s.linesOf(events, missed, false))
	return len(events) > 0
}

func (s *roomScreen) moveSymbols() bool {
	before, sketch := s.symbols, s.control.Sketch()
	if sketch.Ground != s.arenaMap.arena {
		return true // drawing makes a new arenaMap
	}
	s.symbols = s.arenaMap.symbols(sketch.Marks, seatColoursOf(s.status))
	return !slices.Equal(before, s.symbols)
}

func (s *roomScreen) view(width, height int) []string {
	if s.status.Relay != nil {
		return s.relayView(width, height)
	}
	column := func(width int) []string {
		state := columnState{s.changes, s.picked, s.clock.shown, s.hidden, s.largeMap}
		return s.column.get(state, width, height, func() []string { return s.panels(width, height) })
	}
	s.largeMap = s.largeMap && s.hasMap() // the game may have changed
	if s.largeMap {
		left := max(width/2, width-84)
		return draw.Beside(s.mapPanel(left, height), column(width-left))
	}
	left := leftWidth(width)
	if left == width || !s.hasMap() {
		s.arenaMap = nil
		return column(width)
	}
	return draw.Beside(column(left), s.mapPanel(width-left, height))
}

// hasMap is false for a game in JavaScript.
func (s *roomScreen) hasMap() bool { return s.backend.Runner.Mode(s.status.Mode).Folder == nil }

// panels divides a column among the panels. The players get their lines first, then a few events, then the standings.
func (s *roomScreen) panels(width, height int) []string {
	const fewEvents, manyEvents = 5, 14
	const border, heading = 1, 1 // each panel adds one border, since it shares the other with its neighbour
	board := s.scoreboard(s.status)
	board.picked = s.picked
	if s.control != nil { // only the room's owner sees who watches
		board.people = s.status.Listed()
	}
	seats := heading + max(len(s.status.Table()), 2)

	top := s.statePanel(width)
	if !s.largeMap {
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
		shown := min(len(s.status.Standings), spare, protocol.MaxSeats)
		standings = standingsPanel(s.standings(), 0, width, draw.FrameHeight+heading+shown)
		rest -= len(standings) - border
	}
	return draw.Box(draw.Join(
		top, board.panel("Players", width, rows+draw.FrameHeight), standings, s.eventsPanel(width, rest+draw.FrameHeight),
	), width, height)
}

func (s *roomScreen) mapPanel(width, height int) []string {
	if s.control == nil {
		return s.arenaPanel(s.status.Mode, s.arenaOf(s.status), width, height)
	}
	sketch := s.control.Sketch()
	note := plain.Text(s.backend.Runner.Mode(s.status.Mode).Legend)
	if p := s.arenaMap; p == nil || p.arena != sketch.Ground || p.note != note || p.width != width || p.height != height {
		s.arenaMap = newArenaMap(sketch.Ground, note, width, height)
		s.symbols = s.arenaMap.symbols(sketch.Marks, seatColoursOf(s.status))
	}
	return s.arenaMap.with(s.symbols)
}
