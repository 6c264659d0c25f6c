package matchroom

import (
	"fmt"
	"slices"

	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
)

const (
	maxSpectators = protocol.MaxPeople - protocol.MaxSeats
	// maxAbsence is how long a player who is away keeps a seat that somebody else wants.
	maxAbsence protocol.Tick = 2 * 60 * protocol.TickRate
)

var (
	errSeatsTaken  = protocol.Refuse(protocol.ReasonFull, "All %d seats are taken. You can watch.", protocol.MaxSeats)
	errNoMoreWatch = protocol.Refuse(protocol.ReasonFull, "%d people are watching already.", maxSpectators)
)

// placeFor returns the seat for somebody who comes in, or NoSeat for a spectator. One who wanted a seat and gets none
// is to join the line. past is nil for a newcomer.
func (r *Room) placeFor(watch bool, past *person) (protocol.Seat, *protocol.Refusal) {
	if !watch {
		spokenFor, preferred := r.seatsSpokenFor(), protocol.NoSeat
		if past != nil {
			preferred = past.lastPlace.seat
		}
		if preferred != protocol.NoSeat && !past.leftWatching {
			spokenFor = 0
		}
		if seat := r.seatFor(preferred, spokenFor); seat != protocol.NoSeat {
			return seat, nil
		}
		if !r.waitsForBots() {
			return protocol.NoSeat, errSeatsTaken
		}
	}
	if r.match.Spectators() >= maxSpectators {
		return protocol.NoSeat, errNoMoreWatch
	}
	return protocol.NoSeat, nil
}

// seatFor frees a seat, preferred if that can be had, while leaving so many for others. It returns NoSeat if it cannot.
func (r *Room) seatFor(preferred protocol.Seat, forOthers int) protocol.Seat {
	if forOthers > 0 && r.seatedPersons()+forOthers >= protocol.MaxSeats {
		return protocol.NoSeat
	}
	if sitter := r.match.Player(preferred); sitter != nil && sitter.Bot && !r.inRound(preferred) {
		r.dismissBot(preferred)
	}
	if preferred != protocol.NoSeat && r.match.Player(preferred) == nil {
		return preferred
	}
	team := r.neediestTeam(false)
	if seat := r.freeSeatIn(team); seat != protocol.NoSeat {
		return seat
	}
	for _, p := range slices.Backward(r.people) {
		if p.Bot && !r.inRound(p.Seat()) && r.teamOf(p.Seat()) == team {
			return r.dismissBot(p.Seat())
		}
	}
	return r.unseatAbsentee()
}

// inRound reports whether a seat has a part in a round that has begun, which nobody else could take over.
func (r *Room) inRound(seat protocol.Seat) bool {
	return r.match.Settings().Mode.Rounds && !r.match.Gathering() && r.match.Places()[seat] > 0
}

func (r *Room) seatedPersons() (n int) {
	for _, p := range r.people {
		if !p.Bot && p.Seat() != protocol.NoSeat {
			n++
		}
	}
	return n
}

// freeSeatIn returns an empty seat of a team, or NoSeat. Without teams, all are in the first. It gives out last those
// whose players have just gone, and may be back.
func (r *Room) freeSeatIn(team int) protocol.Seat {
	fallback := protocol.NoSeat
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if r.match.Player(seat) != nil || r.teamOf(seat) != team {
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
	return slices.ContainsFunc(r.absent, func(p *person) bool {
		return p.lastPlace.seat == seat && r.now().Sub(p.leftAt) < room.EmptyGrace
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

// askForSeat gives a spectator a seat, or a place in the line for one.
func (r *Room) askForSeat(p *person, _ string) *protocol.Refusal {
	if p.Seat() != protocol.NoSeat {
		return nil
	}
	r.joinLine(p)
	r.seatLine()
	if p.Seat() == protocol.NoSeat {
		r.tellPlaceInLine(p)
	}
	return nil
}

func (r *Room) tellPlaceInLine(p *person) {
	if r.waitsForBots() {
		p.Notify(protocol.NoticeServer, "A round is under way. You play in the next.")
	} else {
		p.Notify(protocol.NoticeRefused,
			fmt.Sprintf("All %d seats are taken. You are number %d in line.", protocol.MaxSeats, r.placeInLine(p)))
	}
}

// watch makes a spectator of a player, or takes a spectator out of the line.
func (r *Room) watch(p *person, _ string) *protocol.Refusal {
	switch {
	case p.Seat() == protocol.NoSeat:
		p.ticket = 0
	case r.match.Spectators() >= maxSpectators:
		return errNoMoreWatch
	default:
		r.reseat(p, protocol.NoSeat, "")
		r.gatherAgainIfAlone()
	}
	return nil
}

// A lastPlace is what somebody had as a player before they left or began to watch, and gets back with a seat.
type lastPlace struct {
	seat  protocol.Seat
	score match.Score
	match int
	begun bool // the match had, so that the score is more than what a game hands out at the start
}

func (r *Room) placeOf(p *person) lastPlace {
	if p.gone || p.Seat() == protocol.NoSeat {
		return p.lastPlace
	}
	return lastPlace{p.Seat(), r.match.Score(&p.Member), r.match.Number(), !r.match.Gathering()}
}

// scoreFrom returns the score that past brings into the match in play.
func (r *Room) scoreFrom(past lastPlace) match.Score {
	if past.match != r.match.Number() {
		return match.Score{}
	}
	return past.score
}

func (r *Room) reseat(p *person, seat protocol.Seat, reason string) {
	p.lastPlace, p.seatedAt, p.ticket, p.ready, p.teamChoice = r.placeOf(p), r.now(), 0, false, dealtTeam
	r.Recorder.NoteScores()
	r.match.Reseat(&p.Member, seat, r.scoreFrom(p.lastPlace))
	p.Peer.SetWatching(seat == protocol.NoSeat)
	event := room.Event{Type: "play", Name: p.Name, Reason: reason}
	if seat == protocol.NoSeat {
		event.Type = "watch"
	}
	r.Shell.Record(event)
}

// host returns who hosts, or nil. The owner does while it is there, with a seat or without; otherwise the person seated
// longest does, if the room hands over. The open match has no host.
func (r *Room) host() (host *person) {
	if !r.private() {
		return nil
	}
	_, ownerConsoles := r.Shell.Consoles()
	ownersOnly := ownerConsoles > 0 || slices.ContainsFunc(r.people, func(p *person) bool { return p.owner }) ||
		!r.resolved.Values.IsOn(settings.Handover)
	for _, p := range r.people {
		seated := p.Seat() != protocol.NoSeat
		switch {
		case p.Bot || p.owner != ownersOnly || !seated && !p.owner:
		case host == nil, seated && (host.Seat() == protocol.NoSeat || p.seatedAt.Before(host.seatedAt)):
			host = p
		}
	}
	return host
}
