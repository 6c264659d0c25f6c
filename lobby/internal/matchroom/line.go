package matchroom

import (
	"slices"
	"time"

	"sallyport/protocol"
)

// seatHold is how long the line leaves a seat to a player who has dropped out: time to reload, or to reconnect.
const seatHold = 15 * time.Second

// joinLine puts a spectator at the end of the line for a seat, unless they are in it.
func (r *Room) joinLine(p *person) {
	if p.ticket == 0 {
		r.tickets++
		p.ticket = r.tickets
	}
	r.Shell.Progressed()
}

// placeInLine counts from 1, and is 0 for somebody who is not in the line.
func (r *Room) placeInLine(p *person) (place int) {
	for _, other := range r.people {
		if other.ticket > 0 && other.ticket <= p.ticket {
			place++
		}
	}
	return place
}

func (r *Room) firstInLine() (first *person) {
	for _, p := range r.people {
		if p.ticket > 0 && (first == nil || p.ticket < first.ticket) {
			first = p
		}
	}
	return first
}

// seatLine gives those in line the seats that there are for them.
func (r *Room) seatLine() {
	for p := r.firstInLine(); p != nil; p = r.firstInLine() {
		seat := r.seatFor(p.lastPlace.seat, r.seatsHeld())
		if seat == protocol.NoSeat {
			return
		}
		r.reseat(p, seat, "")
	}
}

// seatsHeld counts the players who have only just dropped out.
func (r *Room) seatsHeld() (n int) {
	for _, p := range r.absent {
		if !p.leftWatching && r.now().Sub(p.leftAt) < seatHold {
			n++
		}
	}
	return n
}

// seatsSpokenFor counts those that a newcomer must leave, so as not to get ahead of the line.
func (r *Room) seatsSpokenFor() (n int) {
	for _, p := range r.people {
		if p.ticket > 0 {
			n++
		}
	}
	if n > 0 {
		n += r.seatsHeld()
	}
	return n
}

// waitsForBots reports whether all that keeps a newcomer from a seat is bots that are in the middle of a round.
func (r *Room) waitsForBots() bool {
	return r.seatedPersons()+r.seatsSpokenFor() < protocol.MaxSeats &&
		slices.ContainsFunc(r.people, func(p *person) bool { return p.Bot })
}
