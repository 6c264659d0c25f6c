package match

import (
	"math"

	"sallyport/protocol"
)

// Places are by seat, from 1. Equals share a place, and whoever takes no part has 0.
type Places [protocol.MaxSeats]uint8

// Places ranks the seated players. A lone winner is first even if somebody with more points has come back since.
func (r *Runner) Places(winner protocol.Seat) (places Places) {
	var ranks [protocol.MaxSeats]int
	var takesPart [protocol.MaxSeats]bool
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if r.seated[seat] && seat == winner && len(r.teamNames) == 0 {
			ranks[seat], takesPart[seat] = math.MaxInt, true
		} else if r.seated[seat] {
			ranks[seat], takesPart[seat] = r.Rank(seat)
		}
	}
	for seat := range places {
		for other := range places { // a place counts the player, and everybody ahead
			if takesPart[seat] && takesPart[other] && (other == seat || ranks[other] > ranks[seat]) {
				places[seat]++
			}
		}
	}
	return places
}

// Places ranks the players.
func (m *Match) Places() Places {
	if m.warming {
		return Places{1, 1, 1, 1, 1, 1, 1, 1}
	}
	winner := protocol.NoSeat
	for seat, p := range m.seats {
		if p != nil && m.winner != nil && p.Token == m.winner.Token {
			winner = protocol.Seat(seat)
		}
	}
	return m.game.Places(winner)
}
