package history

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/saving"
	"sallyport/match/replay"
)

const (
	// maxUnsaved bounds what a recording holds while its match gathers, or the store fails. Past it, its replay ends.
	maxUnsaved = 4 << 20
	// maxWaiting bounds the matches that are over, and that the store has not taken. The oldest are forgotten.
	maxWaiting = 32
	// maxBegun bounds the recordings that wait for a save that is stuck.
	maxBegun = 4096
	// The entry of a match in play matters only after a crash. So it is written again when the match has gone on by a
	// quarter, or by this much, or has paused, and not with every block.
	maxEntryAge = 30 * time.Second
)

// A recording is a match on its way into the store.
type recording struct {
	owners              func() record.Owners
	over                atomic.Bool
	released, abandoned *atomic.Bool // shared with the Recorder

	mu      sync.Mutex // no game is called under mu, since a hung game would stop all saving
	entry   record.Match
	played  time.Duration
	listed  bool   // it has lasted long enough to go into the history
	records []byte // not yet packed

	// Only Collect uses these fields.
	spare       []byte // takes turns with records, so that a room's tick allocates neither
	packer      replay.Packer
	packed      bool   // nothing more goes into the file
	unsaved     []byte // of the file, from offset on
	offset      int
	savedPlayed time.Duration // the value of played in the stored entry; 0 if none is stored
}

func (h *History) begin(rec *recording) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.begun = append(h.begun[max(len(h.begun)-maxBegun+1, 0):], rec)
}

// Collect adds the unsaved parts of the history to changes, and returns what to call once they are saved. Matches in
// play are added only at a checkpoint.
func (h *History) Collect(changes *saving.Changes, checkpoint bool) (saved func()) {
	h.mu.Lock()
	h.recordings, h.begun = append(h.recordings, h.begun...), nil
	h.mu.Unlock()
	goesOnElsewhere := func(rec *recording) bool { return rec.released.Load() && rec.offset > 0 }
	h.recordings = slices.DeleteFunc(h.recordings, goesOnElsewhere)

	afterwards := []func(){h.collectRevised(changes)}
	done, waiting := map[*recording]bool{}, 0
	for i, rec := range slices.Backward(h.recordings) {
		over := rec.over.Load() || rec.abandoned.Load()
		if over {
			waiting++
		}
		if over || checkpoint {
			done[rec], afterwards = over, append(afterwards, h.collect(rec, over, changes))
		}
		if over && waiting > maxWaiting {
			h.recordings[i] = nil // this save is its last chance
		}
	}
	h.recordings = slices.DeleteFunc(h.recordings, func(rec *recording) bool { return rec == nil })
	return func() {
		for _, f := range afterwards {
			f()
		}
		h.recordings = slices.DeleteFunc(h.recordings, func(rec *recording) bool { return done[rec] })
	}
}

// collect packs what is new in rec, and adds it to changes.
func (h *History) collect(rec *recording, over bool, changes *saving.Changes) (saved func()) {
	rec.mu.Lock()
	rec.records, rec.spare = rec.spare[:0], rec.records
	entry, played, listed := rec.entry, rec.played, rec.listed
	rec.mu.Unlock()

	if !rec.packed && (listed || !over) {
		rec.unsaved = rec.packer.Append(rec.unsaved, rec.spare)
		rec.packed = over || len(rec.unsaved) > maxUnsaved
		if rec.packed {
			rec.unsaved = rec.packer.End(rec.unsaved)
		}
	}
	paused := len(rec.unsaved) == 0 && !over
	if !listed || paused && played == rec.savedPlayed {
		return func() {}
	}
	if !paused {
		changes.Parts = append(changes.Parts,
			saving.Part{ID: entry.ID, Room: entry.Room, Offset: rec.offset, Data: rec.unsaved})
	}
	savedPlayed := rec.savedPlayed
	if over || paused || played-savedPlayed >= min(savedPlayed/4, maxEntryAge) {
		entry.Owners, entry.ReplayBytes, savedPlayed = rec.owners(), rec.offset+len(rec.unsaved), played
		changes.Matches[entry.ID] = record.Encode(entry)
	}
	return func() { rec.offset, rec.unsaved, rec.savedPlayed = rec.offset+len(rec.unsaved), nil, savedPlayed }
}
