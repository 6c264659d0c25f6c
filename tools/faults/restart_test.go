package faults

import (
	"slices"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
)

// unrecorded is for how long a new match may have no recording in the store.
const unrecorded = 3 * protocol.TickRate

// restart stops the server or kills it, and starts another. The match must go on from the same state.
func (r *run) restart(kill bool) {
	r.tell("the server restarts; it is killed: %v", kill)
	before, was := r.room.Status(), r.referee
	if kill {
		if was.played <= unrecorded { // the scores are all that is stored, and must be new for the feed to match
			r.do(lobby.Say, "goodbye")
		}
		_, _ = r.Lobby.History(owner) // which saves what a real server saves within 0.1 s: the room, without its recording
		r.killed[before.MatchID] = true
		r.Kill()
	} else {
		r.Stop()
	}
	r.made = nil
	r.Start()
	r.attach(before.Code)
	r.restarted = true

	r.referee = r.made[0] // a recording is played before the room makes a game of its own
	switch resumed := len(r.made) > 1; {
	case resumed:
		lost := was.steps - r.referee.steps
		r.check(lost == 0 || kill && lost > 0 && lost <= 2*protocol.TickRate, "%d ticks are lost", lost)
		r.check(r.referee.states[r.referee.steps-1] == was.states[r.referee.steps-1], "the game is in another state")
		botsLeave := !slices.ContainsFunc(before.Players(), func(p view.Person) bool { return !p.Bot }) // nobody is awaited
		r.check(kill || botsLeave || r.referee.state() == was.state(), "the game has changed since its last tick")
		r.points = slices.DeleteFunc(r.points, func(p point) bool { return p.step > r.referee.steps })
		r.totals.resumed++
	case before.Over || before.Gathering:
		r.points = nil
	default:
		r.check(was.played <= unrecorded, "after %d ticks, the match goes on from its scores alone", was.played)
		for i := range r.points {
			r.points[i].step = 0
		}
	}
	r.frozen, r.result, r.favorites, r.readyFor = nil, nil, nil, 0
	for _, who := range r.people {
		who.present, who.vote = false, ""
	}
	r.checkTotals()
	for _, u := range r.users {
		u.disturb(0)
		u.redial(r.upTo(pick(r, time.Second, time.Second, time.Second, 20*time.Second)))
	}
}
