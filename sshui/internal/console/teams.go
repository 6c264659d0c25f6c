package console

import (
	"strconv"

	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// A palette is the number of teams. With none, each seat has a colour of its own.
type palette int

func paletteOf(room *view.Room) palette { return palette(len(room.Teams)) }

// of returns a seat's team, which is the first if there are none.
func (p palette) of(seat protocol.Seat) int { return protocol.TeamOf(seat, max(int(p), 1)) }

func (p palette) tint(seat protocol.Seat, text string) string {
	if p > 0 {
		return draw.TeamTint(p.of(seat), text)
	}
	return draw.Tint(int(seat), text)
}

// token stands for a player on the map and on the scoreboard.
func (p palette) token(seat protocol.Seat) string {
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
