package match

import (
	"math"

	"sallyport/protocol"
)

// A Ranker is a Game whose points do not say who is ahead, such as one in which all who are out have none.
type Ranker interface {
	// Rank returns a number that is higher for a player who is further ahead, and whether they take part at all. It
	// changes nothing.
	Rank(seat protocol.Seat) (rank int, takesPart bool)
}

// Places are by seat, from 1. Equals share a place, and whoever takes no part has 0.
type Places [protocol.MaxSeats]uint8

// PlacesIn ranks those who are seated in a game. A lone winner is first even if somebody with more points has come back
// since.
func PlacesIn(game Game, seated func(protocol.Seat) bool, winner protocol.Seat) (places Places) {
	var ranks [protocol.MaxSeats]int
	ranker, hasRanks := game.(Ranker)
	_, hasTeams := game.(TeamGame)
	for seat := range protocol.Seat(protocol.MaxSeats) {
		takesPart := seated(seat)
		switch {
		case !takesPart:
		case seat == winner && !hasTeams:
			ranks[seat] = math.MaxInt
		case hasRanks:
			ranks[seat], takesPart = ranker.Rank(seat)
		default:
			ranks[seat] = game.Score(seat).Points
		}
		if takesPart {
			places[seat] = 1
		}
	}
	for seat := range places {
		for other := range places {
			if places[seat] > 0 && places[other] > 0 && ranks[other] > ranks[seat] {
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
	return PlacesIn(m.rules, m.isSeated, winner)
}

func (m *Match) isSeated(seat protocol.Seat) bool { return m.seats[seat] != nil }
