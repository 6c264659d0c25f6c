package console

import (
	"fmt"
	"slices"
	"strconv"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// historyScreen lists past matches, with the chosen one's scores. The history is on disk, so it is not polled.
type historyScreen struct {
	*console
	matches []lobby.Played
	chosen  int
}

func (c *console) historyAction() action {
	return on(keyHistory, "history[ and replays]", func() {
		if s := (&historyScreen{console: c}); s.load() {
			c.push(s)
		}
	})
}

func (*historyScreen) title() string { return "history" }

func (*historyScreen) refresh() bool { return false }

func (s *historyScreen) load() bool {
	matches, err := s.lobby.History(s.actor)
	if s.failed(err) {
		return false
	}
	if len(s.matches) > 0 {
		id := s.matches[s.chosen].ID
		s.chosen = max(slices.IndexFunc(matches, func(p lobby.Played) bool { return p.ID == id }), 0)
	}
	s.matches = matches
	return true
}

func (s *historyScreen) actions() []action {
	update := on(keyUpdate, "update[ the list]", func() { s.load() })
	if len(s.matches) == 0 {
		return []action{update}
	}
	played := s.matches[s.chosen]
	watching := s.refuse(onlyInBrowser, keyEnter, keyWatch)
	if request, err := s.backend.Runner.Replay(s.session, played); err == nil {
		watch := func() { s.start(request) }
		watching = []action{on(keyEnter, "watch[ in this terminal]", watch), on(keyWatch, "", watch)}
	}
	return slices.Concat(watching, []action{
		on(keyCopy, "copy link", func() { s.copy("replay's link", played.Link) }),
		on(keyCopyCommand, "copy command[ that fetches it]", func() { s.copy("command", s.fetchCommand(played)) }),
		update,
	}, s.moves("choose", func(by int) { s.chosen = within(s.chosen+by, len(s.matches)) }))
}

func (s *historyScreen) fetchCommand(played lobby.Played) string {
	return fmt.Sprintf("%s replay %s > %s.replay", s.backend.SSH, played.ID, played.Room)
}

func (s *historyScreen) view(width, height int) []string {
	const minListHeight, minScoresHeight = draw.FrameHeight + 3, draw.FrameHeight + 3 // a heading and two rows
	if len(s.matches) == 0 {
		return s.matchesPanel(width, height)
	}
	// These have no frame, so that they can be selected even on two lines.
	played := s.matches[s.chosen]
	ways := append(draw.Paragraph(played.Link, draw.Link, width-len(margin)),
		draw.Paragraph(s.fetchCommand(played), draw.Quiet, width-len(margin))...)
	if s.hidden {
		ways = []string{draw.Quiet(hiddenLink)}
	}
	ways = draw.Box(mapped(ways, func(line string) string { return margin + line }), width, len(ways))
	height -= len(ways)

	left, scores := leftWidth(width), min(playersHeight, height-minListHeight, height*2/3)
	switch {
	case left < width:
		return append(draw.Beside(s.matchesPanel(left, height), s.resultPanel(played, width-left, height)), ways...)
	case scores < minScoresHeight:
		return append(s.matchesPanel(width, height), ways...)
	}
	return slices.Concat(s.matchesPanel(width, height-scores), s.resultPanel(played, width, scores), ways)
}

var historyColumns = []draw.Column{
	{Heading: "  ENDED", Width: 14},
	{Heading: "ROOM", Width: 5},
	{Heading: "RESULT", Width: 20},
	{Heading: "MODE", Width: 10},
	{Heading: "ARENA", Width: 11},
	{Heading: "LENGTH", Width: 6, Right: true},
}

func (s *historyScreen) matchesPanel(width, height int) []string {
	var rows [][]string
	for _, p := range draw.Scroll(s.matches, s.chosen, max(height-draw.FrameHeight-1, 1)) {
		rows = append(rows, []string{
			choice(s.clock.date(p.Ended), p.ID == s.matches[s.chosen].ID), p.Room, describe.Result(p),
			plain.Text(p.Mode), plain.Text(p.Arena), describe.Length(p),
		})
	}
	note := ""
	if len(s.matches) > 0 {
		note = fmt.Sprintf("%d of %d", s.chosen+1, len(s.matches))
	}
	return listPanel("Past matches", note, "None has been played in a room of yours.", historyColumns, rows, 0,
		width, height)
}

func (c *console) resultPanel(played lobby.Played, width, height int) []string {
	var rows [][]string
	colours := palette(len(c.backend.Runner.Mode(played.Mode).Teams))
	for _, p := range played.Players {
		rows = append(rows, []string{
			colours.token(protocol.Seat(p.Seat)), plain.Text(p.Name), draw.Strong(strconv.Itoa(p.Score)), strconv.Itoa(p.Deaths),
			draw.Quiet(describe.Marks(view.Person{Person: protocol.Person{Bot: p.Bot}, Team: p.Team})),
		})
	}
	note := describe.Result(played)
	if hidden := len(rows) - (height - draw.FrameHeight - 1); hidden > 0 {
		note += fmt.Sprintf(", %d more played", hidden)
	}
	called := c.backend.Runner.Columns(played.Mode)
	return listPanel("Scores", note, "Nobody played.", []draw.Column{
		{Width: 1},
		{Heading: "NAME", Width: draw.Widest(rows, 1, 16, width/2)},
		{Heading: called.Score, Width: max(draw.Width(called.Score), 5), Right: true},
		{Heading: called.Deaths, Width: max(draw.Width(called.Deaths), 6), Right: true},
		{Width: draw.Widest(rows, 4, 0, width)},
	}, rows, 0, width, height)
}
