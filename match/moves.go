package match

import "sallyport/protocol"

// move returns what p does in this tick, after whatever they have to catch up.
func (m *Match) move(p *Member) Move {
	var earlier *Move
	q, before := &p.queue, p.queue.last.command
	play := func(c queued) Move {
		if c.number > 1 && !p.Bot && m.game.Acts(before, c.command) {
			m.lastPlayed = m.tick
		}
		seen, _ := c.view.Split()
		before, p.viewAge = c.command, m.tick-seen
		return Move{Active: true, Command: c.command, Seen: m.rewind(p, c.view), Earlier: earlier}
	}
	for range MaxLate {
		if q.depth < 2 || q.owed() == 0 && !m.awaits(p, q.at(0).command) {
			break
		}
		m.earlier = append(m.earlier, play(q.extra()))
		earlier = &m.earlier[len(m.earlier)-1]
	}
	// The loop leaves a command in the queue, so a move that has earlier moves is never a stand-in.
	c, state := q.next(m.game, earlier != nil || q.early > 0 && m.awaits(p, before))
	switch state {
	case fresh:
		return play(c)
	case absent:
		return Move{StandIn: c.number > 0 && q.catchUp}
	case repeated:
		m.counters.Repeated++
	}
	return Move{Active: true, Command: c.command, Seen: m.rewind(p, c.view), StandIn: q.catchUp}
}

func (m *Match) awaits(p *Member, after protocol.Command) bool {
	return m.game.catchesUp && m.game.Awaits(p.seat, after)
}

// rewind finds the two snapshots of p's that a view lay between.
func (m *Match) rewind(p *Member, view protocol.Moment) Rewind {
	view = min(view, m.tick.Moment())
	from, _ := view.Split()
	span := protocol.Tick(1)
	if even := from - from%snapshotEvery; !p.pacing.wasSent(even + 1) {
		from, span = even, snapshotEvery
	}
	// The game's past does not include the time it stood still.
	limit := min(MaxRewind, m.tick-m.lastFrozen)
	back := func(tick protocol.Tick) protocol.Tick { return min(m.tick-min(tick, m.tick), limit) }
	return Rewind{From: back(from), To: back(from + span), Part: int32((view - from.Moment()) * 256 / span.Moment())}
}
