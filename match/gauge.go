package match

// A depthGauge measures the figure by which a client sets its clock: the fewest of its commands that have waited in the
// queue.
//
// A client answers a figure of 0 by sending earlier, which is lag from then on. Sending earlier is right for jitter,
// but wrong for a stall whose commands are caught up anyway, so the gauge leaves out the gaps that are longer than the
// mode's reserve. The length of a gap is known only at its end, and until then the last figure stands.
type depthGauge struct {
	figure  int    // the figure that was last reported
	counted lowest // of the depths since the last report that count
	pending lowest // of the depths in the present gap, which count unless the gap is a stall
	arrived bool   // a command has arrived in this tick
	gap     int    // ticks since a command last arrived
	stalled bool   // from when a gap grows too long until it has been caught up
}

// lowest keeps the least of some depths.
type lowest struct {
	depth int
	known bool
}

func (l *lowest) add(depth int) {
	if !l.known || depth < l.depth {
		*l = lowest{depth, true}
	}
}

// tick looks at q after its command for a tick has been taken.
func (g *depthGauge) tick(q *queue) {
	if g.arrived {
		if g.pending.known && !g.stalled {
			g.counted.add(g.pending.depth)
		}
		g.counted.add(max(q.reserve(), 1)) // a 0 may be the start of a stall
		g.arrived, g.gap, g.pending, g.stalled = false, 0, lowest{}, g.stalled && q.owed() > 0
	} else {
		g.gap++
		g.stalled = g.stalled || q.catchUp && g.gap >= q.mode.reserve()
	}
	if q.empty > 0 || g.gap == 0 && q.reserve() == 0 {
		g.note(q, 0)
	}
}

// note takes a depth that counts unless the gap proves a stall. In a game that does not catch up every gap counts, and
// at once.
func (g *depthGauge) note(q *queue, depth int) {
	if q.catchUp {
		g.pending.add(depth)
	} else {
		g.counted.add(depth)
	}
}

// report returns the figure for a snapshot, and starts on the next.
func (g *depthGauge) report(q *queue) int {
	if g.gap > 0 {
		g.note(q, q.reserve())
	}
	if g.counted.known {
		g.figure, g.counted = g.counted.depth, lowest{}
	}
	if g.gap > int(MaxLate) { // a client must not be told to shed a reserve that the gap has used up
		g.figure = min(g.figure, max(q.reserve(), 1))
	}
	return g.figure
}
