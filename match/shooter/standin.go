package shooter

import (
	"sallyport/match"
	"sallyport/protocol"
)

// A player's own body moves only by their real commands, so that their prediction of it holds through a stall. What the
// others see and shoot at is the player's figure. It is at the body, except around a stall: then it follows a stand-in
// that repeats the last command, and afterwards it is eased back.

// exposedTicks is how long a figure stays where a hidden shot came from: about as long as the quickest honest look
// around a corner.
const exposedTicks = 8

// A figureState is how a player's figure differs from their body. The zero value is not at all.
type figureState struct {
	offset     Place // from the body to the figure
	standIn    Body
	standingIn bool
	exposed    int // ticks for which the figure stays put
}

// shown returns where the player's figure is.
func (p *player) shown() Place { return p.Place.plus(p.offset) }

// walk plays a move of a living player, which is ago ticks overdue. It reports whether the weapon fired.
func (p *player) walk(setup *Setup, move *match.Move, c Command, ago protocol.Tick) (fired bool) {
	if move.StandIn && !p.standingIn {
		p.standIn = p.Body
	}
	shown, body := p.shown(), &p.Body
	if p.standingIn = move.StandIn; p.standingIn {
		body = &p.standIn
	}
	gap := shown.minus(body.Place)
	body.step(setup, c)
	switch {
	case ago > 0: // no time passes
	case p.exposed > 0:
		p.exposed--
	default:
		shown = setup.approach(body.Place, body.plus(setup.ease(gap, protocol.MomentsPerTick)))
	}
	p.offset = shown.minus(p.Place)
	// The weapon waits for real commands, or the client could not foresee its next shot.
	return move.Active && !move.StandIn && p.Arms.step(setup, c)
}

// expose moves the figure of a player who has just fired to their body, if a wall hid it from somebody whom the body
// can see. Otherwise holding commands back would let a player step out, fire and step back, and never be seen.
func (g *game) expose(seat protocol.Seat, ago protocol.Tick) {
	p := &g.players[seat]
	stood := p.shown()
	if ago > 0 {
		stood = g.history.at(g.time - ago)[seat].Place
	}
	if stood.Distance(p.Place) <= g.setup.Tuning.Radius/2 { // enough of the figure showed
		return
	}
	for i := range g.players {
		other := &g.players[i]
		if other != p && other.alive() && g.setup.Sees(p.Place, other.shown()) && !g.setup.Sees(stood, other.shown()) {
			p.offset, p.exposed = Place{}, exposedTicks
			return
		}
	}
}
