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

// A figureState is how a player's figure differs from their body. With the zero value, the figure is at the body.
type figureState struct {
	offset     Place // from the body to the figure
	standIn    Body
	standingIn bool
	owed       protocol.Tick // stand-ins in this life whose commands have not come since, up to match.MaxLate
	exposed    int           // ticks for which the figure stays put
}

// shown returns where the player's figure is.
func (p *player) shown() Place { return p.plus(p.offset) }

// walk plays a move of a living player, which is ago ticks overdue. It reports whether the weapon fired.
func (p *player) walk(setup *Setup, move *match.Move, c Command, ago protocol.Tick) (fired bool) {
	switch {
	case move.StandIn:
		p.owed = min(p.owed+1, match.MaxLate)
	case ago > 0 && p.owed == 0: // it is for a tick before this life began
		return false
	case ago > 0:
		p.owed--
	}
	if move.StandIn && !p.standingIn {
		p.standIn = p.Body
	}
	shown, body := p.shown(), &p.Body
	p.standingIn = move.StandIn
	if p.standingIn {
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
	// The weapon waits for real commands, or the client could not predict its next shot.
	return move.Active && !move.StandIn && p.Arms.step(setup, c)
}

// expose moves the figure of a player to their body, if the player has just fired at a victim who could not see the
// figure. Otherwise holding commands back would let a player step out, fire and step back, and never be seen.
func (g *game) expose(seat, victim protocol.Seat, ago protocol.Tick) {
	p, stood := &g.players[seat], g.history.at(g.time - ago)[seat].Place
	aside := stood.Distance(p.Place) > g.setup.Tuning.Radius/2 // any nearer, and enough of the figure showed
	if aside && !g.setup.Sees(stood, g.players[victim].shown()) {
		p.offset, p.exposed = Place{}, exposedTicks
		g.history.at(g.time)[seat].Place = p.rounded()
	}
}

// exposeLaunch is expose for a projectile. Its victim is not known yet, so all who are near its way count.
func (g *game) exposeLaunch(seat protocol.Seat, weapon *Weapon, line *ray, ago protocol.Tick) {
	const lead = Cell // for a target who runs into it
	end := line.reach(g.setup.Arena, weapon.Range)
	for other := range protocol.Seat(protocol.MaxSeats) {
		at := g.players[other].shown()
		along, _, _ := line.passes(&g.setup.Tuning, at)
		nearest := line.at(min(max(along, 0), end-burstGap)).Place
		if other != seat && g.players[other].alive() && nearest.Distance(at) <= weapon.Splash+lead &&
			g.setup.Sees(nearest, at) {
			g.expose(seat, other, ago)
		}
	}
}
