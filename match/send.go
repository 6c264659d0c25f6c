package match

import (
	"cmp"

	"sallyport/match/view"
	"sallyport/protocol"
)

// welcome starts p's client afresh: a new epoch, no commands, and the game's setup.
func (m *Match) welcome(p *Member) {
	p.epoch++
	p.unsent |= view.ScoresPart | view.PingsPart
	p.queue, m.changed = queue{mode: m.settings.Mode, catchUp: m.game.catchesUp}, true
	p.pacing.allowOne() // a client says nothing between a Welcome and its first snapshot
	welcome := protocol.Welcome{
		Seat: p.seat, Tick: m.tick, Token: p.Token, Features: protocol.FeatureDeltas | m.features, Epoch: p.epoch,
		Name: []byte(cmp.Or(p.Alias, p.Name)), Game: []byte(m.settings.Mode.Game), Mode: []byte(m.settings.Mode.Name),
		Arena: []byte(m.settings.Arena.Name),
	}
	if m.settings.Mode.DrawsAhead {
		welcome.Features |= protocol.FeatureAhead
	}
	head := welcome.Append(m.buffer[:0])
	m.buffer = m.game.AppendSetup(head)
	checkSize("a setup", m.buffer, len(head))
	p.To.Send(m.buffer)
	// Every caller has sent the events that were waiting, so only the events of Recap go to p alone.
	m.eventsFor = p
	m.game.Recap((*outbox)(m))
	m.sendEvents()
	m.eventsFor = nil
}

// send sends what is due. Every message goes out with a snapshot, so that a client costs one write every second tick.
func (m *Match) send() (published *view.Room) {
	if m.tick%snapshotEvery != 0 {
		return nil
	}
	m.noteChanges()
	if m.tick%protocol.TickRate == 0 {
		m.changed = true
		for _, p := range m.members {
			p.unsent |= view.ScoresPart | view.PingsPart
		}
	}
	if m.changed {
		m.changed = false
		published = m.Publish()
	}
	m.sendEvents()
	for _, p := range m.members {
		allowed := p.pacing.send(m.tick)
		if !allowed {
			continue
		}
		snapshot := protocol.Snapshot{
			Tick: m.tick, Applied: p.queue.last.number, Queued: uint8(p.queue.depth), Frozen: m.frozen(),
		}
		if !snapshot.Frozen {
			snapshot.Queued = uint8(p.queue.gauge.report(&p.queue))
		}
		head := snapshot.Append(m.buffer[:0])
		m.buffer = m.game.AppendState(head, p.seat)
		checkSize("a state", m.buffer, len(head))
		if p.deltas == nil {
			p.To.Send(m.buffer)
			continue
		}
		m.delta = p.deltas.Append(m.delta[:0], m.buffer)
		p.To.Send(m.delta)
	}
	return published
}

func (m *Match) noteChanges() {
	for seat, p := range m.seats {
		if p == nil {
			continue
		}
		score, away := m.Score(p), m.Absence(p) >= awayAfter
		m.changed = m.changed || score != m.scores[seat] || away != p.away
		m.scores[seat], p.away = score, away
	}
}

func (m *Match) sendEvents() {
	if m.events.Empty() {
		return
	}
	m.buffer = m.events.Append(m.buffer[:0])
	m.events.Reset()
	for _, p := range m.members {
		if m.eventsFor == nil || m.eventsFor == p {
			p.To.Send(m.buffer)
		}
	}
}
