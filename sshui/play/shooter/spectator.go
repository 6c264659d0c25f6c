package shooter

import (
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
)

var spectatorControls = []play.Control{
	{Keys: "←→", Does: "player"}, {Keys: "space", Does: "from above"}, {Keys: "1-8", Does: "seat"},
	{Keys: "m", Does: "map"},
}

// A spectator is what somebody without a seat has chosen to see. The choice outlasts a match.
type spectator struct {
	seat  protocol.Seat
	above bool
	// The last seat that was asked for, if hasAsked is set.
	asked    protocol.Seat
	hasAsked bool
}

func (s *spectator) choose(seat protocol.Seat) {
	*s = spectator{seat: seat, asked: seat, hasAsked: true}
}

// returnToAsked returns to the seat that was asked for, after a replay has been at a time when it was empty.
func (s *spectator) returnToAsked(figures *[protocol.MaxSeats]shooter.Figure) {
	if s.hasAsked && figures[s.asked].Present {
		s.seat = s.asked
	}
}

// follow returns the seat from whose eyes to draw, or NoSeat for the view from above. It stays with a player until
// they leave.
func (s *spectator) follow(figures *[protocol.MaxSeats]shooter.Figure, scores *protocol.Scores) protocol.Seat {
	if s.seat == protocol.NoSeat || !figures[s.seat].Present {
		s.seat = bestToWatch(figures, scores)
	}
	if s.above {
		return protocol.NoSeat
	}
	return s.seat
}

// bestToWatch prefers a person to a bot, and then the living to the dead.
func bestToWatch(figures *[protocol.MaxSeats]shooter.Figure, scores *protocol.Scores) protocol.Seat {
	best, most := protocol.NoSeat, 0
	for _, row := range rows(scores) {
		if row.Seat >= protocol.MaxSeats || !figures[row.Seat].Present {
			continue
		}
		worth := 1
		if !row.Bot && !row.Away {
			worth += 2
		}
		if figures[row.Seat].Alive() {
			worth++
		}
		if worth > most {
			best, most = row.Seat, worth
		}
	}
	return best
}

func rows(scores *protocol.Scores) []protocol.ScoreRow {
	if scores == nil {
		return nil
	}
	return scores.Rows[:scores.Count]
}

func (s *spectator) key(key play.Key, figures *[protocol.MaxSeats]shooter.Figure) {
	if key.Motion != play.Down {
		return
	}
	switch key.Name {
	case "left", "a", "j":
		s.step(-1, figures)
	case "right", "d", "l":
		s.step(1, figures)
	case "space", "v":
		s.above = !s.above
	case "1", "2", "3", "4", "5", "6", "7", "8":
		if seat := protocol.Seat(key.Name[0] - '1'); figures[seat].Present {
			s.choose(seat)
		}
	}
}

func (s *spectator) mouse(mouse play.Mouse, figures *[protocol.MaxSeats]shooter.Figure) {
	switch {
	case mouse.Motion != play.Down:
	case mouse.Button == play.Left || mouse.Button == play.WheelDown:
		s.step(1, figures)
	default:
		s.step(-1, figures)
	}
}

// step follows the next player, or the one before.
func (s *spectator) step(way int, figures *[protocol.MaxSeats]shooter.Figure) {
	for i := 1; i <= protocol.MaxSeats; i++ {
		if seat := (int(s.seat) + protocol.MaxSeats + way*i) % protocol.MaxSeats; figures[seat].Present {
			s.choose(protocol.Seat(seat))
			return
		}
	}
}
