package shooter

import (
	"sallyport/arenas"
	"sallyport/protocol"
)

// A player is not sent the opponents behind walls. Hints say roughly where they are: everybody hears a shot, and a
// player who finds nobody is helped, so that no match turns into a search.

const (
	// A player who has had no opponent in sight for lonelyAfter is told where they all are, and again as often.
	lonelyAfter = 3 * protocol.TickRate
	// lookEvery is how often the game looks whether a player has an opponent in sight.
	lookEvery = protocol.TickRate / 2
	// lonelyBlock is the side of the squares, in cells, into which the arena is divided for that help.
	lonelyBlock = 4
)

// hintAtShot tells everybody the cell from which a player is about to fire.
func (g *game) hintAtShot(seat protocol.Seat, from Place) {
	g.emit(&Event{Kind: EventHint, Seat: seat, Cell: arenas.Point{X: from.X.cell(), Y: from.Y.cell()}})
}

// helpLonely looks at each player in turn.
func (g *game) helpLonely() {
	turn := g.time % lookEvery
	if turn >= protocol.MaxSeats {
		return
	}
	seat := protocol.Seat(turn)
	g.lonelyFor[seat] += lookEvery
	if !g.players[seat].alive() {
		return
	}
	if g.seesOpponent(seat) {
		g.lonelyFor[seat] = 0
	}
	if g.lonelyFor[seat] < lonelyAfter {
		return
	}
	g.lonelyFor[seat] = 0
	for other := range protocol.Seat(protocol.MaxSeats) {
		if g.opposes(seat, other) {
			hint := Event{Kind: EventHint, Seat: other}
			hint.Cell, hint.Within = g.middleOfBlock(g.players[other].Place)
			g.buffer = hint.append(g.buffer[:0])
			g.out.EventTo(seat, g.buffer)
		}
	}
}

func (g *game) opposes(seat, other protocol.Seat) bool {
	return other != seat && g.players[other].alive() && !g.teammates(seat, other)
}

func (g *game) seesOpponent(seat protocol.Seat) bool {
	for other := range protocol.Seat(protocol.MaxSeats) {
		if g.opposes(seat, other) && g.setup.Sees(g.players[seat].Place, g.players[other].Place) {
			return true
		}
	}
	return false
}

// middleOfBlock returns the floor cell that is nearest to the middle of the square in which a place lies, and how
// many columns or rows from it the square ends.
func (g *game) middleOfBlock(at Place) (best arenas.Point, within uint8) {
	left, top := at.X.cell()/lonelyBlock*lonelyBlock, at.Y.cell()/lonelyBlock*lonelyBlock
	middle := Place{Length(left)*Cell + lonelyBlock*Cell/2, Length(top)*Cell + lonelyBlock*Cell/2}
	nearest := lonelyBlock * Cell
	for i := range lonelyBlock * lonelyBlock {
		cell := arenas.Point{X: left + i%lonelyBlock, Y: top + i/lonelyBlock}
		if distance := Center(cell).Distance(middle); distance < nearest && !g.setup.Arena.At(cell.X, cell.Y).Solid() {
			best, nearest = cell, distance
		}
	}
	column, row := best.X-left, best.Y-top
	return best, uint8(max(column, row, lonelyBlock-1-min(column, row)))
}
