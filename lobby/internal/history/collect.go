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

func (h *History) begin(c *recording) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.begun = append(h.begun[max(len(h.begun)-maxBegun+1, 0):], c)
}

// Collect adds the unsaved parts of the history to changes, and returns what to call once they are saved. Matches in
// play are added only at a checkpoint.
func (h *History) Collect(changes *saving.Changes, checkpoint bool) (saved func()) {
	h.mu.Lock()
	h.recordings, h.begun = append(h.recordings, h.begun...), nil
	h.mu.Unlock()
	h.recordings = slices.DeleteFunc(h.recordings, func(c *recording) bool { return c.released.Load() && c.offset > 0 })

	afterwards := []func(){h.collectRevised(changes)}
	done, waiting := map[*recording]bool{}, 0
	for i, c := range slices.Backward(h.recordings) {
		over := c.over.Load() || c.abandoned.Load()
		if over {
			waiting++
		}
		if over || checkpoint {
			done[c], afterwards = over, append(afterwards, h.collect(c, over, changes))
		}
		if over && waiting > maxWaiting {
			h.recordings[i] = nil // this save is its last chance
		}
	}
	h.recordings = slices.DeleteFunc(h.recordings, func(c *recording) bool { return c == nil })
	return func() {
		for _, f := range afterwards {
			f()
		}
		h.recordings = slices.DeleteFunc(h.recordings, func(c *recording) bool { return done[c] })
	}
}

// collect packs what is new in c, and adds it to changes.
func (h *History) collect(c *recording, over bool, changes *saving.Changes) (saved func()) {
	c.mu.Lock()
	c.records, c.spare = c.spare[:0], c.records
	entry, played, listed := c.entry, c.played, c.listed
	c.mu.Unlock()

	if !c.packed && (listed || !over) {
		c.unsaved = c.packer.Append(c.unsaved, c.spare, &h.compressor)
		c.packed = over || len(c.unsaved) > maxUnsaved
		if c.packed {
			c.unsaved = c.packer.End(c.unsaved)
		}
	}
	paused := len(c.unsaved) == 0 && !over
	if !listed || paused && played == c.savedPlayed {
		return func() {}
	}
	if !paused {
		changes.Parts = append(changes.Parts, saving.Part{ID: entry.ID, Room: entry.Room, Offset: c.offset, Data: c.unsaved})
	}
	savedPlayed := c.savedPlayed
	if over || paused || played-savedPlayed >= min(savedPlayed/4, maxEntryAge) {
		entry.Owners, entry.ReplayBytes, savedPlayed = c.owners(), c.offset+len(c.unsaved), played
		changes.Matches[entry.ID] = record.Encode(entry)
	}
	return func() { c.offset, c.unsaved, c.savedPlayed = c.offset+len(c.unsaved), nil, savedPlayed }
}
