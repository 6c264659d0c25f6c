package match

import (
	"sallyport/arenas"
	"sallyport/match/view"
	"sallyport/protocol"
)

const (
	minute = 60 * protocol.TickRate
	// resultTicks is how long the result shows before the next match starts.
	resultTicks protocol.Tick = 10 * protocol.TickRate
)

// Settings are what a host chooses.
type Settings struct {
	Mode    *Mode
	Arena   *arenas.Arena
	Goal    int
	Minutes int
	Warmup  bool   // the match gathers its players first, even if its game is no Gatherer
	Own     Values // of the mode's own Settings
	Seed    uint64 // is chosen by the Match
}

// Params returns what a game with these settings starts from.
func (s Settings) Params() Params {
	return Params{Arena: s.Arena, Goal: s.Goal, Seed: s.Seed, Settings: s.Own, Rules: s.Mode.Rules, Warmup: s.Warmup}
}

// An Observer is told what happens in the matches, from within the call that made it happen.
type Observer interface {
	// Seed returns the seed of the next game.
	Seed() uint64
	// Started returns the new match's sheet, or a wrapper that passes every call on to it.
	Started(settings Settings, sheet *Scoresheet) Calls
	// Fed is given each of the game's lines for the feed.
	Fed(line Line)
	// Ended is given the result, which nothing changes afterwards.
	Ended(result *Result)
}

// Counters count what a rough network makes the queues do.
type Counters struct {
	Repeated int // ticks on which a player's command was late
	Cut      int // commands dropped from a pile-up
}

// A Match is the match in play in one room. When a match ends, the next starts in its place with the same members.
// It is not safe for concurrent use, and never blocks.
type Match struct {
	// Advance, if set, is called when the result has been shown, in place of starting Next. It must start a match.
	Advance func()
	// Describe, if set, adds what the room around the match knows to a view, whose People are still in the order in
	// which they joined.
	Describe func(*view.Room)
	// Renew, if set, is given the settings of each match that is about to start, and returns them with the newest
	// version of their mode.
	Renew func(Settings) Settings
	// Failed, if set, is given the error of a game that has failed. Its match is then over, but has not Ended.
	Failed func(error)
	// Holds, if set, reports whether an empty seat is kept for its last player.
	Holds func(protocol.Seat) bool

	settings Settings
	observer Observer
	sheet    *Scoresheet
	game     *Runner           // the sheet's
	calls    Calls             // every change to the sheet or the game goes through calls
	number   int               // of matches started
	label    uint32            // tells this match from the next, in a Receipt
	features protocol.Features // the room's

	members []*Member // in the order in which they joined
	seats   [protocol.MaxSeats]*Member
	free    [protocol.MaxSeats]bool // Holds has said no, and is not asked again until the seat has been taken

	tick       protocol.Tick
	left       protocol.Tick // of the match or, once it is over, of the result
	begun      bool
	warming    bool
	countdown  protocol.Tick
	paused     bool
	halted     bool
	over       bool
	last       bool   // the next match does not start by itself
	result     Result // once it is over
	lastFrozen protocol.Tick
	lastPlayed protocol.Tick
	counters   Counters

	fastOffered bool
	fastUntil   protocol.Tick // the last tick at the fast rate, as things stand

	changed   bool // something in the view has changed since it was last published
	live      audience
	delayed   *delayedFeed // nil unless spectators are behind
	delay     protocol.Tick
	scores    [protocol.MaxSeats]Score
	events    protocol.Events
	eventsFor *Member // the only receiver of the events, or nil if they go to all
	recapFor  *Member // during a Recap

	// Kept between ticks, so that a tick allocates nothing.
	moves         Moves
	earlier       []Move // what the moves' Earlier point to
	buffer, delta []byte
}

// New returns a match that waits for players, and for Begin.
func New(settings Settings, observer Observer) *Match {
	m := &Match{observer: observer}
	m.Prepare(settings)
	return m
}

// Start begins a new match at once. Everybody keeps their seat.
func (m *Match) Start(settings Settings) {
	settings.Warmup = false
	m.Prepare(settings)
	m.Begin()
}

