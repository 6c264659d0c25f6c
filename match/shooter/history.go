package shooter

import (
	"sallyport/match"
	"sallyport/protocol"
)

// history is where everybody was in the last ticks, at the precision at which the others were told.
type history [match.MaxRewind + 1][protocol.MaxSeats]Figure

func (h *history) at(time protocol.Tick) *[protocol.MaxSeats]Figure { return &h[int(time)%len(h)] }

// seen returns the figures as a player had them on the screen.
func (h *history) seen(now protocol.Tick, rewind match.Rewind) (figures [protocol.MaxSeats]Figure) {
	from, to := h.at(now-min(rewind.From, now-1)), h.at(now-min(rewind.To, now-1))
	for seat := range figures {
		figures[seat] = from[seat].toward(&to[seat], rewind.Part)
	}
	return figures
}
