package match

import (
	"slices"

	"sallyport/match/view"
	"sallyport/protocol"
)

// A leaver is a player who has left their seat, and may be back.
type leaver struct {
	token  protocol.Token
	player any
}

// maxLeavers is how many leavers are remembered. A player who is forgotten comes back with their score and a new life.
const maxLeavers = 64

// Join adds p in seat, which must be free, or with NoSeat as a spectator.
func (m *Match) Join(p *Member, seat protocol.Seat, score Score) {
	m.sendEvents() // the events gathered so far are from before p's time
	m.members = append(m.members, p)
	p.seat, p.connection = protocol.NoSeat, m.newConnection()
	m.Reseat(p, seat, score)
}

// Reseat moves p to seat, which must be free, or with NoSeat among the spectators.
func (m *Match) Reseat(p *Member, seat protocol.Seat, score Score) {
	m.sendEvents()
	m.unseat(p)
	p.seat = seat
	if seat != protocol.NoSeat {
		m.seats[seat] = p
		if i := slices.IndexFunc(m.leavers, func(l leaver) bool { return l.token == p.Token }); i >= 0 {
			m.calls.Return(seat, m.leavers[i].player)
			m.leavers = slices.Delete(m.leavers, i, i+1)
		} else {
			m.calls.Join(seat, score)
		}
	}
	m.welcome(p)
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
	seatOfA, seatOfB, score := a.seat, b.seat, m.Score(a)
	m.unseat(a)
	a.seat = protocol.NoSeat
	m.Reseat(b, seatOfA, m.Score(b))
	m.Reseat(a, seatOfB, score)
}

// Rescore starts p, who has a seat, afresh with another score.
func (m *Match) Rescore(p *Member, score Score) {
	m.sendEvents()
	m.calls.Leave(p.seat)
	m.calls.Join(p.seat, score)
	m.welcome(p)
}

// Leave removes p.
func (m *Match) Leave(p *Member) {
	m.unseat(p)
	m.members = slices.DeleteFunc(m.members, func(other *Member) bool { return other == p })
	m.changed = true
}

func (m *Match) unseat(p *Member) {
	if p.seat == protocol.NoSeat {
		return
	}
	m.seats[p.seat] = nil
	m.leavers = append(m.leavers[max(len(m.leavers)-maxLeavers+1, 0):], leaver{p.Token, m.calls.Keep(p.seat)})
	m.calls.Leave(p.seat)
}
