package console

import (
	"fmt"
	"strconv"

	"sallyport/lobby"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// standingsScreen shows the totals of a room's matches.
type standingsScreen struct {
	room  *roomScreen
	first int // the first row in view
}

func (*standingsScreen) title() string { return "standings" }

func (s *standingsScreen) actions() []action {
	all := s.room.moveActions("scroll", func(by int) { s.first += by })
	if s.room.control == nil || len(s.room.status.Standings) == 0 {
		return all
	}
	return append(all, on(keyReset, "reset[ the standings]", func() {
		s.room.confirmDo("Reset", "Start the standings afresh? Past matches stay in the history.",
			lobby.ResetStandings, "The standings start afresh.")
	}))
}

func (s *standingsScreen) view(width, height int) []string {
	s.first = clampIndex(s.first, len(s.room.status.Standings)-(height-draw.FrameHeight-1)+1)
	return s.room.standingsPanel(s.first, width, height)
}

func (s *roomScreen) standingsPanel(first, width, height int) []string {
	var rows [][]string
	for i, row := range s.status.Standings {
		rows = append(rows, []string{
			draw.Quiet(strconv.Itoa(i + 1)), plain.Text(row.Name), draw.Strong(strconv.Itoa(row.Wins)),
			strconv.Itoa(row.Matches), strconv.Itoa(row.Score), strconv.Itoa(row.Deaths),
		})
	}
	note := ""
	if fit := height - draw.FrameHeight - 1; fit < len(rows) {
		note = fmt.Sprintf("%d of %d", fit, len(rows))
	}
	return listPanel("Standings", note, "No match has been counted yet.", []draw.Column{
		{Width: 3, Right: true},
		{Heading: "NAME", Width: draw.Widest(rows, 1, 12, width/2)},
		{Heading: "WINS", Width: 4, Right: true},
		{Heading: "MATCHES", Width: 7, Right: true},
		{Heading: "SCORE", Width: 5, Right: true},
		{Heading: "DEATHS", Width: 6, Right: true},
	}, rows[first:], 0, width, height)
}
