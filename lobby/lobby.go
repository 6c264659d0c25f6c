// Package lobby holds the rooms: their codes, owners and limits, who may do what to them, and the clock that steps
// them. Both doors, WebSocket and SSH, lead here and check nothing themselves.
//
// A room never reads the time: Run hands it in. Tests drive the same code through Step, with no sockets and no sleeps.
package lobby

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/games"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/logqueue"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/meter"
	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/pending"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/ring"
	"sallyport/lobby/internal/saving"
	"sallyport/lobby/internal/secrets"
	"sallyport/lobby/internal/viewers"
	"sallyport/match"
	"sallyport/protocol"
)

// Config is how a Lobby is set up.
type Config struct {
	Modes []match.Mode // at least one; the first is the default
	Open  Settings     // of the open match; nil for none
	// LoadModes returns the same modes on the arenas that there are now, for Reload. It may be nil.
	LoadModes func() ([]match.Mode, error)
	Scripts   Scripts
	// Backup writes all that the server must keep, for Lobby.Backup. It may be nil.
	Backup func(io.Writer) error

	MaxRooms        int  // private rooms; 0 allows none
	RoomsPerAddress int  // with 0, only operators can make rooms
	HostsOnly       bool // only an Actor who is a Host or an Operator may make a room
	Relay           bool // players may host rooms on their own machines

	PublicURL  string       // what links begin with at first; if it is empty, they are bare paths
	SSHCommand string       // what reaches the console, such as "ssh -p 2222 host"; empty if nothing does
	Log        *slog.Logger // nil for none
	Directory  Directory    // nil outside a cluster
	Store      Store        // nil to keep nothing
	// OnTick, if set, is told by Run how late each tick began and how long it took. It must not block.
	OnTick func(late, took time.Duration)
	Random io.Reader // for codes and tokens; nil for crypto/rand, which only a test replaces
}

// A Lobby is safe for concurrent use. Every error that it returns is a *protocol.Refusal.
type Lobby struct {
	config             Config
	started            time.Time
	errNoMoreRooms     *protocol.Refusal
	now                latestTick
	between            betweenTicks
	tick               tick
	publicURL          atomic.Pointer[string]
	drain              atomic.Pointer[drain]
	games              *games.Library
	reloads, gameReads *saving.HangGuard

	secrets  *secrets.Source
	log      *logqueue.Queue
	feed     *ring.Ring[Event] // of all rooms
	networks bans.Server
	pending  pending.List
	saver    *saving.Saver
	history  *history.History
	viewers  *viewers.Viewers

	budgets        addressBudgets
	closedRooms    *ring.Ring[Event] // the last event of each closed room
	guesses        limits.Guesses
	historyReads   limits.Rate
	refusals       limits.Counter
	closes         limits.Counter // refusals, and every other connection that the server has ended
	refusalBatches limits.Batcher
	limitRefusal   atomic.Pointer[Event]
	load           meter.Load
	spare          meter.Spare
	commands       matchroom.Totals
	skippedTicks   atomic.Int64
	reports        atomic.Int64 // the serial of the latest report to the other nodes

	rooms     atomic.Pointer[[]*Room]  // the open match, then by age; never changed in place, so a tick needs no lock
	suspended map[string]suspendedRoom // by code; fixed once the lobby is made
	// failedOpen keeps the lock and the bans of an open match that a fault has closed, for the next open match.
	failedOpen atomic.Pointer[record.Room]
	hung       sync.Map // its keys are the *TroubledGame whose code has not returned

	// offClock runs what the clock must not wait for, such as a game's code. Run has it start a goroutine.
	offClock   func(func())
	background sync.WaitGroup // the goroutines that offClock has started

	portableTimers bool // a test has Run keep simulated time, which the system's timers do not follow

	// Locks are taken in this order, and each may be left out:
	//
	//  1. the turn of BetweenTicks; the saver's, which is held through a save
	//  2. the Store's and the Directory's own, under which a Directory may call a Member
	//  3. mu, or one Room's lock, but never both: a game may hang under a room's lock
	//  4. any other, such as a ban list's or a feed's; nothing is taken while such a lock is held
	//
	// Only the first two are held while waiting for the disk or the network.
	mu           sync.Mutex // held to replace rooms
	made         int
	reserved     map[string]netip.Prefix // the codes of the rooms that are being made, and where from
	limitReaders []func() Limit
	stopped      bool
}

