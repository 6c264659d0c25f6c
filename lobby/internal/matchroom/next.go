package matchroom

import (
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
)

// vote takes p's choice of the next arena or, with a playlist, of the next game. An empty name takes the vote back.
func (r *Room) vote(p *person, name string) *protocol.Refusal {
	what, choices := r.ballot()
	choice, refusal := settings.Choose(what, name, choices)
	switch {
	case !r.match.Over():
		return protocol.Refuse(protocol.ReasonForbidden, "The vote is held when the match is over.")
	case !p.mayVote():
		return protocol.Refuse(protocol.ReasonForbidden, "Only those who play, or are in line to, have a vote.")
	case name == "":
		p.vote = ""
		r.Shell.Progressed()
	case refusal == nil && p.vote != choice:
		p.vote = choice
		r.Shell.Record(room.Event{Type: "vote", Name: p.Name, Arena: choice})
	}
	return refusal
}

func (p *person) mayVote() bool { return p.seated() || p.inLine() }

// ballot returns what can be voted for. The first choice wins a tie, and is taken if nobody votes.
func (r *Room) ballot() (what string, choices []string) {
	if games, _ := r.upcoming(); games != nil {
		return "game", games
	}
	next := r.match.Next()
	offered := next.Mode.Arenas
	for i := range offered {
		choices = append(choices, offered[(slices.Index(offered, next.Arena)+i)%len(offered)].Name)
	}
	return settings.Arena, choices
}

// mostVoted returns the index of the first choice that has the most votes.
func (r *Room) mostVoted(choices []string) (best int) {
	most := 0
	for i, choice := range choices {
		if votes := count(r.people, func(p *person) bool { return p.vote == choice && p.mayVote() }); votes > most {
			best, most = i, votes
		}
	}
	return best
}

// ifVotedFor returns the name of an arena if it has a vote, and otherwise nothing.
func (r *Room) ifVotedFor(arena string) string {
	if slices.ContainsFunc(r.people, func(p *person) bool { return p.vote == arena && p.mayVote() }) {
		return arena
	}
	return ""
}

// next returns the settings of the next match in the same game, on the arena with the most votes.
func (r *Room) next() match.Settings {
	next := r.match.Next()
	if what, choices := r.ballot(); what == settings.Arena {
		next.Arena = next.Mode.Arena(choices[r.mostVoted(choices)])
	}
	return next
}

// withFittingArena returns next with an arena that is meant for all who play or are on their way, unless somebody has
// chosen its arena.
func (r *Room) withFittingArena(next match.Settings) match.Settings {
	players := min(r.match.Seated()+r.playersOnTheWay(), protocol.MaxSeats)
	if larger := next.Mode.ArenaAfter(next.Arena, players); next.Arena.Name != r.pickedArena &&
		next.Arena.Players < players && larger.Players >= players {
		next.Arena = larger
	}
	return next
}

// advance starts the match that follows a match that has ended. If too few are left to play it, it waits for the host.
func (r *Room) advance() {
	next, fromPlaylist := r.adoptNextGame()
	if !fromPlaylist {
		next = r.next()
	}
	r.pickedArena = r.ifVotedFor(next.Arena.Name)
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
