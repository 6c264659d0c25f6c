// Package history records matches into a store, and lists the matches that are over.
package history

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/logqueue"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/saving"
	"sallyport/lobby/internal/secrets"
	"sallyport/match/replay"
	"sallyport/protocol"
)

// A match is recorded once it has lasted fullLength. Shorter matches can be started by the hundred, so an address has
// only shortBurst of them recorded for each room that it may have, and then another for each fullLength. A match
// shorter than minLength is never recorded.
const (
	minLength, fullLength = time.Second, 30 * time.Second
	shortBurst            = 20
)

// maxReads is how many callers may read the store at once.
const maxReads = 8

// ErrNoReplay is the answer to an ID that no match has.
var ErrNoReplay = protocol.Refuse(protocol.ReasonNoRoom,
	"There is no such replay. It may have made way for newer ones.")

// Config is what a History is made from.
type Config struct {
	Store           saving.Store // nil to record nothing
	RoomsPerAddress int
	Lifted          func(netip.Prefix) bool // reports whether the limits are lifted for an address; may be nil
	Secrets         *secrets.Source
	Log             *logqueue.Queue
	Now             func() time.Time
}

// A History is safe for concurrent use. Only Collect must not be called concurrently.
type History struct {
	Config
	starts limits.Rate
	shares record.Shares
	reads  *saving.HangGuard

	mu      sync.Mutex
	begun   []*recording          // since the last Collect
	revised map[Key]record.Owners // by room: new owners of its past matches, not yet saved

	// Only Collect uses these fields.
	recordings []*recording
}

// New returns the History in a store.
func New(config Config) *History {
	rooms := max(config.RoomsPerAddress, 1)
	h := &History{Config: config, revised: map[Key]record.Owners{}, reads: saving.NewHangGuard(maxReads)}
	h.shares = record.NewShares()
	h.starts.Every, h.starts.Burst = fullLength/time.Duration(rooms), shortBurst*rooms
	h.starts.Lifted = config.Lifted
	return h
}

// A Reader is somebody who asks for past matches: the owner with some IDs or a host token, or an operator, who sees
// All.
type Reader struct {
	IDs   []string
	Token string
	All   bool
}

// List returns a reader's matches, newest first. open has the present owners of the open rooms. They own their rooms'
// matches, whatever the store says.
func (h *History) List(by Reader, open map[Key]record.Owners) ([]room.Played, *protocol.Refusal) {
	keys := []Key{tokenKey(secrets.HashOf(secrets.ParseToken(by.Token)))}
	for _, id := range by.IDs {
		keys = append(keys, idKey(id))
	}
	for key, owners := range open {
		if owners.Include(by.Token, by.IDs...) {
			keys = append(keys, key)
		}
	}
	if by.All {
		keys = nil
	}
	matches, err := h.find(keys...)
	if err != nil {
		return nil, unreadable(err)
	}
	list := []room.Played{}
	for _, m := range matches {
		owners, isOpen := open[RoomKey(m.Room, m.RoomMadeAt)]
		if !isOpen {
			owners = m.Owners
		}
		if !by.All && !owners.Include(by.Token, by.IDs...) {
			continue
		}
		list = append(list, room.PlayedFrom(m))
	}
	slices.SortFunc(list, func(a, b room.Played) int {
		return cmp.Or(b.Ended.Compare(a.Ended), cmp.Compare(a.ID, b.ID))
	})
	return list, nil
}

// Ended returns the matches with any of some keys that have a result, oldest first.
func (h *History) Ended(keys ...Key) ([]*record.Match, *protocol.Refusal) {
	matches, err := h.find(append(keys, "")...) // with no key at all, the store would return every match
	if err != nil {
		return nil, unreadable(err)
	}
	matches = slices.DeleteFunc(matches, func(m *record.Match) bool { return m.CutShort })
	slices.SortFunc(matches,
		func(a, b *record.Match) int { return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.ID, b.ID)) })
	for _, m := range matches {
		if !slices.ContainsFunc(m.Players, func(p record.Player) bool { return p.Place > 0 }) { // an early record has none
			for i, p := range room.PlayedFrom(m).Players {
				p.Place = i + 1
				m.Players[i] = record.Player(p)
			}
		}
	}
	return matches, nil
}

// find leaves out a match that cannot be read, so that one damaged record does not hide the whole history.
func (h *History) find(keys ...Key) (matches []*record.Match, err error) {
	if h.Store == nil {
		return nil, nil
	}
	found, err := saving.Read(h.reads, func() (saving.Records, error) { return h.Store.Matches(keys...) })
	for id, encoded := range found {
		m := new(record.Match)
		if damage := json.Unmarshal(encoded, m); damage != nil {
			h.Log.Limited(h.Now(), "a past match cannot be read, and is left out", "match", id, "error", damage)
		} else {
			matches = append(matches, m)
		}
	}
	return matches, err
}

// Versions returns the versions of games that the stored matches were played with.
func (h *History) Versions() (map[string]bool, error) {
	matches, err := h.find()
	versions := map[string]bool{}
	for _, m := range matches {
		versions[m.Version] = true
	}
	return versions, err
}

func unreadable(err error) *protocol.Refusal {
	return protocol.Refuse(protocol.ReasonUnavailable, "The history cannot be read: %v.", saving.Cause(err))
}

// File returns the replay of the match with an ID.
func (h *History) File(id string) ([]byte, *protocol.Refusal) {
	if h.Store == nil || !secrets.IsReplayID(id) {
		return nil, ErrNoReplay
	}
	file, err := saving.Read(h.reads, func() ([]byte, error) { return h.Store.Replay(id) })
	if err != nil {
		return nil, unreadable(err)
	}
	if file == nil {
		return nil, ErrNoReplay
	}
	file, err = replay.Whole(file)
	if err != nil {
		h.Log.Limited(h.Now(), "a stored replay cannot be used", "match", id, "error", err)
		return nil, protocol.Refuse(protocol.ReasonClosed, "The server's copy of this replay cannot be used: %v.", err)
	}
	return file, nil
}

// Revise gives a room's past matches to other owners, with the next save.
func (h *History) Revise(key Key, owners record.Owners) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.Store != nil {
		h.revised[key] = owners
	}
}

// collectRevised adds the matches whose owners have changed, and returns what to call once they are saved. If they
// cannot be read now, they are tried again, and the rest of the save goes on.
func (h *History) collectRevised(changes *saving.Changes) (saved func()) {
	h.mu.Lock()
	revised := maps.Clone(h.revised)
	h.mu.Unlock()
	if len(revised) == 0 {
		return func() {}
	}
	matches, err := h.find(slices.Collect(maps.Keys(revised))...)
	if err != nil {
		h.Log.Limited(h.Now(), "past matches cannot be given to their new owners yet", "error", err)
		return func() {}
	}
	for _, m := range matches {
		if owners := revised[RoomKey(m.Room, m.RoomMadeAt)]; !m.Owners.Equal(owners) {
			m.Owners = owners
			changes.Matches[m.ID] = record.Encode(m)
		}
	}
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		maps.DeleteFunc(h.revised, func(key Key, owners record.Owners) bool { return owners.Equal(revised[key]) })
	}
}
