package shooter

import (
	"sallyport/match"
	"sallyport/protocol"
)

func (g *game) AppendMarks(marks []match.Mark) []match.Mark {
	add := func(kind match.MarkKind, seat protocol.Seat, at Place, facing Angle) {
		marks = append(marks, match.Mark{
			Kind: kind, Seat: seat, X: int(at.X.coarse()), Y: int(at.Y.coarse()), Facing: uint16(facing),
		})
	}
	for i, pickup := range g.setup.Arena.Pickups {
		if g.gone&(1<<i) == 0 {
			add(match.MarkItem, protocol.NoSeat, Center(pickup.Point), 0)
		}
	}
	for i := range g.projectiles {
		p := &g.projectiles[i]
		add(match.MarkMissile, p.owner, p.line.at(Length(g.time-p.launched)*g.setup.Weapon(p.weapon).Speed).Place, 0)
	}
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if p := &g.players[seat]; p.alive() {
			add(match.MarkPlayer, seat, p.shown(), p.yaw)
		} else if p.seated {
			add(match.MarkFallen, seat, p.shown(), p.yaw)
		}
	}
	return marks
}
