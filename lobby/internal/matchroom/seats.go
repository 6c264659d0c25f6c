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

// placeFor returns the seat for somebody who comes in, or NoSeat for a spectator. The caller puts a person who wanted a
// seat and got none in the line. past is nil for a newcomer.
func (r *Room) placeFor(watch bool, past *person) (protocol.Seat, *protocol.Refusal) {
	if !watch {
		reserved, preferred := r.seatsReserved(), protocol.NoSeat
		if past != nil {
			preferred = past.lastPlace.seat
		}
		if preferred != protocol.NoSeat && !past.leftWatching {
			reserved = 0
		}
		if seat := r.seatFor(preferred, reserved); seat != protocol.NoSeat {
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

// seatFor finds or frees a seat, the preferred seat if possible, and leaves forOthers seats for other people. It
// returns NoSeat if it cannot.
func (r *Room) seatFor(preferred protocol.Seat, forOthers int) protocol.Seat {
	if forOthers > 0 && r.seatedPersons()+forOthers >= protocol.MaxSeats {
		return protocol.NoSeat
	}
	if occupant := r.match.Player(preferred); occupant != nil && occupant.Bot && !r.inRound(preferred) {
		r.dismissBot(preferred)
	}
	if preferred != protocol.NoSeat && r.match.Player(preferred) == nil {
		return preferred
	}
	team := r.smallestTeam(false)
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

func (r *Room) seatedPersons() int {
	return count(r.people, func(p *person) bool { return !p.Bot && p.seated() })
}

// freeSeatIn returns an empty seat of a team, or NoSeat. Without teams, every seat is in team 0. Seats whose players
// have just left are given out last, since those players may come back.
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
		if absence := r.match.Absence(&p.Member); p.seated() && absence >= longest {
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

// askForSeat gives a spectator a seat, or a place in the line.
func (r *Room) askForSeat(p *person, _ string) *protocol.Refusal {
	if p.seated() {
		return nil
	}
	r.joinLine(p)
	r.seatLine()
	if !p.seated() {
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
	case !p.seated():
		p.lineOrder = 0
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
	begun bool // the match had begun, so the score is more than what a game hands out at the start
}

func (r *Room) placeOf(p *person) lastPlace {
	if p.gone || !p.seated() {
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
	p.lastPlace, p.seatedAt, p.lineOrder, p.ready, p.teamChoice = r.placeOf(p), r.now(), 0, false, assignedTeam
	r.Recorder.NoteScores()
	r.match.Reseat(&p.Member, seat, r.scoreFrom(p.lastPlace))
	p.Peer.SetWatching(seat == protocol.NoSeat)
	event := room.Event{Type: "play", Name: p.Name, Reason: reason}
	if seat == protocol.NoSeat {
		event.Type = "watch"
	}
	r.Shell.Record(event)
}

// host returns who hosts, or nil. An owner who is present hosts, with a seat or without. Otherwise the person seated
// longest hosts, if the setting handover is on. The open match has no host.
func (r *Room) host() (host *person) {
	if !r.private() {
		return nil
	}
	_, ownerConsoles := r.Shell.Consoles()
	ownersOnly := ownerConsoles > 0 || slices.ContainsFunc(r.people, func(p *person) bool { return p.owner }) ||
		!r.resolved.Values.IsOn(settings.Handover)
	for _, p := range r.people {
		switch {
		case p.Bot || p.owner != ownersOnly || !p.seated() && !p.owner:
		case host == nil, p.seated() && (!host.seated() || p.seatedAt.Before(host.seatedAt)):
			host = p
		}
	}
	return host
}
