package replay

import (
	"slices"

	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/wire"
)

// Formats 1 and 2 know seats and names, but no people. There, each join is somebody new, a return counts departures
// back, and whoever has left has no place.

// maxLeavers is how many departures back a player can be found to return.
const maxLeavers = 1024

// olderSeating is what a playback keeps for such a file.
type olderSeating struct {
	withoutIDs bool
	lastID     uint16
	leavers    []uint16 // the latest last
}

func (p *playback) seatWithoutID(r *wire.Reader, returning bool) {
	p.withoutIDs = true
	who := readPlayer(r)
	if !returning {
		for known := true; known; _, known = p.sheet.Player(p.lastID) { // the count can go round
			p.lastID++
		}
		who.ID = p.lastID
		p.sheet.Amend(who.ID, who)
	} else if ago := int(r.U16()); r.Require(ago < len(p.leavers), errSeat) {
		who.ID = p.leavers[len(p.leavers)-1-ago]
	}
	p.seat(r, who)
}

func (p *playback) leftWithoutID(id uint16) {
	p.leavers = append(p.leavers[max(len(p.leavers)-maxLeavers+1, 0):], id)
	who, _ := p.sheet.Player(id)
	who.Unranked = true
	p.sheet.Amend(id, who)
}

func (p *playback) renameSeat(r *wire.Reader) {
	seat, name := protocol.ReadSeat(r), readName(r)
	if id, taken := p.sheet.InSeat(seat); r.Require(taken, errSeat) {
		p.sheet.Amend(id, match.Player{ID: id, Name: name})
	}
}

// asRecorded leaves out of a result what such a file does not have: the leavers, and a winning team with nobody in it.
func (p *playback) asRecorded(result match.Result) match.Result {
	if !p.withoutIDs {
		return result
	}
	result.Players = slices.DeleteFunc(result.Players, func(p match.Player) bool { return p.Left })
	if result.Winner != protocol.NoSeat && !p.isSeated(result.Winner) {
		result.Winner = protocol.NoSeat
	}
	return result
}
