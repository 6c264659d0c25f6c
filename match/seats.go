package match

import (
	"slices"

	"sallyport/match/view"
	"sallyport/protocol"
)

// Join adds p in a seat that no member has, or with NoSeat as a spectator. Whoever has played in this match under the
// same ID goes on as they were.
func (m *Match) Join(p *Member, seat protocol.Seat) {
	m.sendEvents() // the events gathered so far are from before p's time
	if len(m.members) == 0 && m.delayed == nil {
		m.restartDelayed()
	}
	m.members = append(m.members, p)
	p.seat, p.connection = protocol.NoSeat, m.newConnection()
	m.Reseat(p, seat)
}

// Reseat moves p to a seat that no member has, or with NoSeat among the spectators.
func (m *Match) Reseat(p *Member, seat protocol.Seat) {
	m.sendEvents()
	m.unseat(p)
	m.seat(p, seat)
	m.welcome(p)
}

// seat puts p, who has no seat, into a seat. In a halted match the game may have players in seats that no member has.
// Whoever takes their own seat back is not seated anew, so that the game goes on exactly as it was.
func (m *Match) seat(p *Member, seat protocol.Seat) {
	p.seat = seat
	m.vacate(func(taken protocol.Seat, id uint16) bool { return (taken == seat) != (id == p.ID) })
	m.Rename(p)
	if seat == protocol.NoSeat {
		p.inbox.clear()
		return
	}
	m.seats[seat], m.free[seat] = p, false
	if _, taken := m.sheet.InSeat(seat); !taken {
		m.calls.Seat(Player{ID: p.ID, Name: p.Name, Bot: p.Bot, Seat: seat})
	}
}

// vacate takes some players out of the game.
func (m *Match) vacate(which func(seat protocol.Seat, id uint16) bool) {
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if id, taken := m.sheet.InSeat(seat); taken && which(seat, id) {
			m.calls.Unseat(seat)
		}
	}
}

// Reconnect gives p a new Sender and starts their client afresh. Their player in the game does not change.
func (m *Match) Reconnect(p *Member, to Sender) {
	m.sendEvents()
	p.To, p.connection = to, m.newConnection()
	m.welcome(p)
}

func (m *Match) newConnection() connection {
	return connection{unsent: view.AllParts, lastInput: m.tick}
}

// Swap gives each of two players the other's seat.
func (m *Match) Swap(a, b *Member) {
	seatOfA, seatOfB := a.seat, b.seat
	m.unseat(a)
	a.seat = protocol.NoSeat
	m.Reseat(b, seatOfA)
	m.Reseat(a, seatOfB)
}

// Rename takes note of p's Name, which may have changed.
func (m *Match) Rename(p *Member) {
	if who, played := m.sheet.Player(p.ID); played && who.Name != p.Name {
		who.Name = p.Name
		m.calls.Amend(p.ID, who)
	}
	m.changed = true
}

// Disqualify takes away the place of somebody who has left. They keep their score.
func (m *Match) Disqualify(id uint16) {
	m.vacate(func(seat protocol.Seat, seated uint16) bool { return seated == id && m.seats[seat] == nil })
	if who, played := m.sheet.Player(id); played && who.Left && !who.Unranked {
		who.Unranked, m.changed = true, true
		m.calls.Amend(id, who)
	}
}

// Split gives p a new ID, since the ID that p has had is somebody else's. That person keeps a part of the score, and p
// goes on with the rest. In a game of rounds a score is a place in the round, which only one of the two can have.
func (m *Match) Split(p *Member, id uint16, kept Score) {
	theirs, played := m.sheet.Player(p.ID)
	ours, seat := theirs, p.seat
	p.ID, ours.ID, ours.Name, m.changed = id, id, p.Name, true
	if !played {
		return
	}
	if kept == (Score{}) {
		m.calls.Amend(theirs.ID, ours)
		m.result.Players = slices.Clone(m.result.Players) // the observer has been promised that they do not change
		for i := range m.result.Players {
			if m.result.Players[i].ID == theirs.ID {
				m.result.Players[i].ID = id
			}
		}
		return
	}
	m.sendEvents()
	m.unseat(p)
	if !m.settings.Mode.Rounds {
		theirs.Score, ours.Score = kept, Score{ours.Points - kept.Points, ours.Deaths - kept.Deaths}
		m.calls.Amend(theirs.ID, theirs)
		m.calls.Amend(id, ours)
	}
	m.seat(p, seat)
	m.welcome(p)
}

// Leave removes p.
func (m *Match) Leave(p *Member) {
	m.sendEvents() // some may be for p alone
	m.unseat(p)
	m.members = slices.DeleteFunc(m.members, func(other *Member) bool { return other == p })
	m.changed = true
	if len(m.members) == 0 {
		m.emptyDelayed()
	}
}

func (m *Match) unseat(p *Member) {
	if p.seat != protocol.NoSeat {
		m.seats[p.seat] = nil
		m.calls.Unseat(p.seat)
	}
}
