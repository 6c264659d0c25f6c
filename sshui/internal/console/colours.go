package console

import (
	"strconv"

	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// A seatColours colours seats. Its value is the number of teams, and without teams each seat has its own colour.
type seatColours int

func seatColoursOf(room *view.Room) seatColours { return seatColours(len(room.Teams)) }

// of returns the index of a seat's team, or 0 without teams.
func (p seatColours) of(seat protocol.Seat) int { return protocol.TeamOf(seat, max(int(p), 1)) }

func (p seatColours) tint(seat protocol.Seat, text string) string {
	if p > 0 {
		return draw.TeamTint(p.of(seat), text)
	}
	return draw.Tint(int(seat), text)
}

// token returns a player's coloured number, for the map and the scoreboard.
func (p seatColours) token(seat protocol.Seat) string {
	if p > 0 {
		return draw.TeamToken(p.of(seat), strconv.Itoa(int(seat)+1))
	}
	return draw.Token(int(seat), strconv.Itoa(int(seat)+1))
}

func teamLabel(team int, name string) string {
	return draw.TeamTint(team, draw.TeamShapes[team%len(draw.TeamShapes)]+" "+plain.Text(name))
}

// teamScores returns each team and its score, after a gap.
func teamScores(room *view.Room) (scores string) {
	for i, team := range room.Teams {
		scores += "  " + teamLabel(i, team.Name) + " " + draw.Strong(strconv.Itoa(team.Score))
	}
	return scores
}
