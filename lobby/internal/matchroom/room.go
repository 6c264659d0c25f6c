// Package matchroom is the kind of room whose match runs on this server: the match, and the people around it.
package matchroom

import (
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/secrets"
	"sallyport/lobby/internal/settings"
	"sallyport/lobby/internal/standings"
	"sallyport/match"
	"sallyport/protocol"
)

// A Shell is what a match room may ask of the room around it.
type Shell interface {
	room.Shell
	// Consoles counts the consoles that have the room open, and how many of them are the owner's.
	Consoles() (all, owners int)
	SetSketch(*room.Sketch)
	// HasTimeToSpare reports whether the room can afford a snapshot on every tick.
	HasTimeToSpare() bool
	// ChooseMode tells the shell which mode the room is about to play. The shell refuses a mode whose games keep
	// hanging.
	ChooseMode(name string) *protocol.Refusal
	// Draining refuses whatever would start something new, while the server drains. Otherwise it is nil.
	Draining() *protocol.Refusal

	// Date returns the time of day, which Now leaves behind when the machine is suspended.
	Date() time.Time
	Locked() bool
	// OwnerAttends reports whether the owner has a console open, on whichever room.
	OwnerAttends() bool
	IsOpen(code string) bool
	// Directions returns what sends somebody to the room with a code.
	Directions(code string) *protocol.Refusal

	IsHostToken(token []byte) bool
	// WrongToken counts a wrong guess, and returns its refusal.
	WrongToken(from netip.Addr) *protocol.Refusal
	// Secrets returns what the room's owner is told.
	Secrets() protocol.Owner
	// SpendRequest counts a Control that concerns only its sender against their address, or refuses it.
	SpendRequest(from netip.Addr) *protocol.Refusal
	// Act does what a Control asks of the room, if its sender may.
	// It returns the warnings for the sender.
	Act(by Sender, action protocol.Action, argument string) ([]string, *protocol.Refusal)
}

// A Sender is the person who has sent a Control.
type Sender struct {
	ID          uint16
	Name        string
	Address     netip.Addr
	Owner, Host bool
}

// Config is what stays the same through a room's life.
type Config struct {
	Shell Shell
	// Open, for the open match, is what the server was started with. It is nil for a private room.
	Open       settings.Values
	Modes      []match.Mode
	Secrets    *secrets.Source
	Recorder   *history.Recorder
	Totals     *Totals
	ReplayLink func(id string) string
	// ResultsID names the room's page of results, until the room shares another room's page. It is empty for no page.
	ResultsID   string
	ResultsLink func(id string) string
}

// Totals add up the match.Counters of all rooms.
type Totals struct{ Repeated, Cut atomic.Int64 }

// A Room implements room.Kind.
type Room struct {
	Config
	match    *match.Match
	asked    settings.Values   // as last set
	resolved settings.Resolved // asked, checked and looked up; the mode and the arena in play are the match's
	onServer []match.Mode      // the server's modes; Config.Modes differs by keeping the version in play
	started  int               // the number of the latest match that has been played

	people        []*person                  // who are in the room, in the order of the match's members
	absent        []*person                  // the people who have left, the latest last
	bots          [protocol.MaxSeats]*person // by seat, whether they are in the room or not
	due           []*person                  // in this tick
	lastID        uint16
	lastLineOrder int       // the last lineOrder that was given out
	toldOfLineAt  time.Time // when the owner last heard that somebody waits for a seat
	lastReplay    string    // the ID of the last match that ended, if it has a replay

	standings      standings.Table
	standingsSince time.Time      // when they were reset
	countedAt      time.Time      // when this evening's last match ended
	lastPlaces     []record.Place // of the persons in that match
	results        string         // the ID of the page of results

	playlistNext int               // the position of the next game, or the playlist's length for the first
	lastArenas   map[string]string // by game
	pickedArena  string            // chosen by somebody, and so played however many come

	shown     shownSettings
	leftSince time.Time      // the earliest departure that the view lists
	counted   match.Counters // the part of the match's counters that Totals already has
	longEmpty bool           // everybody has been gone for a while, so the history shows the match as it stands
	showsHold bool           // the view has a seat that is held

	returning returning
}

// New returns a room that waits for its first player. resolved must be what asked resolves to.
func New(config Config, asked settings.Values, resolved settings.Resolved) *Room {
	r := newRoom(config, asked, resolved)
	r.beginIfHostless()
	r.Publish()
	return r
}

