package server

import (
	"errors"
	"fmt"
	"log/slog"

	"sallyport/lobby/internal/history"
)

const (
	megabyte = 1_000_000
	// maxReplayMB keeps a number of bytes from overflowing, which would make a huge limit negative.
	maxReplayMB = 1_000_000_000
)

// A limitedHistory is the history of a store on disk, or of a cluster. It remembers its limit.
type limitedHistory interface {
	HistorySize() (used, limit int64)
	LimitHistory(limit int64) error
}

func (f *Flags) checkHistory() error {
	switch {
	case f.ReplayMB == nil && f.TrimHistory:
		return errors.New("--trim-history needs --replay-mb, the size to trim it to")
	case f.ReplayMB == nil:
		return nil
	case *f.ReplayMB > maxReplayMB:
		return fmt.Errorf("--replay-mb must be at most %d, not %d", maxReplayMB, *f.ReplayMB)
	}
	return AtLeast("replay-mb", *f.ReplayMB, 0)
}

// replayBytes returns the limit for a history that has none yet.
func (f *Flags) replayBytes() int64 {
	if f.ReplayMB == nil {
		return history.DefaultLimit
	}
	return int64(*f.ReplayMB) * megabyte
}

// limitHistory follows --replay-mb, unless that would delete matches and nobody has asked for it. A limit that cannot
// be changed is no reason not to start.
func (f *Flags) limitHistory(h limitedHistory, log *slog.Logger) {
	used, limit := h.HistorySize()
	wanted := f.replayBytes()
	switch {
	case wanted == limit:
	case f.ReplayMB == nil:
		log.Info("the history keeps its limit; --replay-mb changes it", "limit_mb", limit/megabyte)
	case wanted < min(used, limit) && !f.TrimHistory:
		log.Warn("--replay-mb would delete past matches, so the history keeps its limit; "+
			"to delete them, start once with --trim-history too",
			"asked_mb", *f.ReplayMB, "used_mb", (used+megabyte-1)/megabyte, "limit_mb", limit/megabyte)
	default:
		err := h.LimitHistory(wanted)
		left, inForce := h.HistorySize()
		if err != nil {
			log.Warn("--replay-mb cannot be followed", "limit_mb", inForce/megabyte, "error", err)
			return
		}
		log.Info("the history has a new limit", "limit_mb", inForce/megabyte, "was_mb", limit/megabyte,
			"deleted_kb", max(used-left, 0)/1e3)
	}
}
