package console

import (
	"slices"

	"sallyport/match/view"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
)

// lobbyScreen lists the rooms, over a glance at the chosen one.
type lobbyScreen struct {
	*console
	rooms  []*view.Room
	chosen int
}

func (*lobbyScreen) title() string { return "lobby" }

func (s *lobbyScreen) actions() []action {
	if len(s.rooms) == 0 {
		return append(s.hostingActions(), s.historyAction())
	}
	return slices.Concat(
		s.hostingActions(),
		[]action{on(keyEnter, "open", func() { s.open(s.rooms[s.chosen].Code) })},
		s.gameActions(s.rooms[s.chosen]),
		[]action{s.historyAction()},
		s.moves("choose", func(by int) { s.chosen = within(s.chosen+by, len(s.rooms)) }))
}

func (s *lobbyScreen) choose(code string) {
	s.chosen = max(slices.IndexFunc(s.rooms, func(r *view.Room) bool { return r.Code == code }), 0)
}

func (s *lobbyScreen) refresh() bool {
	before, rooms := s.rooms, s.lobby.Rooms(s.actor)
	if slices.EqualFunc(rooms, before, same) {
		return false
	}
	s.rooms = rooms
	if len(before) > 0 {
		s.choose(before[s.chosen].Code)
	}
	return true
}

func (s *lobbyScreen) view(width, height int) []string {
	const minRoomsHeight = 6 // the open match and two of one's own
	if len(s.rooms) == 0 || height < minRoomsHeight+playersHeight {
		return s.roomsPanel(width, height)
	}
	room, left := s.rooms[s.chosen], leftWidth(width)
	block := append(
		s.roomsPanel(left, height-playersHeight),
		s.playersGlance(room, left, playersHeight)...)
	if left == width {
		return block
	}
	return draw.Beside(block, s.arenaGlance(room, width-left, height))
}

var roomColumns = []draw.Column{
	{Heading: "  CODE", Width: 7},
	{Heading: "STATE", Width: stateWidth},
	{Heading: "PLAYERS", Width: 7, Right: true},
	{Heading: "LEFT", Width: 6, Right: true},
	{Heading: " ARENA", Width: 14},
	{Heading: "MODE", Width: 10},
	{Width: 7},
}

func (s *lobbyScreen) roomsPanel(width, height int) []string {
	var rows [][]string
	hosting := false
	for i, r := range s.rooms {
		access := "public"
		if private(r) {
			access, hosting = "private", true
		}
		rows = append(rows, []string{
			choice(r.Code, i == s.chosen), stateLabel(r), describe.Seats(r), describe.Clock(r),
			" " + describe.Arena(r), r.Mode, draw.Quiet(access),
		})
	}
	width, height = width-draw.FrameWidth, height-draw.FrameHeight
	lines := draw.Table(roomColumns, draw.Scroll(rows, s.chosen, height-1), width)
	if !hosting {
		invitation := []string{"Press " + draw.Accent("n") + " to host a room of your own."}
		if s.fingerprint == "" {
			invitation = append(invitation, "Had one already? Press "+draw.Accent("C")+" and paste its host token.")
		}
		lines = append(lines, draw.Middle(invitation, width, height-len(lines))...)
	}
	return draw.Panel("Rooms", "", lines, width+draw.FrameWidth, height+draw.FrameHeight)
}

// playersGlance and arenaGlance are a list's glance at its chosen room.
func (c *console) playersGlance(room *view.Room, width, height int) []string {
	if room.Relay != nil {
		return peersPanel("Peers in "+room.Code, room, 0, width, height)
	}
	return c.scoreboard(room).panel("Players in "+room.Code, width, height)
}

func (c *console) arenaGlance(room *view.Room, width, height int) []string {
	if room.Relay != nil {
		return draw.Box(trafficPanel(room.Relay, width), width, height)
	}
	return c.arenaPanel(room.Mode, c.arenaOf(room), width, height)
}
