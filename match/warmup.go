package match

import "sallyport/protocol"

// countdownTicks is the time from the end of a warm-up, or of a wait for the players, until play.
const countdownTicks = 3 * protocol.TickRate

// A match gathers its players from Prepare until a countdown after Begin. A Gatherer does so itself. Any other game is
// played as a warm-up, in which nothing counts and of which no Observer hears, and is then replaced by a new game.

// Begin ends the wait of a match that was prepared.
func (m *Match) Begin() {
	if m.warming && !m.begun {
		m.countdown = countdownTicks
	}
	m.begun, m.changed = true, true
	m.calls.Begin()
}

// Gathering reports whether play has yet to begin.
func (m *Match) Gathering() bool { return m.warming || m.game.Gathering() }

// Waiting reports whether the match gathers its players until Begin.
func (m *Match) Waiting() bool { return !m.begun && m.Gathering() }

func (m *Match) countDown() {
	if m.countdown == 0 {
		return
	}
	m.countdown--
	m.changed = m.changed || m.countdown%protocol.TickRate == 0
	if m.countdown == 0 && m.warming {
		m.Start(m.settings)
	}
}