// New returns a lobby whose time starts at now, with the rooms that its Store has. An error is a *protocol.Refusal if
// the open match is at fault.
func New(config Config, now time.Time) (*Lobby, error) {
	if len(config.Modes) == 0 {
		return nil, errors.New("a lobby needs a mode to play")
	}
	l := assemble(config, now)
	defer l.log.Drain() // or a lobby that fails would not say what it has skipped
	if err := l.openGames(); err != nil {
		return nil, err
	}
	if err := checkLineTypes(l.Modes()); err != nil {
		return nil, err
	}
	if err := l.Check(config.Open); err != nil {
		return nil, err
	}
	if err := l.restore(); err != nil {
		return nil, err
	}
	if config.Open != nil && l.room(OpenCode) == nil && config.Directory == nil {
		if _, refusal := l.addUnlimited(OpenCode, "", config.Open); refusal != nil {
			return nil, refusal
		}
	}
	l.saver.Save() // the host tokens that were made for restored rooms
	return l, nil
}

func assemble(config Config, now time.Time) *Lobby {
	l := &Lobby{
		config: config, started: now, secrets: secrets.New(cmp.Or(config.Random, rand.Reader)),
		log: logqueue.New(cmp.Or(config.Log, slog.New(slog.DiscardHandler))), feed: ring.New[Event](serverFeedSize),
		closedRooms: ring.New[Event](maxClosedRooms), reloads: saving.NewHangGuard(1), offClock: func(f func()) { f() },
	}
	l.publicURL.Store(new(strings.TrimRight(config.PublicURL, "/")))
	l.reserved, l.suspended = map[string]netip.Prefix{}, map[string]suspendedRoom{}
	l.gameReads = saving.NewHangGuard(maxGameReads)
	l.errNoMoreRooms = protocol.Refuse(protocol.ReasonRoomLimit,
		"This server has as many rooms as it allows (%d). Try again later.", config.MaxRooms)
	l.now.set(now, now)
	l.budgets.size(config.RoomsPerAddress)
	l.rooms.Store(new([]*Room))
	l.historyReads.Every, l.historyReads.Burst = historyReadEvery, historyReadBurst
	l.historyReads.Lifted, l.guesses.Lifted = l.allowsKey, l.allowsKey
	l.budgets.actions.Lifted, l.budgets.requests.Lifted = l.allowsKey, l.allowsKey
	l.history = history.New(history.Config{
		Store: config.Store, RoomsPerAddress: config.RoomsPerAddress, Lifted: l.allowsKey, Secrets: l.secrets, Log: l.log,
		Now: l.now.get,
	})
	l.saver = saving.New(saving.Config{
		Store: config.Store, Networks: &l.networks, Rooms: l.captureRooms, History: l.history.Collect, Log: l.log,
		Now: l.now.get,
	})
	l.viewers = viewers.New(viewers.Config{
		Find: func(name, version string) (match.Mode, error) { return l.games.Find(name, version) },
		Link: l.replayLink, File: l.history.File, Refused: l.replayRefused, Lifted: l.allowsKey, Log: l.log,
		HangUp: func(c peer.Conn, cause error, shown bool) {
			if shown {
				l.noteEnd(c.Address, c.HangUp(cause))
			} else {
				l.refuse(c, "", cause)
			}
		},
	})
	return l
}

// An Actor is somebody who acts from outside the game, as over SSH.
type Actor struct {
	ID       string // a key's fingerprint, or whatever else cannot be forged and stays the same for a visit
	Token    string // the host token that the actor has presented, if any
	Operator bool
	Host     bool // is on the server's list of who may make rooms
	Address  netip.Addr
	// FormerID, if set, is an earlier ID of the same actor. The actor also owns the rooms of that ID.
	FormerID string `json:",omitempty"`
	// Label is the operator's name for the actor, such as the comment of their key. Feeds, logs and bans show it beside
	// ID.
	Label string `json:",omitempty"`
	// KeepEmptyRooms forbids closing an empty room to make space for a room that the actor creates.
	KeepEmptyRooms bool `json:",omitempty"`
}

// name is what the feed calls an actor. It cannot be taken for a player's name, since players' names are shorter.
func (a Actor) name() string { return cmp.Or(a.ID, "the holder of the host token") }
