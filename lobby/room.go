package lobby

import (
	"net/netip"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/meter"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/ring"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/secrets"
	"sallyport/lobby/internal/settings"
	"sallyport/lobby/internal/watchdog"
	"sallyport/match/view"
	"sallyport/protocol"
)

// A Room is the shell that every room has: a code, an owner, a lock, bans, a feed and a status. Its clock steps it, and
// what comes from outside takes its lock between two ticks.
type Room struct {
	// Fixed once the room is listed.
	lobby       *Lobby
	serial      int
	code        string
	relayInvite string // of the relay room that leads here, if one does
	madeFrom    netip.Prefix
	madeAt      time.Time
	byOperator  bool
	recorder    *history.Recorder

	ownership   atomic.Pointer[ownership]
	status      atomic.Pointer[view.Room]
	sketch      atomic.Pointer[Sketch]
	captured    atomic.Pointer[[]byte] // the room's record, while the room has its own goroutine
	mode        atomic.Pointer[string] // the mode whose game the room runs, or is about to run
	resting     atomic.Bool            // a step would change nothing, so the clock passes the room by
	quiet       atomic.Bool            // the next step will neither read nor send anything
	bans        bans.List
	feed        *ring.Ring[Event]
	consoles    consoleCounts
	connections connections

	// These fields belong to the goroutine that steps the room.
	steps int
	lag   meter.Lag
	pace  pace

	lock         *watchdog.Lock
	now, running time.Time // as in latestTick
	budgets      [rankOperator]*rate.Limiter
	kind         room.AnyKind // a *matchroom.Room, a *relayroom.Room or a *mirror.Room
	here         room.Kind    // the same as kind, or nil for a mirror
	use          use
	afterStep    []func() // what Controls have left to do without the lock
	isLocked     bool
	restored     bool // a restored room has a new host token, which its earlier matches get when it closes
	closed       bool
}

// newRoom returns a room that is still without its owner and its kind.
func (l *Lobby) newRoom(code string, made *record.Room) *Room {
	r := &Room{
		lobby: l, code: code, feed: ring.New[Event](roomFeedSize),
		madeAt: made.MadeAt, madeFrom: made.MadeFrom, byOperator: made.ByOperator,
	}
	r.now, r.running = l.now.both()
	r.lock, r.use.latest = watchdog.New(r.closeHung), r.running
	r.recorder = l.history.Recorder(history.Room{
		Code: code, MadeAt: r.madeAt, MadeFrom: r.madeFrom, Unlimited: !r.private() || r.byOperator, Owners: r.owners,
	})
	r.ownership.Store(&ownership{Owners: made.Owners})
	r.status.Store(&view.Room{Code: code, Invite: r.invite()})
	return r
}

// newOwnedRoom returns a room that is made now, and not restored. It is still without its kind.
func (l *Lobby) newOwnedRoom(code string, maker Actor) *Room {
	made := record.Room{MadeAt: l.now.get(), MadeFrom: address.Key(maker.Address), ByOperator: maker.Operator}
	r := l.newRoom(code, &made)
	r.own(record.Owners{Maker: maker.ID})
	if r.private() {
		r.record(Event{Type: "create", By: maker.ID, ByName: maker.Label})
	}
	return r
}

// setKind runs start, which gives a new room its kind. A mode's code runs there, and may panic or hang.
func (r *Room) setKind(start func()) *protocol.Refusal {
	r.locked(start)
	if r.Status().Closed {
		return room.ErrFault
	}
	return nil
}

// startMatch gives a new room a match. resolved must be what asked resolves to.
func (r *Room) startMatch(asked Settings, resolved settings.Resolved) *protocol.Refusal {
	if refusal := r.shell().ChooseMode(resolved.Values[settings.Mode]); refusal != nil {
		return refusal
	}
	return r.setKind(func() { r.runHere(matchroom.New(r.matchConfig(), asked, resolved)) })
}

func (r *Room) matchConfig() matchroom.Config {
	l := r.lobby
	config := matchroom.Config{
		Shell: r.shell(), Modes: l.Modes(), Secrets: l.secrets, Totals: &l.commands,
		ReplayLink: l.replayLink, Recorder: r.recorder, ResultsLink: l.resultsLink,
	}
	if tokens := r.owners().Tokens; r.private() && l.config.Store != nil {
		config.ResultsID = secrets.ResultsID(tokens[0])
	}
	if !r.private() {
		config.Open = l.config.Open
	}
	return config
}

func (r *Room) runHere(k room.Kind) { r.kind, r.here = k, k }

// onOtherNode reports whether the room is a mirror. It needs no lock, and so never waits for a slow game.
func (r *Room) onOtherNode() bool { return r.Status().Node != "" }

func (r *Room) private() bool { return r.code != OpenCode }

