package faults

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"time"

	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/pong"
	"sallyport/match/view"
	"sallyport/protocol"
)

// The referee numbers a match's events by following each with one of its own, of a kind that clients skip.
const (
	kindNumber = 200 + iota // of the event before it
	kindCount               // of events so far, told to a newcomer
)

// A referee stands between a match and its game.
type referee struct {
	*match.Runner
	match.Outbox
	inspect       func() // the game's own checks, after each tick
	events        uint32
	steps, played int
	states        []uint32          // after each step
	whole         map[string][]byte // the run's

	teamKill   func() // nil without teams
	sidePoints [2]int
}

func (g *referee) Report(line *match.LineType, killer, victim protocol.Seat, weapon string) {
	switch {
	case line.Name != "kill":
	case killer == victim:
		g.sidePoints[killer%2]--
	case killer%2 == victim%2 && g.teamKill != nil:
		g.teamKill()
	default:
		g.sidePoints[killer%2]++
	}
	g.Outbox.Report(line, killer, victim, weapon)
}

func (g *referee) Step(moves *match.Moves, out match.Outbox) {
	g.Outbox = out
	g.Runner.Step(moves, g)
	g.inspect()
	g.steps, g.states = g.steps+1, append(g.states, g.state())
	if !g.Gathering() {
		g.played++
	}
}

func (g *referee) state() uint32 { return crc32.ChecksumIEEE(g.AppendState(nil, protocol.NoSeat)) }

func (g *referee) SetTeamScores(scores []int) {
	copy(g.sidePoints[:], scores)
	g.Runner.SetTeamScores(scores)
}

func (g *referee) Event(event []byte) {
	g.events++
	g.Outbox.Event(event)
	g.Outbox.Event(binary.LittleEndian.AppendUint32([]byte{kindNumber}, g.events))
}

func (g *referee) Recap(out match.Outbox) {
	g.Runner.Recap(out)
	out.Event(binary.LittleEndian.AppendUint32([]byte{kindCount}, g.events))
}

// A contestant plays one game, and makes that game's own checks.
type contestant interface {
	client.Game
	checkAgreement()
	longestQueue() uint8
}

// A witness is a user's game, which checks all that it is told.
type witness struct {
	contestant
	user     *user
	counted  bool
	events   uint32 // the number of the last
	snapshot protocol.Snapshot
}

func (w *witness) Start(welcome *protocol.Welcome) error {
	w.counted = false
	if string(welcome.Game) == pong.Name {
		w.contestant = newPaddler(w.user)
	} else {
		w.contestant = newBrawler(w.user)
	}
	return w.contestant.Start(welcome)
}

func (w *witness) Event(tick protocol.Tick, event []byte) error {
	switch r := w.user.run; event[0] {
	case kindCount:
		r.check(!w.counted, "%s was given two recaps", w.user.name)
		w.events, w.counted = binary.LittleEndian.Uint32(event[1:]), true
	case kindNumber:
		number := binary.LittleEndian.Uint32(event[1:])
		r.check(w.counted && number == w.events+1, "%s got event %d after %d", w.user.name, number, w.events)
		w.events = number
		r.totals.events++
	}
	return w.contestant.Event(tick, event)
}

func (w *witness) Snapshot(s *protocol.Snapshot) error {
	r, name := w.user.run, w.user.name
	if s.Tick <= w.snapshot.Tick {
		r.fail("%s got snapshot %d after %d", name, s.Tick, w.snapshot.Tick)
	}
	w.snapshot = *s
	w.snapshot.State = slices.Clone(s.State) // it is only lent
	// What was in flight at a pause waits through it, and is gone a second later.
	if s.Queued > w.longestQueue() && !s.Frozen && !slices.Contains(r.frozen[max(int(s.Tick)-70, 0):s.Tick-1], true) {
		r.fail("%d of %s's commands wait", s.Queued, name)
	}
	if w.user.Link.Backlog() > 400 {
		r.fail("%d messages wait for %s", w.user.Link.Backlog(), name)
	}
	return w.contestant.Snapshot(s)
}

// checkSettled is for a game in play, on links that have been clean for a while.
func (r *run) checkSettled() {
	for _, u := range r.users {
		r.check(u.redialAt == 0 && u.Joined(), "%s is not back", u.name)
		behind := u.game.snapshot.Tick.Moment() - u.View()
		r.check(behind <= protocol.Tick(8).Moment() && u.ViewDelay() < 100*time.Millisecond,
			"%s draws %d/256 ticks behind, with a delay of %v", u.name, behind, u.ViewDelay())
	}
}

// checkAgreement is for a game that has stood still for a while.
func (r *run) checkAgreement() {
	status := r.room.Status().JSON()
	persons := status.Spectators
	for _, p := range status.Players {
		if p.Bot {
			continue
		}
		persons++
		if !status.Gathering && r.referee.played > 0 { // the feed tells of a match with its first tick
			r.checkScore("in the status", status.Mode, p.Name, match.Score{Points: p.Score, Deaths: p.Deaths})
		}
		r.check(!p.Away, "%s is away", p.Name)
	}
	r.check(persons == len(r.users), "the room has %d persons, not %d: %+v", persons, len(r.users), status)
	for _, u := range r.users {
		u.checkAgreement(status)
		u.checkPeople(status)
		u.checkScreen(r.room.Status())
	}
	r.checkTeamScores(status)
}

func (u *user) checkAgreement(status *view.JSON) {
	r := u.run
	r.check(u.Room.Paused && u.Frozen() && string(u.Room.Arena) == status.Arena && string(u.Welcome.Arena) == status.Arena,
		"%s is not paused on %s", u.name, status.Arena)
	r.check(u.game.events == r.referee.events, "%s got %d of %d events", u.name, u.game.events, r.referee.events)
	r.check(u.Scores.Count == len(status.Players), "%s counts %d players", u.name, u.Scores.Count)
	for i, p := range status.Players {
		row := u.Scores.Rows[i]
		r.check(int(row.Score) == p.Score && int(row.Deaths) == p.Deaths,
			"%s has %+v for %+v", u.name, row, p)
	}
	u.game.checkAgreement()
}
