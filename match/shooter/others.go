package shooter

import (
	"sallyport/match/client"
	"sallyport/protocol"
)

// maxFrame is the longest step of the view that is taken for a frame. A longer step after a guess is the view catching
// up, and is eased like any other error.
const maxFrame = 2 * protocol.MomentsPerTick

// others draws the players between two snapshots. When the snapshots run out it extrapolates each player, and when more
// snapshots come it eases the player from the guess to the truth. The browser has a port, held to it by
// testdata/others.json.
type others struct {
	drawn   [protocol.MaxSeats]Figure
	drawnAt protocol.Moment
	gaps    [protocol.MaxSeats]Place // from the truth to what was drawn
	guessed bool                     // drawnAt was past the newest snapshot
	revised bool                     // and another snapshot has come since
}

// learn notes that a snapshot has come.
func (o *others) learn() { o.revised = o.guessed }

// at returns the figures to draw at view.
func (o *others) at(setup *Setup, states *client.Timeline[State], view protocol.Moment) [protocol.MaxSeats]Figure {
	if view < o.drawnAt { // a look back, which is not what is on the screen
		figures, _ := estimate(setup, states, view, &[protocol.MaxSeats]Place{})
		return figures
	}
	if o.revised {
		o.drawnAt, o.revised = max(o.drawnAt, view-maxFrame), false
		truth, _ := estimate(setup, states, o.drawnAt, &[protocol.MaxSeats]Place{})
		for seat := range o.gaps {
			o.gaps[seat] = o.drawn[seat].minus(truth[seat].Place)
		}
	}
	from, _, _ := states.Around(view)
	for seat := range o.gaps {
		o.gaps[seat] = setup.ease(o.gaps[seat], view-o.drawnAt)
		if !o.drawn[seat].sameLife(&from.Figures[seat]) {
			o.gaps[seat] = Place{}
		}
	}
	o.drawn, o.guessed = estimate(setup, states, view, &o.gaps)
	o.drawnAt = view
	return o.drawn
}

// estimate returns the figures at view, each moved by its gap, and whether view is past the newest snapshot.
func estimate(
	setup *Setup, states *client.Timeline[State], view protocol.Moment, gaps *[protocol.MaxSeats]Place,
) (figures [protocol.MaxSeats]Figure, guessed bool) {
	from, to, part := states.Around(view)
	before, span, ahead := states.Beyond(view)
	for seat := range figures {
		f, start := &figures[seat], &from.Figures[seat]
		*f = start.toward(&to.Figures[seat], part)
		off := gaps[seat]
		if ahead > 0 {
			off = off.plus(setup.carry(&before.Figures[seat], start, span, ahead))
		}
		if off != (Place{}) { // from a snapshot's place, since a place between two snapshots may cut a corner
			f.Place = setup.approach(start.Place, f.plus(off))
		}
	}
	return figures, ahead > 0
}

// carry returns how far a figure goes in the time ahead, if it keeps the pace of the span from before to now.
func (s *Setup) carry(before, now *Figure, span, ahead protocol.Moment) Place {
	if !before.sameLife(now) || !now.Alive() {
		return Place{}
	}
	way := now.minus(before.Place)
	if int64(way.Distance(Place{}))*int64(protocol.MomentsPerTick) > 2*int64(s.Tuning.Speed)*int64(span) {
		return Place{} // too fast for a run, so the figure has jumped
	}
	scale := func(l Length) Length { return Length(int64(l) * int64(ahead) / int64(span)) }
	return Place{scale(way.X), scale(way.Y)}
}