func newRoom(config Config, asked settings.Values, resolved settings.Resolved) *Room {
	if config.Open != nil {
		for name, value := range asked.ForOpenMatch() {
			if asked[name] == "" {
				asked, resolved.Values = asked.With(name, value), resolved.Values.With(name, value)
			}
		}
	}
	r := &Room{Config: config, onServer: config.Modes, asked: asked, resolved: resolved}
	r.results, r.lastArenas = config.ResultsID, map[string]string{}
	if asked[settings.Arena] != "" {
		r.pickedArena = resolved.Match.Arena.Name
	}
	r.labelRecordings()
	r.match = match.New(resolved.Match, (*observer)(r))
	r.followPlaylist()
	r.match.Advance = r.advance
	r.match.Describe, r.match.Renew, r.match.Failed = r.describe, r.refreshSettings, (*observer)(r).failed
	r.match.Holds = func(seat protocol.Seat) bool { return r.holderOf(seat) != nil }
	r.match.Offer(protocol.FeaturePeople)
	r.match.OfferFast(r.Shell.HasTimeToSpare())
	r.match.SetDelay(resolved.Values.Number(settings.Delay))
	return r
}

func (r *Room) now() time.Time { return r.Shell.Now() }

func (r *Room) private() bool { return r.Open == nil }

// Number counts the matches that the room has started.
func (r *Room) Number() int { return r.match.Number() }

// Step pulls what each peer has received, steps the match, and hands back what to send.
func (r *Room) Step() {
	r.match.OfferFast(r.Shell.HasTimeToSpare())
	r.pullDue()
	r.seatLine()
	r.evenOut()
	r.fillWithBots()
	r.beginIfReady()
	if r.returning.waits {
		r.goOnWhenBack()
	}
	playing := r.match.Seated() > 0
	if playing {
		r.Recorder.MarkPlayed()
		r.recordStart()
	}
	published := r.match.Step()
	if published != nil {
		r.Shell.SetStatus(published)
	}
	if r.match.Tick()%protocol.TickRate == 0 && (playing || r.match.Over()) && !r.match.Paused() {
		r.endBotsRound()
		r.Recorder.Flush()
		r.Shell.Progressed()
	}
	if r.match.Tick()%sketchEvery == 0 {
		r.publishSketch()
	}
	r.flushDue()
	if r.match.Idle() == 0 {
		r.Shell.Used()
	}
}

// recordStart tells the feed of a match once somebody plays it, which may be long after it was set up.
func (r *Room) recordStart() {
	if m := r.match; r.started != m.Number() && !m.Gathering() && !m.Paused() && !m.Halted() {
		r.started = m.Number()
		r.Shell.Record(room.Event{Type: "start", Arena: m.Settings().Arena.Name})
	}
}

// Resting implements room.Kind. A match without people waits, but a result is still followed by the next match.
func (r *Room) Resting() bool { return len(r.people) == 0 && (!r.match.Over() || r.match.Paused()) }

// Quiet implements room.Kind.
func (r *Room) Quiet() bool {
	return !slices.ContainsFunc(r.people, func(p *person) bool { return r.match.Due(&p.Member) })
}

// Occupied implements room.Kind.
func (r *Room) Occupied() bool { return r.humans() > 0 }

// Age implements room.Kind.
func (r *Room) Age(empty time.Duration) {
	r.expire()
	if r.endEvening() {
		r.Publish()
	}
	if r.Occupied() || empty < room.EmptyGrace {
		return
	}
	changed := !r.longEmpty
	r.longEmpty = true
	// The next visitor to a room that never closes should not get the last seconds of somebody else's match.
	if r.started == r.match.Number() && (!r.private() || r.asked.IsOn(settings.Keep) && empty >= room.MaxEmpty) {
		r.prepare(r.match.Settings())
		changed = true
	}
	if !r.private() {
		r.standings, r.lastReplay = nil, ""
	}
	if changed {
		r.Publish()
	}
}

// Shut implements room.Kind.
func (r *Room) Shut(why *protocol.Refusal) {
	if why == room.ErrFault {
		r.Recorder.Drop()
	} else {
		r.Recorder.Stop()
	}
	for _, p := range r.people {
		r.hangUp(p, why)
	}
	r.people = nil
}

// SetDraining starts no further match, or goes back to starting them, and tells the people so.
func (r *Room) SetDraining(draining bool, notice string) {
	r.match.SetLast(draining)
	r.notifyAll(protocol.NoticeServer, notice)
}
