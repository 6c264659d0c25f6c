package matchroom

import (
	"cmp"
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/protocol"
)

// standings are the totals of a room's matches, the best first. Views share them, so a change makes a copy.
type standings []protocol.Standing

func (s standings) find(id uint16) int {
	return slices.IndexFunc(s, func(row protocol.Standing) bool { return row.ID == id })
}

// with returns the standings with a further match of p's. If the table is full, a newcomer takes the last row.
func (s standings) with(p *person, score match.Score, won bool) standings {
	s, i := slices.Clone(s), s.find(p.ID)
	if i < 0 {
		i = min(len(s), protocol.MaxStandings-1)
		s = append(s[:i], protocol.Standing{ID: p.ID})
	}
	row := &s[i]
	row.Name, row.Matches, row.Score, row.Deaths = p.Name, row.Matches+1, row.Score+score.Points, row.Deaths+score.Deaths
	if won {
		row.Wins++
	}
	slices.SortStableFunc(s, func(a, b protocol.Standing) int {
		return cmp.Or(b.Wins-a.Wins, b.Score-a.Score, a.Deaths-b.Deaths)
	})
	return s
}

func (s standings) renamed(id uint16, name string) standings {
	if i := s.find(id); i >= 0 {
		s = slices.Clone(s)
		s[i].Name = name
	}
	return s
}

// countMatch adds the match that has just ended, for every person who has played in it. A person who left early has
// lost.
func (r *Room) countMatch() {
	m, places, counted := r.match, r.match.Places(), map[uint16]bool{}
	latestFirst := slices.Clone(r.absent)
	slices.Reverse(latestFirst)
	for _, p := range slices.Concat(r.people, latestFirst) {
		place, won := r.placeOf(p), false
		score := r.scoreFrom(place)
		switch seated := !p.gone && p.seated(); {
		case p.Bot || p.scoreClaimed || counted[p.ID], seated && places[p.Seat()] == 0:
			continue
		case seated:
			team := m.Settings().Mode.TeamOf(p.Seat())
			won = m.Winner() == &p.Member || team != "" && team == m.WinnerName()
		case !place.begun || score == (match.Score{}):
			continue
		case m.Settings().Mode.Rounds: // its points are lives, and whoever leaves is out
			score.Points = 0
		}
		counted[p.ID], r.standings = true, r.standings.with(p, score, won)
	}
}

// ResetStandings empties the standings.
func (r *Room) ResetStandings(_ room.Action, record func(room.Event)) *protocol.Refusal {
	r.standings = nil
	record(room.Event{})
	return nil
}