// Status returns the room's latest view, with people's addresses. A door shows what StatusFor returns instead.
func (r *Room) Status() *view.Room { return r.status.Load() }

// replaceStatus publishes a status, and reports whether it could: the status of a closed room stays as it is.
func (r *Room) replaceStatus(next func(last *view.Room) *view.Room) bool {
	for last := r.Status(); !last.Closed; last = r.Status() {
		if r.status.CompareAndSwap(last, next(last)) {
			return true
		}
	}
	return false
}

// locked runs f under the room's lock, unless the room has closed. If f panics, or f or whoever has the lock hangs,
// this room closes and no other.
func (r *Room) locked(f func()) { r.lock.Watch(func() { r.underLock(f) }) }

// lockedUnwatched is like locked, but starts no goroutine to watch for a hang. It is for the clock, whose alarm
// watches, and for code that runs no game.
func (r *Room) lockedUnwatched(f func()) { r.lock.Hold(func() { r.underLock(f) }) }

func (r *Room) underLock(f func()) {
	if r.closed {
		return
	}
	defer func() {
		if fault := recover(); fault != nil {
			r.lobby.log.Panic(r.now, fault, "room", r.code)
			r.close(room.ErrFault)
		}
	}()
	r.now, r.running = r.lobby.now.both()
	f()
	if !r.closed {
		r.noteUse()
		r.captureIfSlow()
	}
}

// ifKind runs f under the room's lock, if the room's kind is a K. A room.Kind is any kind that runs on this node.
func ifKind[K room.AnyKind](r *Room, f func(K)) {
	r.locked(func() {
		if k, ok := r.kind.(K); ok {
			f(k)
		}
	})
}

func (r *Room) step(tick int) {
	var afterwards []func()
	r.lockedUnwatched(func() { afterwards = r.stepLocked(tick) })
	for _, f := range afterwards {
		r.lobby.offClock(f)
	}
}

// stepLocked returns what the step's Controls have left to do without the lock.
func (r *Room) stepLocked(tick int) (afterwards []func()) {
	if !r.resting.Load() {
		r.steps++
		r.kind.Step()
	}
	if r.here != nil && r.agesOn(tick) && !r.closed {
		r.age()
	}
	afterwards, r.afterStep = r.afterStep, nil
	return afterwards
}

// observeLag takes how long after it was due the room's step ended.
func (r *Room) observeLag(lag time.Duration) {
	switch {
	case r.onOtherNode(): // the node that runs the room reports its lag
	case r.resting.Load():
		r.lag.Reset()
	default:
		r.lag.Observe(lag)
	}
}

// close closes the room for a reason of the server's own.
func (r *Room) close(why *protocol.Refusal) { r.closeBy(Event{}, why) }

// closeBy closes the room, and records e as its last event. e says who asked, if anybody did.
func (r *Room) closeBy(e Event, why *protocol.Refusal) {
	// A room that stops with this server has not closed for the other nodes, since another node takes it over.
	e.Type, e.Reason, e.Time, e.Room, e.ServerStops = string(Close), why.Text, r.now, r.code, why == peer.ErrStopping
	if e.ServerStops && r.lobby.config.Store != nil {
		e.Type, e.Reason = "stop", ""
	}
	if !r.onOtherNode() && !r.Status().Closed { // closeHung has already recorded the end of a hung room
		r.lobby.record(e)
	}
	outdated := why == room.ErrClosed // another node has closed it, and knew its owners better
	if !r.onOtherNode() && r.restored && r.private() && !e.ServerStops && !outdated {
		r.reviseHistory()
	}
	r.end(e, why)
}

// end closes the room, with a last event for its own feed.
func (r *Room) end(e Event, why *protocol.Refusal) {
	r.closed = true
	r.publishEnd(e)
	if r.here != nil {
		r.here.Shut(why)
	}
}

// publishEnd is the part of closing that needs no lock. It reports false if the room had closed already.
func (r *Room) publishEnd(e Event) bool {
	if !r.private() && !r.Status().Closed && r.lobby.config.Directory == nil {
		r.lobby.failedOpen.Store(&record.Room{
			MadeAt: e.Time, Locked: r.Status().Locked, Bans: r.bans.Records(e.Time), Match: &record.Checkpoint{},
		})
	}
	first := r.replaceStatus(func(last *view.Room) *view.Room {
		closed := *last
		closed.Closed, closed.People, closed.Leavers, closed.Left, closed.EmptySince = true, nil, nil, nil, time.Time{}
		if last.Relay != nil {
			closed.Relay = &view.Relay{Traffic: last.Relay.Traffic}
		}
		return &closed
	})
	if first {
		r.feed.Add(e)
		r.lobby.closedRooms.Add(e)
		r.resting.Store(false) // so that the clock forgets it at once
	}
	return first
}
