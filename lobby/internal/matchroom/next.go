package matchroom

import (
	"cmp"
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

func (p *person) mayVote() bool { return p.seated() || p.lineOrder > 0 }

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

// lowestScorers returns the persons who have played the match that is over, the lowest first, if the room takes turns.
// Of two with the same place, the person seated longer is first. The best player is left out.
func (r *Room) lowestScorers() []*person {
	if !r.match.Over() || !r.resolved.Values.IsOn(settings.Rotate) {
		return nil
	}
	places := r.match.Places()
	played := slices.DeleteFunc(slices.Clone(r.people), func(p *person) bool {
		return p.Bot || !p.seated() || places[p.Seat()] == 0
	})
	slices.SortStableFunc(played, func(a, b *person) int {
		return cmp.Or(cmp.Compare(places[b.Seat()], places[a.Seat()]), a.seatedAt.Compare(b.seatedAt))
	})
	return played[:max(len(played)-1, 0)]
}

// rotate gives the seats of the lowest scorers to the people in line, and puts those scorers at the end of the line.
func (r *Room) rotate(lowest []*person) {
	last := r.lastLineOrder
	for _, p := range lowest {
		r.seatLine() // free seats go first, so that nobody gives up a seat needlessly
		first, seat := r.firstInLine(), p.Seat()
		if first == nil || first.lineOrder > last {
			return
		}
		if seat == protocol.NoSeat { // p was away, and seatLine has just given p's seat to another
			continue
		}
		r.reseat(p, protocol.NoSeat, "taking turns")
		r.reseat(first, seat, "")
		r.joinLine(p)
		p.Notify(protocol.NoticeServer, "It is somebody else's turn. You are in line for the next match.")
	}
}
