package match

import "sallyport/protocol"

// linkSeconds is how far back a link's figures look.
const linkSeconds = 10

// Pings are the round trips that a client last reported, in ms, oldest first. Those before its first are 0.
type Pings [16]uint16

// JitterMs returns by how much the round trip has changed from one second to the next, on average.
func (p Pings) JitterMs() int {
	sum, count := 0, 0
	for i := len(p) - linkSeconds; i < len(p); i++ {
		if p[i-1] != 0 {
			sum += int(max(p[i], p[i-1]) - min(p[i], p[i-1]))
			count++
		}
	}
	return (sum + count/2) / max(count, 1)
}

// arrivals counts a player's commands, by the second in which they came.
type arrivals [linkSeconds]struct {
	second      protocol.Tick
	total, late int32
}

func (a *arrivals) count(now protocol.Tick, late bool) {
	second := now / protocol.TickRate
	slot := &a[second%linkSeconds]
	if slot.second != second {
		slot.second, slot.total, slot.late = second, 0, 0
	}
	slot.total++
	if late {
		slot.late++
	}
}

// LatePercent returns the share of p's recent commands that came after their tick, to a tenth.
func (m *Match) LatePercent(p *Member) float64 {
	var total, late int32
	for _, slot := range p.arrivals {
		if m.tick/protocol.TickRate-slot.second < linkSeconds {
			total, late = total+slot.total, late+slot.late
		}
	}
	return float64((late*1000+total/2)/max(total, 1)) / 10
}

// PingMs returns the round trip that the client last reported.
func (p *Member) PingMs() int { return int(p.pings[len(p.pings)-1]) }

// Pings returns p's recent round trips.
func (p *Member) Pings() Pings { return p.pings }

// Ping takes the round trip that p reports.
func (m *Match) Ping(p *Member, ping *protocol.Ping) {
	// Pings go out once a second anyway. Only a player's first figure is worth telling sooner, or a flood of Pings
	// from one would become a flood to all.
	m.changed = m.changed || p.PingMs() == 0 && ping.RoundTripMs != 0
	if ping.RoundTripMs != 0 {
		copy(p.pings[:], p.pings[1:])
		p.pings[len(p.pings)-1] = ping.RoundTripMs
	}
}
