// Package saving brings a Store up to date with the lobby. Rooms never wait for it: they say that they have changed,
// and it captures the changed rooms between two ticks.
package saving

import (
	"bytes"
	"context"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/bans"
	"sallyport/lobby/internal/logqueue"
)

const (
	// CheckpointEvery is how much of a match a crash loses at most. With the time that a save takes, that is under 2 s.
	CheckpointEvery = 1500 * time.Millisecond
	// saveGap is the least time between two saves that nobody waits for, so that coming and going cannot keep the disk
	// busy.
	saveGap = 100 * time.Millisecond
)

// Config says what a Saver saves, and where.
type Config struct {
	Store    Store // nil to keep nothing
	Networks *bans.Server
	// Rooms returns the records of the rooms with these codes, if this server keeps them. It may wait for a
	// room, which is no fault of the store's.
	Rooms func(codes map[string]bool) Records
	// History adds the history's news to changes, and returns what to call if the store takes the changes. Except at a
	// checkpoint, it leaves out the matches that are still in play.
	History func(changes *Changes, checkpoint bool) (saved func())
	Log     *logqueue.Queue
	Now     func() time.Time
}

// A Saver is safe for concurrent use. Only Changed and Progressed may be called under a room's lock.
type Saver struct {
	Config
	wake     chan struct{}
	trouble  atomic.Pointer[string]
	failures atomic.Int64

	marksMu             sync.Mutex
	changed, progressed map[string]bool // by code

	closed atomic.Bool
	guard  *HangGuard

	turn sync.Mutex // held from capturing the rooms until their save has ended, or has been given up

	mu          sync.Mutex // held while the store is written
	rooms, bans recordSet
}

// New returns a Saver that takes the store for empty until Load is called.
func New(config Config) *Saver {
	return &Saver{
		Config: config, wake: make(chan struct{}, 1), changed: map[string]bool{}, progressed: map[string]bool{},
		rooms: newRecordSet(nil), bans: newRecordSet(nil), guard: NewHangGuard(1),
	}
}

// Load fills Networks from the store, and returns its rooms. Any room that is not made again is deleted by the next
// save.
func (s *Saver) Load() (Records, error) {
	if s.Store == nil {
		return Records{}, nil
	}
	rooms, stored, err := s.Store.Load()
	if err != nil {
		return nil, err
	}
	if err := s.Networks.Load(stored); err != nil {
		return nil, err
	}
	s.rooms, s.bans = newRecordSet(rooms), newRecordSet(stored)
	for code := range rooms {
		s.Changed(code)
	}
	return rooms, nil
}

// Changed asks for the room with a code to be saved soon, or deleted if it is gone.
func (s *Saver) Changed(code string) {
	s.mark(s.changed, code)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Progressed asks for a room to be saved at the next checkpoint. That is soon enough for a match's clock and scores.
func (s *Saver) Progressed(code string) { s.mark(s.progressed, code) }

func (s *Saver) mark(marks map[string]bool, code string) {
	if s.Store != nil {
		s.marksMu.Lock()
		defer s.marksMu.Unlock()
		marks[code] = true
	}
}

func (s *Saver) takeMarks(checkpoint bool) map[string]bool {
	s.marksMu.Lock()
	defer s.marksMu.Unlock()
	codes := maps.Clone(s.changed)
	clear(s.changed)
	if checkpoint {
		maps.Copy(codes, s.progressed)
		clear(s.progressed)
	}
	return codes
}

// Trouble says why nothing is being saved, or is empty if all is well.
func (s *Saver) Trouble() string {
	if trouble := s.trouble.Load(); trouble != nil {
		return *trouble
	}
	return ""
}

// Run saves until ctx ends.
func (s *Saver) Run(ctx context.Context) {
	checkpoints := time.NewTicker(CheckpointEvery)
	defer checkpoints.Stop()
	for s.Store != nil && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-s.wake:
			time.Sleep(saveGap)
			s.Save()
		case <-checkpoints.C:
			s.Checkpoint()
		}
	}
}

// Save returns once the store has every change so far, has failed, or hangs. Code that confirms an action to somebody
// outside the game calls Save first. It reports false if the Saver has been closed.
func (s *Saver) Save() (inTime bool) { return s.save(false) }

// Checkpoint is Save with the progress of the matches in play.
func (s *Saver) Checkpoint() { s.save(true) }

func (s *Saver) save(checkpoint bool) (inTime bool) {
	if s.Store == nil {
		return !s.closed.Load()
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.guard.hangs() || s.closed.Load() {
		return !s.closed.Load()
	}
	codes := s.takeMarks(checkpoint)
	records := s.Rooms(codes)
	if s.closed.Load() { // rooms that stop with the server would be taken for gone
		return false
	}
	s.await(func() {
		for code := range codes {
			s.rooms.put(code, records[code])
		}
		s.write(checkpoint)
	})
	return !s.closed.Load()
}

// await runs a save, and waits for it unless the store hangs.
func (s *Saver) await(save func()) {
	err := s.guard.do(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		save()
	})
	if err != nil {
		s.fail(err)
	}
}

// Close makes the last save, and Trouble then says whether the save failed. stop captures every room and closes it, and
// does not wait for the store.
func (s *Saver) Close(stop func() Records) {
	s.closed.Store(true)
	records := stop()
	if s.Store == nil {
		return
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	s.await(func() {
		s.rooms.putAll(records)
		s.write(true)
	})
}

// Failures counts the saves that have failed.
func (s *Saver) Failures() int { return int(s.failures.Load()) }

func (s *Saver) fail(err error) {
	s.failures.Add(1)
	earlier := s.trouble.Swap(new(Cause(err).Error()))
	if earlier == nil {
		s.Log.Log(s.Now(), slog.LevelError, "nothing is being saved", "error", err)
	}
}

func (s *Saver) write(checkpoint bool) {
	now := s.Now()
	if records := s.Networks.TakeRecords(now); records != nil {
		s.bans.putAll(records)
	}
	changes := &Changes{Rooms: maps.Clone(s.rooms.unsaved), Bans: maps.Clone(s.bans.unsaved), Matches: Records{}}
	historySaved := s.History(changes, checkpoint)
	if len(changes.Rooms)+len(changes.Bans)+len(changes.Matches)+len(changes.Parts) > 0 {
		if err := s.Store.Save(changes); err != nil {
			s.fail(err)
			return
		}
	}
	s.rooms.saved()
	s.bans.saved()
	historySaved()
	// Only a checkpoint shows that all is well: other saves leave out the replays, which may be what does not fit.
	if checkpoint && s.trouble.Load() != nil {
		s.trouble.Store(nil)
		s.Log.Log(now, slog.LevelInfo, "saving works again")
	}
}

// AdoptBan takes a ban that another node has stored, or nil for a ban that it has lifted. It calls apply, unless the
// ban is known already or this node has an unsaved change to it, which is the later change.
func (s *Saver) AdoptBan(key string, encoded []byte, apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, unsaved := s.bans.unsaved[key]; !unsaved && !bytes.Equal(s.bans.stored[key], encoded) {
		s.bans.noteStored(key, encoded)
		apply()
	}
}
