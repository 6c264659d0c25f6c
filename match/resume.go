package match

import "sallyport/protocol"

// maxGathering is how long a game may count down by itself, for Carry.
const maxGathering = 10 * protocol.TickRate

// Length returns the time that the match has been played, plus the time that is left.
func (m *Match) Length() protocol.Tick { return m.sheet.played + m.left }

// Continue replaces a match that has no members by a match that another process has played up to here. calls is the
// sheet, or wraps it. The players stay in the game until Unhalt, and each takes their seat back by joining in it.
func (m *Match) Continue(settings Settings, sheet *Scoresheet, calls Calls, length protocol.Tick) {
	m.concealDelayed()
	m.settings, m.sheet, m.game, m.calls = settings, sheet, sheet.Game, calls
	m.label = Label(settings.Seed)
	m.left, m.begun, m.warming = max(length, sheet.played+1)-sheet.played, true, false
	calls.SetGoal(settings.Goal)
	m.HaltForPlayers()
	m.recordStart()
}

// Carry is for a match that cannot Continue: it starts a new game from the scores of the earlier match.
func (m *Match) Carry(from Result, left protocol.Tick) {
	m.concealDelayed()
	if teams := len(from.Teams); teams > 0 && teams == len(m.game.TeamScores()) {
		scores := make([]int, teams)
		for i, team := range from.Teams {
			scores[i] = team.Score
		}
		m.calls.SetTeamScores(scores)
	}
	for _, p := range from.Players {
		p.Unranked = p.Bot || m.settings.Mode.Rounds // the new game cannot rank somebody who has had no part in it
		m.calls.Amend(p.ID, p)
		if _, taken := m.sheet.InSeat(p.Seat); !p.Left && !taken {
			m.calls.Seat(p)
		}
	}
	m.Begin()
	// The game's own countdown is played at once, or it would let in people who had come too late for the round.
	for i := 0; i < maxGathering && m.game.Gathering(); i++ {
		m.calls.Play(new(Moves), (*outbox)(m))
	}
	m.left = max(left, 1)
	m.HaltForPlayers()
}

// Halt makes the match stand still until Unhalt.
func (m *Match) Halt() { m.halted, m.changed = true, true }

// HaltForPlayers is like Halt, but a match in play then counts down before it goes on.
func (m *Match) HaltForPlayers() {
	m.Halt()
	if !m.over && !m.Gathering() {
		m.countdown = countdownTicks
	}
}

// Halted reports whether the match waits for Unhalt.
func (m *Match) Halted() bool { return m.halted }

// Unhalt ends a Halt. Whoever has not taken their seat back has then left.
func (m *Match) Unhalt() {
	m.vacate(func(seat protocol.Seat, _ uint16) bool { return m.seats[seat] == nil })
	m.halted, m.changed = false, true
}
