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
	if p.lineOrder == 0 {
		r.lastLineOrder++
		p.lineOrder = r.lastLineOrder
	}
	r.Shell.Progressed()
}

// placeInLine counts from 1, and is 0 for somebody who is not in the line.
func (r *Room) placeInLine(p *person) int {
	return count(r.people, func(other *person) bool { return other.lineOrder > 0 && other.lineOrder <= p.lineOrder })
}

func (r *Room) firstInLine() (first *person) {
	for _, p := range r.people {
		if p.lineOrder > 0 && (first == nil || p.lineOrder < first.lineOrder) {
			first = p
		}
	}
	return first
}

// seatLine seats the people in line, for as long as there are seats.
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
func (r *Room) seatsHeld() int {
	return count(r.absent, func(p *person) bool { return !p.leftWatching && r.now().Sub(p.leftAt) < seatHold })
}

// seatsReserved counts the seats that a newcomer must leave free, so as not to get ahead of the line.
func (r *Room) seatsReserved() int {
	n := count(r.people, func(p *person) bool { return p.lineOrder > 0 })
	if n > 0 {
		n += r.seatsHeld()
	}
	return n
}

// waitsForBots reports whether all that keeps a newcomer from a seat is bots that are in the middle of a round.
func (r *Room) waitsForBots() bool {
	return r.seatedPersons()+r.seatsReserved() < protocol.MaxSeats &&
		slices.ContainsFunc(r.people, func(p *person) bool { return p.Bot })
}
