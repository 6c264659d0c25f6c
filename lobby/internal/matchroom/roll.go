package matchroom

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/time/rate"

	"sallyport/protocol"
)

// What People may cost each client, in bytes. One message can be kilobytes, and anybody in the room can change it.
const rollBytesPerSecond, rollBurstBytes = 16 << 10, 64 << 10

// A roll keeps the clients' People up to date.
type roll struct {
	stale        bool // it may have changed
	budget       *rate.Limiter
	message      protocol.People
	sent, buffer []byte
}

// sendPeople sends People to all if it has changed, and otherwise to those who have yet to get it.
func (r *Room) sendPeople() {
	roll, host, places := &r.roll, r.host(), r.match.Places()
	roll.message = protocol.People{
		Waiting: r.match.Waiting() && !r.regathering, Countdown: uint8(r.match.Countdown()), Teams: r.match.Teams(),
		Rows: roll.message.Rows[:0],
	}
	for _, p := range r.people {
		row := protocol.Person{
			ID: p.id, Seat: p.Seat(), Name: p.Name, Alias: cmp.Or(p.Alias, p.Name), Host: p == host, Bot: p.Bot,
			Ready: r.isReady(p), Muted: p.muted, Line: uint8(r.placeInLine(p)), NoVote: !p.mayVote(),
		}
		if r.match.Over() && p.mayVote() {
			row.Vote = p.vote
		}
		if row.Seat != protocol.NoSeat {
			row.Place = places[row.Seat]
		}
		roll.message.Rows = append(roll.message.Rows, row)
	}
	awaited, ready := r.readiness()
	roll.message.Awaited, roll.message.Ready = uint8(awaited), uint8(ready)
	slices.SortStableFunc(roll.message.Rows, func(a, b protocol.Person) int {
		if a.Seat == protocol.NoSeat || b.Seat == protocol.NoSeat {
			return cmp.Or(cmp.Compare(a.Seat, b.Seat), cmp.Compare(a.Line-1, b.Line-1))
		}
		return cmp.Or(r.teamOf(a.Seat)-r.teamOf(b.Seat), cmp.Compare(a.Place-1, b.Place-1), cmp.Compare(a.Seat, b.Seat))
	})
	roll.buffer = roll.message.Append(roll.buffer[:0])
	changed := !bytes.Equal(roll.buffer, roll.sent)
	roll.stale = changed && !roll.budget.AllowN(r.now(), len(roll.buffer))
	if roll.stale {
		return
	}
	roll.sent = append(roll.sent[:0], roll.buffer...)
	for _, p := range r.people {
		if !p.Bot && (changed || !p.hasPeople) {
			protocol.AddressPeople(roll.buffer, p.id)
			p.Peer.Send(roll.buffer)
			p.hasPeople = true
		}
	}
	// A change of name changes the standings too. They are as large, and so take from the same budget.
	if r.standings.stale && roll.budget.AllowN(r.now(), len(r.standings.Append(nil))) {
		r.sendStandings()
	}
}