// Prepare makes a new match as Start does, but a match that gathers its players goes on gathering until Begin.
func (m *Match) Prepare(settings Settings) {
	if m.Renew != nil {
		settings = m.Renew(settings)
	}
	m.sendEvents()
	settings.Seed = m.observer.Seed()
	m.settings, m.label = settings, Label(settings.Seed)
	m.game = settings.Mode.Start(settings.Params())
	m.sheet = &Scoresheet{Game: m.game}
	m.calls, m.warming, m.countdown = m.sheet, settings.Warmup && !m.game.Gathering(), 0
	if !m.warming {
		m.calls = m.observer.Started(settings, m.sheet)
	}
	m.number++
	m.left = protocol.Tick(settings.Minutes) * minute
	m.begun, m.paused, m.halted, m.over, m.lastFrozen = false, false, false, false, m.tick
	for _, p := range m.seats {
		if p != nil {
			m.seat(p, p.seat)
		}
	}
	for _, p := range m.members {
		p.inbox.clear()
		if !m.isDelayed(p) {
			m.welcome(p)
		}
	}
	if len(m.members) == 0 { // the next visitor is not to be shown the previous match
		m.delayed = nil
	}
	m.recordStart()
	m.changed = true
}

// SetLimits changes when this match and later matches end. A match that is past its new limit ends at once.
func (m *Match) SetLimits(goal, minutes int) {
	if !m.over {
		m.left = protocol.Tick(max(int(m.left)+(minutes-m.settings.Minutes)*minute, 1))
		m.calls.SetGoal(goal)
	}
	m.settings.Goal, m.settings.Minutes, m.changed = goal, minutes, true
}

// EndWithin has the match end after some ticks at the latest, and reports whether that is sooner than before.
func (m *Match) EndWithin(ticks protocol.Tick) (sooner bool) {
	if sooner = !m.over && m.left > ticks; sooner {
		m.left, m.changed = ticks, true
	}
	return sooner
}

// Offer adds features that the room around the match has to each later Welcome.
func (m *Match) Offer(features protocol.Features) { m.features |= features }

// SetLast says whether the next match is kept from starting when the present match's result has been shown.
func (m *Match) SetLast(last bool) { m.last = last }

// SetMode takes the same mode with other arenas, for later matches.
func (m *Match) SetMode(mode *Mode) { m.settings.Mode = mode }

// NoteChange has a view published with the next snapshots, for a change that only the room knows of.
func (m *Match) NoteChange() { m.changed = true }

// SetPaused stops or starts the game and its clock.
func (m *Match) SetPaused(paused bool) { m.paused = paused }

func (m *Match) frozen() bool { return m.paused || m.halted || m.over || m.aboutToGoOn() }

// aboutToGoOn reports whether the countdown after HaltForPlayers runs.
func (m *Match) aboutToGoOn() bool { return m.countdown > 0 && !m.warming }

// Step plays one tick and sends what is due. It returns the view that it has published, as it does on any change and
// once a second, or nil.
func (m *Match) Step() (published *view.Room) {
	m.tick++
	if m.frozen() {
		m.lastFrozen = m.tick
	}
	switch {
	case m.paused, m.halted:
	case m.over:
		m.left = max(m.left, 1) - 1
		switch {
		case m.left > 0 || m.last:
		case m.Advance != nil:
			m.Advance()
		default:
			m.Start(m.Next())
		}
	case m.Seated() == 0: // an empty match waits
	case m.aboutToGoOn():
		m.countDown()
	default:
		m.play()
	}
	if err := m.game.Err(); err != nil && !m.over {
		m.warming, m.countdown, m.halted = false, 0, false
		m.end(m.sheet.Standing())
		if m.Failed != nil {
			m.Failed(err)
		}
	}
	return m.send()
}

func (m *Match) end(result Result) {
	m.over, m.left, m.result, m.changed = true, resultTicks, result, true
}

func (m *Match) play() {
	m.earlier = m.earlier[:0]
	for seat, p := range m.seats {
		if p == nil {
			m.free[seat] = m.free[seat] || m.Holds == nil || !m.Holds(protocol.Seat(seat))
			m.moves[seat] = Move{Held: !m.free[seat]}
			continue
		}
		if m.game.listens {
			m.deliverMessages(p)
		}
		m.moves[seat] = m.move(p)
	}
	m.calls.Play(&m.moves, (*outbox)(m))
	if m.Gathering() {
		m.countDown()
		return
	}
	m.left--
	if m.game.Err() == nil && (m.left == 0 || m.sheet.Decided()) {
		m.end(m.sheet.Final())
		m.observer.Ended(&m.result)
	}
}

// Next returns the settings of the next match, on the next arena.
func (m *Match) Next() Settings {
	next := m.settings
	next.Arena = next.Mode.ArenaAfter(next.Arena, m.Seated())
	return next
}
