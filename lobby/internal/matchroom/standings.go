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

func (s standings) renamed(id uint16, name string) standings {
	if i := s.find(id); i >= 0 {
		s = slices.Clone(s)
		s[i].Name = name
	}
	return s
}

// plus adds a match for every person who has a place in it. With times -1 it takes the match out again.
func (s standings) plus(result *match.Result, times int) standings {
	s = slices.Clone(s)
	for _, p := range result.Players {
		if p.Bot || p.Place == 0 {
			continue
		}
		if s.find(p.ID) < 0 {
			s = append(s, protocol.Standing{ID: p.ID})
		}
		row := &s[s.find(p.ID)]
		row.Name, row.Matches = p.Name, row.Matches+times
		row.Score, row.Deaths = row.Score+times*p.Points, row.Deaths+times*p.Deaths
		if result.Won(p) {
			row.Wins += times
		}
	}
	return slices.DeleteFunc(s, func(row protocol.Standing) bool { return row.Matches <= 0 })
}

// recount corrects the standings if a player of the match that is over has been given another ID.
func (r *Room) recount(before *match.Result) {
	if now := r.match.Result(); len(r.standings) > 0 && !slices.Equal(now.Players, before.Players) {
		r.standings = r.standings.plus(before, -1)
		r.countMatch(&now)
	}
}

// countMatch adds a match to the standings, and keeps them in order and within their limit.
func (r *Room) countMatch(result *match.Result) {
	s, played := r.standings.plus(result, 1), map[uint16]bool{}
	for _, p := range result.Players {
		played[p.ID] = p.Place > 0
	}
	slices.SortStableFunc(s, func(a, b protocol.Standing) int {
		return cmp.Or(b.Wins-a.Wins, b.Score-a.Score, a.Deaths-b.Deaths)
	})
	// A full table drops the lowest of those who are not in the room, and first of those who have not just played.
	for _, sparesPlayers := range []bool{true, false} {
		for i := len(s) - 1; i >= 0 && len(s) > protocol.MaxStandings; i-- {
			if r.present(s[i].ID) == nil && (!sparesPlayers || !played[s[i].ID]) {
				s = slices.Delete(s, i, i+1)
			}
		}
	}
	r.standings = s
}

// ResetStandings empties the standings.
func (r *Room) ResetStandings(_ room.Action, record func(room.Event)) *protocol.Refusal {
	r.standings = nil
	record(room.Event{})
	return nil
}
