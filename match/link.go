package match

import (
	"sallyport/match/view"
	"sallyport/protocol"
)

// arrivals counts a player's commands, by the second in which they came.
type arrivals [view.LinkSeconds]struct {
	second      protocol.Tick
	total, late int32
}

func (a *arrivals) count(now protocol.Tick, late bool) {
	second := now / protocol.TickRate
	slot := &a[second%view.LinkSeconds]
	if slot.second != second {
		slot.second, slot.total, slot.late = second, 0, 0
	}
	slot.total++
	if late {
		slot.late++
	}
}

// latePercent returns the share of p's recent commands that came after their tick, to a tenth.
func (m *Match) latePercent(p *Member) float64 {
	var total, late int32
	for _, slot := range p.arrivals {
		if m.tick/protocol.TickRate-slot.second < view.LinkSeconds {
			total, late = total+slot.total, late+slot.late
		}
	}
	return float64((late*1000+total/2)/max(total, 1)) / 10
}

// Ping takes the round trip that p reports.
func (m *Match) Ping(p *Member, ping *protocol.Ping) {
	// Pings go out once a second anyway. Only a player's first figure is worth telling sooner, or a flood of Pings from
	// one client would become a flood to all clients.
	m.changed = m.changed || p.pings.LatestMs() == 0 && ping.RoundTripMs != 0
	if ping.RoundTripMs != 0 {
		copy(p.pings[:], p.pings[1:])
		p.pings[len(p.pings)-1] = ping.RoundTripMs
	}
}
