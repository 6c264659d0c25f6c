package matchroom

import (
	"slices"

	"sallyport/protocol"
)

// returning is the state of a room that has been restored, and waits for its players. The wait begins when the first
// person is back, and lasts for as long as the seats of the others are held.
type returning struct {
	waits      bool
	anyBack    bool
	thenBegin  bool     // the match had been told to begin, and has yet to be played
	owedTurns  []uint16 // the lowest scorers of the last match, who have yet to make way for the line
	scoresOnly bool     // the match goes on in a new game, of which the people are told
}

func (p *person) isAwaitedPlayer() bool { return p.awaited && !p.leftWatching }

// awaitReturn begins the wait, if there is anybody to wait for.
func (r *Room) awaitReturn() {
	r.returning.waits = true
	if !slices.ContainsFunc(r.absent, (*person).isAwaitedPlayer) {
		r.stopWaiting()
	} else if r.returning.thenBegin {
		r.match.Halt()
	}
}

// noteArrival starts the clock of the wait with the first person who comes, and tells p what a restart has lost.
func (r *Room) noteArrival(p *person, wasAwaited bool) {
	if wasAwaited && r.returning.scoresOnly {
		p.Notify(protocol.NoticeServer,
			"The server has restarted. The scores and the clock are as they were, but everything else starts afresh.")
	}
	if !r.returning.waits || r.returning.anyBack {
		return
	}
	r.returning.anyBack = true
	for _, other := range r.absent {
		if other.isAwaitedPlayer() {
			other.heldUntil = r.now().Add(seatHold)
		}
	}
}

// goOnWhenBack ends the wait once the players are back, or have had the time to be.
func (r *Room) goOnWhenBack() {
	missing := slices.ContainsFunc(r.absent, func(p *person) bool { return p.awaited && r.holdsSeat(p) })
	if r.persons() > 0 && !missing {
		r.stopWaiting()
	}
}

func (r *Room) stopWaiting() {
	was := r.returning
	r.returning = returning{scoresOnly: was.scoresOnly}
	r.match.GoOn()
	r.rotate(was.owedTurns)
	if was.thenBegin {
		r.match.Begin()
	}
	r.Shell.Progressed()
}

// Halt makes the match stand still, so that another node can go on from the same tick. If the room stays here after
// all, GoOn must be called.
func (r *Room) Halt() { r.match.Halt() }

// GoOn undoes Halt.
func (r *Room) GoOn() {
	if !r.returning.waits {
		r.match.GoOn()
	}
}
