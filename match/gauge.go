package match

// A gauge makes the figure by which a client sets its clock: how many of its commands wait, at the worst.
//
// A client answers a figure of 0 by sending earlier, which is lag from then on. That is right for jitter. It is wrong
// for a stall whose commands are caught up anyway, so the gauge leaves out the gaps that are longer than the mode's
// reserve. The length of a gap is known only at its end, and until then the last figure stands.
type gauge struct {
	figure  int    // the last one reported
	sure    lowest // of the depths since then that count
	unsure  lowest // of those in the present gap, which count unless it proves a stall
	arrived bool   // a command has, in this tick
	gap     int    // ticks since one did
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
func (g *gauge) tick(q *queue) {
	if g.arrived {
		if g.unsure.known && !g.stalled {
			g.sure.add(g.unsure.depth)
		}
		g.sure.add(max(q.reserve(), 1)) // a 0 may be the start of a stall
		g.arrived, g.gap, g.unsure, g.stalled = false, 0, lowest{}, g.stalled && q.owed() > 0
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
func (g *gauge) note(q *queue, depth int) {
	if q.catchUp {
		g.unsure.add(depth)
	} else {
		g.sure.add(depth)
	}
}

// report returns the figure for a snapshot, and starts on the next.
func (g *gauge) report(q *queue) int {
	if g.gap > 0 {
		g.note(q, q.reserve())
	}
	if g.sure.known {
		g.figure, g.sure = g.sure.depth, lowest{}
	}
	if g.gap > int(MaxLate) { // a client must not shed a reserve that is long gone
		g.figure = min(g.figure, max(q.reserve(), 1))
	}
	return g.figure
}
