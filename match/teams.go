package match

import "sallyport/protocol"

// SetTeamScores sets the teams' points, for a match that continues an earlier match. It ignores scores that do not fit
// the mode.
func (m *Match) SetTeamScores(scores []int) {
	if len(scores) > 0 && len(scores) == len(m.game.TeamScores()) {
		m.calls.SetTeamScores(scores)
	}
}

// TeamOf returns the name of a seat's team, which is empty for a spectator and in a mode without teams.
func (m *Mode) TeamOf(seat protocol.Seat) string {
	if len(m.Teams) == 0 || seat == protocol.NoSeat {
		return ""
	}
	return m.Teams[protocol.TeamOf(seat, len(m.Teams))]
}

// Teams returns the mode's teams, with their scores in the game.
func (r *Runner) Teams() (teams []protocol.Team) {
	for i, score := range r.TeamScores() {
		teams = append(teams, protocol.Team{Name: r.teamNames[i], Score: score})
	}
	return teams
}

// Teams returns the teams of the match in play, if it has any.
func (m *Match) Teams() []protocol.Team {
	teams := m.game.Teams()
	for i := range teams {
		if m.warming {
			teams[i].Score = 0
		}
	}
	return teams
}
