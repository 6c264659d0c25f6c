package matchroom

import (
	"cmp"
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

// standings go by name, since nothing else lasts through an evening: tabs get closed, and tokens with them. Their
// rows are copied before a change, since a Status shares them.
type standings struct {
	protocol.Standings
	stale bool // the clients have older ones
}

func (s *standings) find(name string) int {
	return slices.IndexFunc(s.Rows, func(row protocol.Standing) bool { return names.Same(row.Name, name) })
}

// add counts a match. If the table is full, a new name takes the place of the last.
func (s *standings) add(name string, score match.Score, won bool) {
	s.Rows = slices.Clone(s.Rows)
	i := s.find(name)
	if i < 0 {
		i = min(len(s.Rows), protocol.MaxStandings-1)
		s.Rows = append(s.Rows[:i], protocol.Standing{})
	}
	row := &s.Rows[i]
	row.Name, row.Matches, row.Score, row.Deaths = name, row.Matches+1, row.Score+score.Points, row.Deaths+score.Deaths
	if won {
		row.Wins++
	}
	slices.SortStableFunc(s.Rows, func(a, b protocol.Standing) int {
		return cmp.Or(b.Wins-a.Wins, b.Score-a.Score, a.Deaths-b.Deaths)
	})
}

// rename takes a row along to a new name, unless that has one of its own.
func (s *standings) rename(from, to string) {
	if i, taken := s.find(from), s.find(to); i >= 0 && (taken < 0 || taken == i) {
		s.Rows = slices.Clone(s.Rows)
		s.Rows[i].Name, s.stale = to, true
	}
}

// countMatch adds the match that has just ended, for every person who has played in it. Leaving early loses it.
func (r *Room) countMatch() {
	m, places, counted := r.match, r.match.Places(), map[string]bool{}
	count := func(name string, score match.Score, won bool) {
		if key := names.Key(name); !counted[key] {
			counted[key] = true
			r.standings.add(name, score, won)
		}
	}
	countPart := func(name string, place lastPlace) {
		score := r.scoreFrom(place)
		if !place.begun || score == (match.Score{}) {
			return
		}
		if m.Settings().Mode.Rounds { // its points are lives, and whoever leaves is out
			score.Points = 0
		}
		count(name, score, false)
	}
	for _, p := range r.people {
		switch seated := p.Seat() != protocol.NoSeat; {
		case p.Bot:
		case seated && places[p.Seat()] > 0:
			team := m.Settings().Mode.TeamOf(p.Seat())
			count(p.Name, m.Score(&p.Member), m.Winner() == &p.Member || team != "" && team == m.WinnerName())
		case !seated:
			countPart(p.Name, p.lastPlace)
		}
	}
	for _, d := range slices.Backward(r.departed) {
		if !d.scoreClaimed {
			countPart(d.name, d.lastPlace)
		}
	}
}

func (r *Room) sendStandings() {
	r.standings.stale = false
	r.broadcast(r.standings.Append(nil))
}

// ResetStandings starts the evening afresh.
func (r *Room) ResetStandings(_ string, record func(room.Event)) *protocol.Refusal {
	r.standings.Rows = nil
	r.sendStandings()
	record(room.Event{})
	return nil
}
