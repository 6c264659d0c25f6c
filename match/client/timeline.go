package client

import "sallyport/protocol"

// timelineSize is half a second of snapshots at the fast rate, which is more than any view lags.
const timelineSize = 32

// MaxAhead is how far the view goes past the newest snapshot: 200 ms. A longer guess is more often wrong than right.
const MaxAhead protocol.Tick = 12

// A Timeline keeps a game's latest states, to draw between them. The zero value is empty.
type Timeline[State any] struct {
	ticks  [timelineSize]protocol.Tick
	states [timelineSize]State
	added  int
}

// Add records the state after tick, which is later than any before it.
func (t *Timeline[State]) Add(tick protocol.Tick, state *State) {
	t.ticks[t.added%timelineSize], t.states[t.added%timelineSize] = tick, *state
	t.added++
}

// Revise lets change alter the states before the newest, going back for as long as it returns true.
func (t *Timeline[State]) Revise(change func(*State) bool) {
	for i := t.added - 2; i >= max(t.added-timelineSize, 0) && change(&t.states[i%timelineSize]); {
		i--
	}
}

// Newest returns the latest state, or the zero State if there is none.
func (t *Timeline[State]) Newest() *State { return &t.states[max(t.added-1, 0)%timelineSize] }

// Around returns the states on either side of at, and how far at lies from the first to the second, in 1/256. Outside
// the known states, both are the nearest state.
func (t *Timeline[State]) Around(at protocol.Moment) (from, to *State, part int32) {
	to = t.Newest()
	for i := t.added - 1; i > max(t.added-timelineSize, 0); i-- {
		end, start := t.ticks[i%timelineSize].Moment(), t.ticks[(i-1)%timelineSize].Moment()
		if at >= end {
			break
		}
		from = &t.states[(i-1)%timelineSize]
		if at >= start {
			return from, to, int32((at - start) * 256 / (end - start))
		}
		to = from
	}
	return to, to, 0
}

// Beyond is for extrapolating. It returns the state before the newest state, the span between the two, and how far at
// lies past the newest state, up to MaxAhead. ahead is 0 if at is not past it, or if there are fewer than two states.
func (t *Timeline[State]) Beyond(at protocol.Moment) (before *State, span, ahead protocol.Moment) {
	last, previous := max(t.added-1, 0)%timelineSize, max(t.added-2, 0)%timelineSize
	span = t.ticks[last].Moment() - t.ticks[previous].Moment()
	if span > 0 {
		ahead = min(max(at-t.ticks[last].Moment(), 0), MaxAhead.Moment())
	}
	return &t.states[previous], span, ahead
}
