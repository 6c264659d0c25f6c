package matchroom

import (
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
)

// vote takes p's choice of the next arena. An empty name takes the vote back.
func (r *Room) vote(p *person, name string) *protocol.Refusal {
	arena, refusal := settings.ChooseArena(name, r.match.Settings().Mode.Arenas)
	switch {
	case !r.match.Over():
		return protocol.Refuse(protocol.ReasonForbidden, "The vote is held when the match is over.")
	case !p.mayVote():
		return protocol.Refuse(protocol.ReasonForbidden, "Only those who play, or are in line to, have a vote.")
	case name == "":
		p.vote = ""
	case refusal == nil && p.vote != arena.Name:
		p.vote = arena.Name
		r.Shell.Record(room.Event{Type: "vote", Name: p.Name, Arena: arena.Name})
	}
	return refusal
}

func (p *person) mayVote() bool { return p.seated() || p.inLine() }

// next returns the settings of the next match, on the arena with the most votes. If the vote is tied or nobody has
// voted, the order of the rotation decides.
func (r *Room) next() match.Settings {
	next := r.match.Next()
	offered, most := next.Mode.Arenas, 0
	first := slices.Index(offered, next.Arena)
	for i := range offered {
		arena := offered[(first+i)%len(offered)]
		votes := count(r.people, func(p *person) bool { return p.vote == arena.Name && p.mayVote() })
		if votes > most {
			next.Arena, most = arena, votes
		}
	}
	return next
}

// advanceTo starts the match that follows a match that has ended. If too few are left to play it, it waits for the
// host.
func (r *Room) advanceTo(next match.Settings) {
	r.prepare(next)
	r.seatLine()
	r.fillWithBots()
	if !r.match.Settings().Warmup && r.enoughToBegin() {
		r.match.Begin()
	}
}

// lowestScorers returns the IDs of the persons who have played the match that is over and still have a seat, from the
// bottom of its result up, if the room takes turns. The best player is left out.
func (r *Room) lowestScorers() (ids []uint16) {
	if !r.match.Over() || !r.resolved.Values.IsOn(settings.Rotate) {
		return nil
	}
	for _, played := range slices.Backward(r.match.Result().Players) {
		if p := r.present(played.ID); p != nil && p.seated() && !p.Bot && played.Place > 0 {
			ids = append(ids, p.ID)
		}
	}
	return ids[:max(len(ids)-1, 0)]
}

// rotate gives the seats of the lowest scorers to the people in line, and puts those scorers at the end of the line.
func (r *Room) rotate(lowest []uint16) {
	last := r.lastLineOrder
	for _, id := range lowest {
		r.seatLine() // free seats go first, so that nobody gives up a seat needlessly
		first, p := r.firstInLine(), r.present(id)
		if first == nil || first.lineOrder > last {
			return
		}
		if p == nil || !p.seated() { // p has left, or was away and has just lost the seat
			continue
		}
		seat := p.Seat()
		r.reseat(p, protocol.NoSeat, "taking turns")
		r.reseat(first, seat, "")
		r.joinLine(p)
		p.Notify(protocol.NoticeServer, "It is somebody else's turn. You are in line for the next match.")
	}
}
