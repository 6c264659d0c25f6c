package lobby

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/internal/room"
	"sallyport/match/view"
	"sallyport/protocol"
)

var (
	errEmpty     = protocol.Refuse(protocol.ReasonClosed, "The room closed because nobody had used it for a day.")
	errMadeSpace = protocol.Refuse(protocol.ReasonClosed, "The room was not in use, and closed to make way for a new one.")
	errInUse     = protocol.Refuse(protocol.ReasonForbidden, "The room is in use.")
)

// use is how a room that runs here has been used. Its times are on the running clock (see latestTick), and begin afresh
// with a restart.
type use struct {
	latest     time.Time // when somebody last came, played or did something to the room
	emptySince time.Time // zero while the room is in use
	emptyDate  time.Time // the same moment as a date
}

// noteUse runs whenever the room's lock is about to be released, so that no change can be forgotten. A room is empty if
// nobody is in it, or if nobody has used it for long.
func (r *Room) noteUse() {
	if r.here == nil {
		r.resting.Store(r.kind != nil && r.kind.Resting())
		return
	}
	r.quiet.Store(r.here.Quiet())
	_, ownerConsoles := r.shell().Consoles()
	empty := !r.here.Occupied() && ownerConsoles == 0 || r.running.Sub(r.use.latest) >= room.MaxIdle
	resting := r.here.Resting()
	switch {
	case empty && r.use.emptySince.IsZero():
		r.use.emptySince, r.use.emptyDate = r.running, r.now.UTC()
	case !empty && !r.use.emptySince.IsZero():
		r.use.emptySince, r.use.emptyDate = time.Time{}, time.Time{}
	case resting == r.resting.Load():
		return
	}
	r.resting.Store(resting)
	r.here.Publish()
}

// emptyFor is 0 for a room that is in use.
func (r *Room) emptyFor() time.Duration { return r.running.Sub(cmp.Or(r.use.emptySince, r.running)) }

// agesOn reports whether the room ages on a tick, which it does once a second. Rooms take turns, to spread the work.
func (r *Room) agesOn(tick int) bool { return (tick+r.serial)%protocol.TickRate == 0 }

// age does what is due only because time has passed. It is all that a resting room costs.
func (r *Room) age() {
	r.here.Age(r.emptyFor())
	if r.emptyFor() >= room.MaxEmpty && closesByItself(r.Status()) {
		r.close(errEmpty)
	}
}

func closesByItself(s *view.Room) bool { return s.Code != OpenCode && !s.Keep }

// makeSpace closes a room that has been empty for at least room.EmptyGrace, and returns its code, or "" if it finds
// none. It chooses the room that has been empty longest, first among the rooms made from an address and then, if
// othersToo is set, among all rooms.
func (l *Lobby) makeSpace(from netip.Prefix, othersToo bool) (code string) {
	var own, others []*Room
	emptySince := map[*Room]time.Time{} // read once, since a room may change during the sort
	for _, r := range l.list() {
		s := r.Status()
		emptySince[r] = s.EmptySince
		switch {
		case s.Closed || s.EmptySince.IsZero() || l.now.get().Sub(s.EmptySince) < room.EmptyGrace:
		case r.madeFrom == from:
			own = append(own, r)
		case othersToo:
			others = append(others, r)
		}
	}
	longestEmptyFirst := func(a, b *Room) int { return emptySince[a].Compare(emptySince[b]) }
	slices.SortStableFunc(own, longestEmptyFirst)
	slices.SortStableFunc(others, longestEmptyFirst)
	silentNodes := map[string]bool{} // asking about each further room of such a node would cost another wait
	for _, r := range append(own, others...) {
		node := r.Status().Node
		if silentNodes[node] {
			continue
		}
		refusal := r.closeToMakeSpace()
		if refusal == nil {
			return r.code
		}
		silentNodes[node] = refusal.Reason == protocol.ReasonUnavailable
	}
	return ""
}

// closeToMakeSpace closes the room, unless it has come into use meanwhile.
func (r *Room) closeToMakeSpace() *protocol.Refusal {
	if node, elsewhere := r.node(); elsewhere {
		return r.lobby.ask(node, request{Code: r.code, GiveWay: true}).Refusal
	}
	refusal := room.ErrClosed
	ifKind(r, func(room.Kind) {
		refusal = errInUse
		if r.emptyFor() >= room.EmptyGrace && closesByItself(r.Status()) {
			refusal = nil
			r.close(errMadeSpace)
		}
	})
	if refusal == nil && r.lobby.config.Directory != nil {
		r.lobby.saver.Save() // so that the other nodes stop counting the room
	}
	return refusal
}
