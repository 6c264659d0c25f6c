package view

import (
	"cmp"
	"slices"

	"sallyport/protocol"
)

// ByResult orders the rows of a match, whatever their teams: the winner first, and last whoever takes no part.
func ByResult(a, b Person) int {
	byPlace := cmp.Compare(a.Place-1, b.Place-1) // 0 wraps round to the last
	return cmp.Or(byPlace, b.Score-a.Score, a.Deaths-b.Deaths, cmp.Compare(a.Seat, b.Seat))
}

// inTable orders the rows of the score table.
func (r *Room) inTable(a, b Person) int {
	teams := max(len(r.Teams), 1)
	byTeam := protocol.TeamOf(a.Seat, teams) - protocol.TeamOf(b.Seat, teams)
	if r.Gathering { // a warm-up's scores do not count, and would shuffle the list of who is ready
		return cmp.Or(byTeam, cmp.Compare(a.Seat, b.Seat))
	}
	return cmp.Or(byTeam, ByResult(a, b))
}

// Order puts the People and the Leavers of a room that is not yet published into their order. Of the Leavers it keeps
// those whose seats are held, and the best few. While the match goes on, those few must be ahead of somebody who plays.
func (r *Room) Order() {
	slices.SortStableFunc(r.People, func(a, b Person) int {
		if a.Seat == protocol.NoSeat || b.Seat == protocol.NoSeat {
			return cmp.Or(cmp.Compare(a.Seat, b.Seat), cmp.Compare(a.Line-1, b.Line-1)) // 0 wraps round to the last
		}
		return r.inTable(a, b)
	})
	slices.SortStableFunc(r.Leavers, ByResult)
	players, kept := r.Players(), r.Leavers[:0]
	for i, p := range r.Leavers {
		ahead := len(players) == 0 || slices.ContainsFunc(players, func(other Person) bool { return other.Place >= p.Place })
		if p.HeldSeconds > 0 || p.Place > 0 && i < protocol.MaxSeats && (ahead || r.Over) {
			kept = append(kept, p)
		}
	}
	r.Leavers = kept[:min(len(kept), protocol.MaxLeavers)]
}

// Table returns the rows of the score table: the players and the Leavers, by team and the leader first.
func (r *Room) Table() []Person {
	if len(r.Leavers) == 0 {
		return r.Players()
	}
	return slices.SortedStableFunc(slices.Values(slices.Concat(r.Players(), r.Leavers)), r.inTable)
}

// Listed returns the Table, and then the spectators.
func (r *Room) Listed() []Person { return slices.Concat(r.Table(), r.unseated()) }
