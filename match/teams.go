package match

import "sallyport/protocol"

// A TeamGame is a Game that teams win. A seat's team is the one that protocol.TeamOf gives, and the game's Winner is
// any seat of the team that has won.
type TeamGame interface {
	// TeamScores returns each team's points, valid until the game changes.
	TeamScores() []int
	TeamScoreSetter
}

// A TeamScoreSetter is a TeamGame, or an Observer's stand-in for one.
type TeamScoreSetter interface {
	// SetTeamScores takes each team's points.
	SetTeamScores(scores []int)
}

// SetTeamScores is for a match that goes on from an earlier one. It ignores scores that do not fit the mode.
func (m *Match) SetTeamScores(scores []int) {
	if g, ok := m.game.(TeamScoreSetter); ok && len(scores) > 0 && len(scores) == len(m.settings.Mode.Teams) {
		g.SetTeamScores(scores)
	}
}

// TeamOf returns the name of a seat's team, which is empty for a spectator and in a mode without teams.
func (m *Mode) TeamOf(seat protocol.Seat) string {
	if len(m.Teams) == 0 || seat == protocol.NoSeat {
		return ""
	}
	return m.Teams[protocol.TeamOf(seat, len(m.Teams))]
}

// TeamsIn returns the mode's teams, with their scores in one of its games.
func (m *Mode) TeamsIn(game Game) (teams []protocol.Team) {
	if g, ok := game.(TeamGame); ok {
		for i, score := range g.TeamScores() {
			teams = append(teams, protocol.Team{Name: m.Teams[i], Score: score})
		}
	}
	return teams
}

// Teams returns those of the match in play, if it has any.
func (m *Match) Teams() []protocol.Team {
	teams := m.settings.Mode.TeamsIn(m.rules)
	for i := range teams {
		if m.warming {
			teams[i].Score = 0
		}
	}
	return teams
}

// teamLeader returns a seat of the team that has the most points, or NoSeat if several do or nobody is left in it.
func teamLeader(scores []int, seated func(protocol.Seat) bool) protocol.Seat {
	best, tied := 0, false
	for team := 1; team < len(scores); team++ {
		if scores[team] >= scores[best] {
			best, tied = team, scores[team] == scores[best]
		}
	}
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if !tied && seated(seat) && protocol.TeamOf(seat, len(scores)) == best {
			return seat
		}
	}
	return protocol.NoSeat
}
