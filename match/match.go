package match

import (
	"math/rand/v2"
	"slices"

	"sallyport/arenas"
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
	Warmup  bool   // any game gathers its players first, and not only one that always does
	Own     Values // of the mode's own Settings
	Seed    uint64 // is chosen by the Match, for a mode that has Make
}

// Params returns what a game with these settings starts from.
func (s Settings) Params() Params {
	return Params{Arena: s.Arena, Goal: s.Goal, Seed: s.Seed, Settings: s.Own, Rules: s.Mode.Rules}
}

// An Observer is told what happens in the matches, from within the call that made it happen.
type Observer interface {
	// Started returns the new match's game, or a stand-in that passes every call on to it.
	Started(settings Settings, game Game) Game
	Killed(killer, victim *Member, weapon string)
	// Conceded is given nil for a goal without a scorer.
	Conceded(scorer, victim *Member)
	// Ended is given nil for a draw.
	Ended(winner *Member)
}

// A Seeder is an Observer that chooses each match's seed. Otherwise that is random.
type Seeder interface{ Seed() uint64 }

// Counters count what a rough network makes the queues do.
type Counters struct {
	Repeated int // ticks on which a player's command was late
	Cut      int // commands dropped from a pile-up
}

// A Match is the match in play in one room. When one ends, the next starts in its place with the same members.
// It is not safe for concurrent use, and never blocks.
type Match struct {
	// Advance, if set, is called when the result has been shown, in place of starting Next. It must start a match.
	Advance func()

	settings Settings
	observer Observer
	game     Game
	rules    Game              // the game without the observer's stand-in, for the optional interfaces
	awaiter  Awaiter           // the same, if it is one
	number   int               // of matches started
	features protocol.Features // the room's

	members []*Member // in the order in which they joined
	seats   [protocol.MaxSeats]*Member
	leavers []leaver // from this match, oldest first

	tick       protocol.Tick
	left       protocol.Tick // of the match or, once it is over, of the result
	begun      bool
	warming    bool
	countdown  int // ticks
	paused     bool
	over       bool
	last       bool    // no match follows this one by itself
	winner     *Member // who may have left since
	winnerSeat protocol.Seat
	lastFrozen protocol.Tick
	lastPlayed protocol.Tick
	counters   Counters

	changed bool // the scoreboard has, since it was last sent
	scores  [protocol.MaxSeats]Score
	events  protocol.Events
	only    *Member // to whom they go, if not to all

	// Kept between ticks, so that a tick allocates nothing.
	moves         [protocol.MaxSeats]Move
	earlier       []Move // what the moves' Earlier point to
	modeName      []byte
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

// Prepare is Start, except that a match which gathers its players first goes on doing so until Begin.
func (m *Match) Prepare(settings Settings) {
	m.sendEvents()
	if settings.Mode.Make != nil {
		settings.Seed = m.newSeed()
	}
	m.settings, m.modeName = settings, []byte(settings.Mode.Name)
	m.rules = settings.Mode.NewGame(settings.Params())
	m.awaiter, _ = m.rules.(Awaiter)
	m.game, m.warming, m.countdown = m.rules, settings.Warmup && !m.rules.Gathering(), 0
	if !m.warming {
		m.game = m.observer.Started(settings, m.rules)
	}
	m.number++
	m.leavers = nil
	m.left = protocol.Tick(settings.Minutes) * minute
	m.begun, m.paused, m.over, m.winner, m.lastFrozen = false, false, false, nil, m.tick
	for seat, p := range m.seats {
		if p != nil {
			m.game.Join(protocol.Seat(seat), Score{})
		}
	}
	for _, p := range m.members {
		m.welcome(p)
	}
}

func (m *Match) newSeed() uint64 {
	if seeder, seeds := m.observer.(Seeder); seeds {
		return seeder.Seed()
	}
	return rand.Uint64()
}

// SetLimits changes when the match in play ends, and those after it. One that is past its new limit ends at once.
func (m *Match) SetLimits(goal, minutes int) {
	if !m.over {
		m.left = protocol.Tick(max(int(m.left)+(minutes-m.settings.Minutes)*minute, 1))
		m.game.SetGoal(goal)
	}
	m.settings.Goal, m.settings.Minutes, m.changed = goal, minutes, true
}

// SetLeft sets the clock, for a match that goes on from an earlier one.
func (m *Match) SetLeft(seconds int) { m.left = protocol.Tick(max(seconds, 1)) * protocol.TickRate }

// Offer adds features that the room around the match has to each later Welcome.
func (m *Match) Offer(features protocol.Features) { m.features |= features }

// SetLast says whether the next match is kept from starting when this one's result has been shown.
func (m *Match) SetLast(last bool) { m.last = last }

// MakeLast is SetLast(true).
func (m *Match) MakeLast() { m.SetLast(true) }

// SetMode takes the same mode with other arenas, for the matches after this one.
func (m *Match) SetMode(mode *Mode) { m.settings.Mode = mode }

// SetPaused stops or starts the game and its clock.
func (m *Match) SetPaused(paused bool) { m.paused = paused }

func (m *Match) frozen() bool { return m.paused || m.over }

// Step plays one tick and sends what is due. It reports whether the scoreboard went out, which it does on any change
// and once a second.
func (m *Match) Step() (scoreboardSent bool) {
	m.tick++
	if m.frozen() {
		m.lastFrozen = m.tick
	}
	switch {
	case m.paused:
	case m.over:
		m.left = max(m.left, 1) - 1
		switch {
		case m.left > 0 || m.last:
		case m.Advance != nil:
			m.Advance()
		default:
			m.Start(m.Next())
		}
	case m.Seated() > 0: // an empty match waits
		m.play()
	}
	return m.send()
}

func (m *Match) play() {
	m.earlier = m.earlier[:0]
	for seat, p := range m.seats {
		m.moves[seat] = Move{}
		if p != nil {
			m.moves[seat] = m.move(p)
		}
	}
	m.game.Step(&m.moves, (*outbox)(m))
	if m.Gathering() {
		m.countDown()
		return
	}
	m.left--
	if winner := m.game.Winner(); winner != protocol.NoSeat || m.game.Abandoned() {
		m.end(winner)
	} else if m.left == 0 {
		m.end(Leader(m.rules, m.isSeated))
	}
}

// Leader returns who has the most points of those who are seated, or NoSeat if several do. In a TeamGame it is
// somebody of the team that has.
func Leader(game Game, seated func(protocol.Seat) bool) protocol.Seat {
	if g, ok := game.(TeamGame); ok {
		return teamLeader(g.TeamScores(), seated)
	}
	leader, tied := protocol.NoSeat, false
	for seat := range protocol.Seat(protocol.MaxSeats) {
		switch {
		case !seated(seat):
		case leader == protocol.NoSeat || game.Score(seat).Points > game.Score(leader).Points:
			leader, tied = seat, false
		case game.Score(seat).Points == game.Score(leader).Points:
			tied = true
		}
	}
	if tied {
		return protocol.NoSeat
	}
	return leader
}

func (m *Match) end(winner protocol.Seat) {
	m.over, m.left, m.changed = true, resultTicks, true
	m.winner, m.winnerSeat = m.Player(winner), winner
	m.observer.Ended(m.winner)
}

// Next returns the settings of the match after this one. Its arena is the next that is meant for as many players as are
// seated, or failing that, the next.
func (m *Match) Next() Settings {
	next, offered := m.settings, m.settings.Mode.Arenas
	current := slices.IndexFunc(offered, func(a *arenas.Arena) bool { return a.Name == next.Arena.Name })
	next.Arena = offered[(current+1)%len(offered)]
	for i := range offered {
		if arena := offered[(current+1+i)%len(offered)]; arena.Players >= m.Seated() {
			next.Arena = arena
			break
		}
	}
	return next
}
