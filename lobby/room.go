package lobby

import (
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/mirror"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/relayroom"
	"sallyport/lobby/internal/ring"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/settings"
	"sallyport/protocol"
)

// A Room is the shell that every room has: a code, an owner, a lock, bans, a feed and a status. Its clock steps it, and
// what comes from outside takes its lock between two ticks.
type Room struct {
	// Fixed once the room is listed.
	lobby      *Lobby
	serial     int
	code       string
	invite     string
	madeFrom   netip.Prefix
	madeAt     time.Time
	byOperator bool

	ownership atomic.Pointer[ownership]
	status    atomic.Pointer[Status]
	sketch    atomic.Pointer[Sketch]
	bans      bans.List
	feed      *ring.Ring[Event]

	// The clock's own.
	started bool
	lag     lagMeter

	mu           sync.Mutex
	now, running time.Time // as in latestTick
	budgets      [rankOperator]*rate.Limiter
	inside
	consoles       consoleCount            // on this node
	remoteConsoles map[string]consoleCount // on each of the others
	isLocked       bool
	restored       bool // it got a new host token then, which its earlier matches get when it closes
	closed         bool
}

// inside is what goes on in a room. Either here is set, or mirror is.
type inside struct {
	here   room.Kind
	mirror *mirror.Room

	// Each is the same as here, if the room is of that kind, for what only that kind can do.
	match *matchroom.Room
	relay *relayroom.Room
}

// newRoom returns a room that is still without its owner and its kind.
func (l *Lobby) newRoom(code string, made *record.Room) *Room {
	r := &Room{
		lobby: l, code: code, invite: l.config.PublicURL + "/", feed: ring.New[Event](roomFeedSize),
		now: l.now.get(), running: l.now.getRunning(),
		madeAt: made.MadeAt, madeFrom: made.MadeFrom, byOperator: made.ByOperator,
	}
	if r.private() {
		r.invite += "room/" + code
	}
	r.ownership.Store(&ownership{Owners: made.Owners})
	r.status.Store(r.shell().NewStatus())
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

// setKind runs hold, which gives a new room its kind. A mode's code runs there, and may panic.
func (r *Room) setKind(hold func()) *protocol.Refusal {
	r.locked(hold)
	if r.Status().Closed {
		return room.ErrFault
	}
	return nil
}

func (r *Room) holdMatch(asked Settings, resolved settings.Resolved, emptyTimeout time.Duration) {
	m := matchroom.New(r.matchConfig(), asked, resolved, emptyTimeout)
	r.inside = inside{here: m, match: m}
}

func (r *Room) matchConfig() matchroom.Config {
	l := r.lobby
	config := matchroom.Config{
		Shell: r.shell(), Code: r.code, Invite: r.invite, Modes: l.Modes(), Secrets: l.secrets, Totals: &l.commands,
		ReplayLink: l.replayLink,
		Recorder: l.history.Recorder(history.Room{
			Code: r.code, MadeAt: r.madeAt, MadeFrom: r.madeFrom, Unlimited: !r.private() || r.byOperator, Owners: r.owners,
		}),
	}
	if !r.private() {
		config.Open = l.config.Open
	}
	return config
}

func (r *Room) holdRelay(stored *record.Relay) {
	relay := relayroom.New(r.shell(), stored)
	r.inside = inside{here: relay, relay: relay}
}

func (r *Room) private() bool { return r.code != OpenCode }

// Status returns the room's latest status. There is a new one for every change, and at least once a second.
func (r *Room) Status() *Status { return r.status.Load() }

// Standings returns the totals of the room's matches, the best first.
func (r *Room) Standings() []protocol.Standing {
	standings := []protocol.Standing{}
	r.locked(func() {
		if r.match != nil {
			standings = append(standings, r.match.Standings()...)
		} else if r.mirror != nil {
			standings = append(standings, r.mirror.Standings()...)
		}
	})
	return standings
}

// locked runs f under the room's lock, unless the room has closed. A panic in f closes this room and no other.
func (r *Room) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	defer func() {
		if fault := recover(); fault != nil {
			r.lobby.log.Panic(r.now, fault, "room", r.code)
			r.close(room.ErrFault)
		}
	}()
	f()
}

// ifHere is locked for what concerns only a room that runs on this node.
func (r *Room) ifHere(f func(room.Kind)) {
	r.locked(func() {
		if r.here != nil {
			f(r.here)
		}
	})
}

func (r *Room) step(now, running time.Time) {
	r.locked(func() {
		r.now, r.running = now, running
		if r.mirror != nil {
			r.mirror.Step()
		} else {
			r.here.Step()
		}
	})
}

// close closes the room, though nobody has asked for that.
func (r *Room) close(why *protocol.Refusal) { r.closeBy(Event{}, why) }

// closeBy closes it, with an event that says who did.
func (r *Room) closeBy(e Event, why *protocol.Refusal) {
	// To other nodes, a room that stops with this one has not closed: one of them goes on with it.
	e.Type, e.Reason, e.Time, e.Room, e.local = string(Close), why.Text, r.now, r.code, why == peer.ErrStopping
	if e.local && r.lobby.config.Store != nil {
		e.Type, e.Reason = "stop", ""
	}
	if r.mirror == nil {
		r.lobby.record(e)
	}
	outdated := why == room.ErrClosed // another node has closed it, and knew its owners better
	if r.mirror == nil && r.restored && r.private() && !e.local && !outdated {
		r.reviseHistory()
	}
	r.end(e, why)
}

// end closes the room, with a last event for its own feed.
func (r *Room) end(e Event, why *protocol.Refusal) {
	r.closed = true
	last := *r.Status()
	last.Closed, last.Players, last.Spectators = true, []Player{}, 0
	if last.Relay != nil {
		last.Relay = &RelayStatus{Peers: []RelayPeer{}, Traffic: last.Relay.Traffic}
		r.lobby.closedRelays.Add(e)
	}
	r.feed.Add(e)
	r.status.Store(&last)
	if r.here != nil {
		r.here.Shut(why)
	}
}
