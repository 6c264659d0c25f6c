package matchroom

import (
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/protocol"
)

const (
	maxSpectators = 32
	// maxAbsence is how long a player who is away keeps a seat that somebody else wants.
	maxAbsence protocol.Tick = 2 * 60 * protocol.TickRate
)

// placeFor returns the seat for somebody who comes in, or NoSeat for a spectator. They get preferred if it is free.
func (r *Room) placeFor(watch bool, preferred protocol.Seat) (protocol.Seat, *protocol.Refusal) {
	if watch {
		if r.match.Spectators() >= maxSpectators {
			return protocol.NoSeat, protocol.Refuse(protocol.ReasonFull, "%d people are watching already.", maxSpectators)
		}
		return protocol.NoSeat, nil
	}
	if sitter := r.match.Player(preferred); sitter != nil && sitter.Bot {
		r.dismissBot(preferred)
	}
	if preferred != protocol.NoSeat && r.match.Player(preferred) == nil {
		return preferred, nil
	}
	seat := r.freeSeat()
	if seat == protocol.NoSeat {
		seat = r.dismissBot(protocol.NoSeat)
	}
	if seat == protocol.NoSeat {
		seat = r.unseatAbsentee()
	}
	if seat == protocol.NoSeat {
		return seat, protocol.Refuse(protocol.ReasonFull, "All %d seats are taken. You can watch.", protocol.MaxSeats)
	}
	return seat, nil
}

// freeSeat returns an empty seat, or NoSeat. It gives out last those whose players have just gone, and may be back.
func (r *Room) freeSeat() protocol.Seat {
	fallback := protocol.NoSeat
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if r.match.Player(seat) != nil {
			continue
		}
		if !r.justLeft(seat) {
			return seat
		}
		fallback = min(fallback, seat)
	}
	return fallback
}

func (r *Room) justLeft(seat protocol.Seat) bool {
	return slices.ContainsFunc(r.departed, func(d departure) bool {
		return d.seat == seat && r.now().Sub(d.at) < EmptyWait
	})
}

// unseatAbsentee makes a spectator of the player who has been away longest, if long enough, and returns their seat.
func (r *Room) unseatAbsentee() protocol.Seat {
	var absentee *person
	longest := maxAbsence
	for _, p := range r.people {
		if absence := r.match.Absence(&p.Member); p.Seat() != protocol.NoSeat && absence >= longest {
			absentee, longest = p, absence
		}
	}
	if absentee == nil || r.match.Spectators() >= maxSpectators {
		return protocol.NoSeat
	}
	seat := absentee.Seat()
	r.reseat(absentee, protocol.NoSeat, "away")
	absentee.Notify(protocol.NoticeServer, "You were away, so your seat went to somebody who wanted to play.")
	return seat
}

// changePlace gives a spectator a seat, or makes a spectator of a player.
func (r *Room) changePlace(p *person, watch bool) *protocol.Refusal {
	if watch == (p.Seat() == protocol.NoSeat) {
		return nil
	}
	seat, refusal := r.placeFor(watch, p.lastPlace.seat)
	if refusal == nil {
		r.reseat(p, seat, "")
	}
	return refusal
}

// A lastPlace is what a spectator had as a player, and gets back with a seat.
type lastPlace struct {
	seat  protocol.Seat
	score match.Score
	match int
}

func (r *Room) placeOf(p *person) lastPlace {
	if p.Seat() == protocol.NoSeat {
		return p.lastPlace
	}
	return lastPlace{p.Seat(), r.match.Score(&p.Member), r.match.Number()}
}

// scoreFrom returns the score that past brings into the match in play.
func (r *Room) scoreFrom(past lastPlace) match.Score {
	if past.match != r.match.Number() {
		return match.Score{}
	}
	return past.score
}

func (r *Room) reseat(p *person, seat protocol.Seat, reason string) {
	p.lastPlace, p.seatedAt = r.placeOf(p), r.now()
	r.match.Reseat(&p.Member, seat, r.scoreFrom(p.lastPlace))
	event := room.Event{Type: "play", Name: p.Name, Reason: reason}
	if seat == protocol.NoSeat {
		event.Type = "watch"
	}
	r.Shell.Record(event)
}

// hostSeat returns where the host sits. The owner hosts while it is there, with a seat or without; otherwise the person
// seated longest does. The open match has no host.
func (r *Room) hostSeat() protocol.Seat {
	_, ownerConsoles := r.Shell.Consoles()
	ownerIsThere := ownerConsoles > 0 || slices.ContainsFunc(r.people, func(p *person) bool { return p.owner })
	var host *person
	for _, p := range r.people {
		eligible := p.Seat() != protocol.NoSeat && !p.Bot && p.owner == ownerIsThere
		if eligible && (host == nil || p.seatedAt.Before(host.seatedAt)) {
			host = p
		}
	}
	if host == nil || !r.private() {
		return protocol.NoSeat
	}
	return host.Seat()
}
