package play

import (
	"fmt"
	"slices"
	"strconv"

	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

// result adds what follows a match to its table and the lines below that: the standings, the vote and the replay.
func (s *session) result(table, below []line) (_, _ []line) {
	c, client := &s.canvas, s.visit.client
	width := c.Width - panelMargins
	if seconds := client.Scores.Seconds; seconds > 0 {
		next := fmt.Sprintf("The next match starts in %d s.", seconds)
		below = append(append(below, nil, line{quiet(next + pick(s.canVote(), " Vote:", ""))}), flow(s.ballot(), width)...)
	}
	if link := s.replayLink(); link != "" {
		below = slices.Concat(below,
			paragraph(c, "Watch it: "+link, canvas.Quiet), paragraph(c, "Download: "+link+"/file", canvas.Quiet))
	}
	spare := c.Height - panelRows - len(below)
	if standings := s.standings(); widest(table)+gutter+widest(standings) <= width {
		table = beside(table, standings[:min(len(standings), max(spare, len(table)))])
	} else if spare -= len(table) + 1; spare > 1 {
		below = slices.Concat(below, []line{nil}, standings[:min(len(standings), spare)])
	}
	return table, below
}

func (s *session) replayLink() string { return safe([]byte(s.visit.client.Standings.Replay)) }

// standings begins with its headings, and is empty if there are no standings.
func (s *session) standings() (lines []line) {
	const nameWidth = 16
	columns := func(name string, matches, wins, score any) string {
		return fmt.Sprintf("%s %7v %4v %5v", padded(name, nameWidth), matches, wins, score)
	}
	client := s.visit.client
	for i, row := range client.Standings.Rows {
		if i == 0 {
			lines = append(lines, line{quiet(columns("STANDINGS", "MATCHES", "WINS", "SCORE"))})
		}
		ink := pick(row.Name == client.People.Self().Name, bright, normal)
		lines = append(lines, line{ink(columns(nameToShow(row.Name), row.Matches, row.Wins, row.Score))})
	}
	return lines
}

func (s *session) canVote() bool {
	v := &s.visit
	return v.has(protocol.FeaturePeople) && v.client.Scores.Over && v.client.Scores.Seconds > 0 && !s.replaying() &&
		(v.seated() || v.client.People.Self().Line > 0)
}

// candidates returns the arenas, beginning with the one just played.
func (s *session) candidates() []string {
	played := string(s.visit.client.Room.Arena)
	others := slices.DeleteFunc(s.visit.arenas(), func(name string) bool { return name == played })
	return append([]string{played}, others...)
}

// maxBallot arenas have a digit. The menu has the rest.
const maxBallot = 9

func (s *session) ballot() (pieces []line) {
	if !s.canVote() {
		return nil
	}
	people, arenas := &s.visit.client.People, s.candidates()
	for i, arena := range arenas[:min(len(arenas), maxBallot)] {
		label, votes := safe([]byte(arena))+pick(i == 0, " again", ""), 0
		for _, p := range people.Rows {
			if p.Vote == arena {
				votes++
			}
		}
		if votes > 0 {
			label += fmt.Sprintf(" (%d)", votes)
		}
		chosen := pick(people.Self().Vote == arena, good("["+label+"]"), normal(label))
		pieces = append(pieces, line{bright(strconv.Itoa(i+1) + " "), chosen})
	}
	return pieces
}

// pressToVote reports whether the key has been dealt with.
func (s *session) pressToVote(name string) bool {
	number, _ := strconv.Atoi(name)
	arenas := s.candidates()
	if number < 1 || number > len(arenas) {
		return false
	}
	s.visit.control(protocol.ActionVote, arenas[number-1])
	return true
}
