package play

import (
	"cmp"
	"fmt"
	"slices"

	"sallyport/protocol"
	"sallyport/protocol/names"
	"sallyport/sshui/internal/plain"
)

// nameCells holds the longest name in a narrow script, and a bot's mark.
const nameCells = 22

func nameToShow(name string) string { return plain.Clip(name, names.MaxLength) }

// updateNames fills in the scene's names. Scores has only their ASCII aliases, which People translates.
func (s *session) updateNames() {
	c := s.visit.client
	s.scene.Names, s.scene.Teams = [protocol.MaxSeats]string{}, len(c.People.Teams)
	for _, row := range c.Scores.Rows[:c.Scores.Count] {
		name := nameToShow(c.People.NameOf(row.Name)) + pick(row.Bot, " [bot]", "")
		if s.scene.Teams > 0 {
			name = teamLooks[protocol.TeamOf(row.Seat, s.scene.Teams)].shape + " " + name
		}
		s.scene.Names[row.Seat] = name
	}
}

// rowsInOrder returns the players by team, and then by place.
func (s *session) rowsInOrder() []protocol.ScoreRow {
	c := s.visit.client
	team := func(row protocol.ScoreRow) int { return protocol.TeamOf(row.Seat, max(s.scene.Teams, 1)) }
	place := func(row protocol.ScoreRow) uint8 { return c.People.InSeat(row.Seat).Place - 1 } // 0 wraps to last
	return slices.SortedStableFunc(slices.Values(c.Scores.Rows[:c.Scores.Count]), func(a, b protocol.ScoreRow) int {
		if s.gathering() { // or the list would shuffle as they shoot
			return cmp.Compare(team(a), team(b))
		}
		return cmp.Or(cmp.Compare(team(a), team(b)), cmp.Compare(place(a), place(b)), cmp.Compare(b.Score, a.Score))
	})
}

func (s *session) swatch(seat protocol.Seat) span { return span{"█ ", s.scene.Color(seat)} }

func (s *session) role(seat protocol.Seat) string {
	switch c := s.visit.client; seat {
	case c.Welcome.Seat:
		return "you"
	case c.Room.Host:
		return "host"
	}
	return ""
}

// teamScores is empty without teams.
func (s *session) teamScores() (l line) {
	for i, team := range s.visit.client.People.Teams {
		look := teamLooks[i]
		l = append(l, span{fmt.Sprintf("%s %s %d  ", look.shape, nameToShow(team.Name), team.Score), look.color})
	}
	return l
}

// watchers counts the spectators, and names those in line for a seat as far as two rows go.
func (s *session) watchers(width int) []line {
	c := s.visit.client
	if c.Scores.Spectators == 0 {
		return nil
	}
	pieces := []line{{quiet(fmt.Sprintf("%d watching", c.Scores.Spectators))}}
	waiting := slices.DeleteFunc(slices.Clone(c.People.Rows), func(p protocol.Person) bool { return p.Line == 0 })
	slices.SortFunc(waiting, func(a, b protocol.Person) int { return cmp.Compare(a.Line, b.Line) })
	for i, p := range waiting {
		pieces = append(pieces, line{quiet(fmt.Sprintf("%s%d ", pick(i == 0, "In line: ", ""), p.Line)),
			normal(nameToShow(p.Name))})
	}
	lines := flow(pieces, width)
	return lines[:min(len(lines), 2)]
}

// scoreTable begins with its headings.
func (s *session) scoreTable(withPings bool) []line {
	client := s.visit.client
	var pings [protocol.MaxSeats]string
	for _, row := range client.Pings.Rows[:client.Pings.Count] {
		pings[row.Seat] = fmt.Sprintf("%d ms", row.RoundTripMs)
	}
	columns := func(name string, score, deaths any, ping, remember string) string {
		text := fmt.Sprintf("%s %5v %6v", padded(name, nameCells), score, deaths)
		return text + pick(withPings, fmt.Sprintf(" %7s  %-4s", ping, remember), "")
	}
	score, deaths := s.game.Columns()
	lines := []line{{quiet("  " + columns("", score, deaths, "PING", ""))}}
	for _, row := range s.rowsInOrder() {
		text := columns(s.scene.Names[row.Seat], row.Score, row.Deaths,
			pick(row.Bot, "", pings[row.Seat]), pick(row.Away, "away", s.role(row.Seat)))
		lines = append(lines, line{s.swatch(row.Seat), pick(row.Seat == client.Welcome.Seat, bright, normal)(text)})
	}
	return lines
}

// scoreboard is also the room's screen after a match.
func (s *session) scoreboard() panel {
	c, scores := &s.canvas, &s.visit.client.Scores
	result := scores.Over && !s.replaying()
	p := panel{s.scoreboardTitle(), s.scoreTable(!result && !s.replaying())}
	var below []line
	if teams := s.teamScores(); teams != nil {
		below = append(below, teams)
	}
	below = append(below, s.watchers(max(widest(p.lines), c.Width/2))...)
	if s.replayEnded() {
		below = append(below, line{bright("p"), quiet(" plays it again")})
	} else if result {
		p.lines, below = s.result(p.lines, below)
	}
	p.lines = append(p.lines, below...)
	if len(p.lines)-len(below) > c.Height-panelRows {
		p.lines = p.lines[1:] // the players matter more than the headings
	}
	return p
}

func (s *session) scoreboardTitle() string {
	switch c := s.visit.client; {
	case !c.Scores.Over:
		return pick(s.replayEnded(), "Cut short", "Scores")
	case c.Scores.Winner == protocol.NoSeat:
		return "A draw"
	case s.scene.Teams > 0:
		return "Team " + nameToShow(string(c.Scores.WinnerName)) + " wins"
	default:
		return nameToShow(c.People.NameOf(c.Scores.WinnerName)) + " wins"
	}
}
