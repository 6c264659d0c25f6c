package match

import "sallyport/protocol"

// welcome starts p's client afresh: a new epoch, no commands, and the game's setup.
func (m *Match) welcome(p *Member) {
	p.epoch++
	p.queue, m.changed = queue{mode: m.settings.Mode}, true
	p.pacing.allowOne() // a client says nothing between a Welcome and its first snapshot
	welcome := protocol.Welcome{
		Seat: p.seat, Tick: m.tick, Token: p.Token, Features: protocol.FeatureDeltas | m.features, Epoch: p.epoch,
		Name: p.name, Game: []byte(m.settings.Mode.Game), Mode: m.modeName, Arena: []byte(m.settings.Arena.Name),
	}
	if m.settings.Mode.CatchUp {
		welcome.Features |= protocol.FeatureAhead
	}
	head := welcome.Append(m.buffer[:0])
	m.buffer = m.game.AppendSetup(head)
	checkSize("a setup", m.buffer, len(head))
	p.To.Send(m.buffer)
	// Every caller has sent the events that were waiting, so these are for p alone.
	m.only = p
	m.game.Recap((*outbox)(m))
	m.sendEvents()
	m.only = nil
}

// send sends what is due. All of it rides with a snapshot, so that a client costs one write every second tick.
func (m *Match) send() (scoreboardSent bool) {
	if m.tick%snapshotEvery != 0 {
		return false
	}
	m.noteChanges()
	scoreboardSent = m.changed || m.tick%protocol.TickRate == 0
	if scoreboardSent {
		m.changed = false
		m.sendScoreboard()
	}
	m.sendEvents()
	for _, p := range m.members {
		if !p.pacing.send(m.tick) {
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
		if p.trend == nil {
			p.To.Send(m.buffer)
			continue
		}
		m.delta = p.trend.Append(m.delta[:0], m.buffer)
		p.To.Send(m.delta)
	}
	return scoreboardSent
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
	if m.only != nil {
		m.only.To.Send(m.buffer)
	} else {
		m.broadcast(m.buffer)
	}
}

func (m *Match) sendScoreboard() {
	scores := protocol.Scores{
		Mode: m.modeName, Over: m.over, Winner: protocol.NoSeat, Seconds: uint16(m.SecondsLeft()),
		Goal: uint16(m.Goal()), Spectators: uint8(m.Spectators()),
	}
	if m.over && m.last { // there is no next match to count down to
		scores.Seconds = 0
	}
	if m.winner != nil {
		scores.Winner, scores.WinnerName = m.winnerSeat, m.winner.name
		if team := m.settings.Mode.TeamOf(m.winnerSeat); team != "" {
			scores.WinnerName = []byte(team)
		}
	}
	var pings protocol.Pings
	for seat, p := range m.seats {
		if p == nil {
			continue
		}
		scores.Rows[scores.Count] = protocol.ScoreRow{
			Seat: p.seat, Bot: p.Bot, Away: p.away, Name: p.name,
			Score: int16(m.scores[seat].Points), Deaths: uint16(m.scores[seat].Deaths),
		}
		pings.Rows[pings.Count] = protocol.PingRow{Seat: p.seat, RoundTripMs: uint16(p.PingMs())}
		scores.Count++
		pings.Count++
	}
	m.buffer = scores.Append(m.buffer[:0])
	m.broadcast(m.buffer)
	m.buffer = pings.Append(m.buffer[:0])
	m.broadcast(m.buffer)
}

func (m *Match) broadcast(msg []byte) {
	for _, p := range m.members {
		p.To.Send(msg)
	}
}
