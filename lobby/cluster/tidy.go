package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/record"
)

const (
	tidyEvery = 10 * time.Minute
	// A tidy leaves this much of the stream in use. A stream that fills drops the oldest replays, whoever has too many.
	tidyPercent = 90
	// keepMarkers is far more than a watch can be behind. A node that was away for longer finds the keys missing.
	keepMarkers = time.Hour
)

// tidy drops the matches that are too many or whose replays the stream has dropped, old marks of deletion and the
// origins of former nodes. Any node may tidy at any time.
func (n *Node) tidy(ctx context.Context) {
	n.tidyWithin(ctx, noLimit)
	_ = n.tidyOrigins(ctx, time.Now().Add(-originLife)) // what is left is done the next time
}

// tidyWithin tidies the history and the marks of deletion, for a limit that may be lower than the stream's.
func (n *Node) tidyWithin(ctx context.Context, limit int64) {
	entries, err := n.matchEntries(ctx, jetstream.IgnoreDeletes())
	if err != nil {
		return
	}
	_ = n.exchange(ctx, func(ctx context.Context, b *buckets) error { // what is left is done the next time
		info, err := n.replaysInfo(ctx)
		if err != nil {
			return err
		}
		for _, id := range excess(entries, info.State, min(limit, limitOf(info))*tidyPercent/100) {
			err := errors.Join(b.replays.Purge(ctx, jetstream.WithPurgeSubject(replaySubject+id)), b.matches.Delete(ctx, id))
			if err != nil {
				return err
			}
		}
		for _, kv := range []jetstream.KeyValue{b.rooms, b.bans, b.matches} {
			err = errors.Join(err, kv.PurgeDeletes(ctx, jetstream.DeleteMarkersOlderThan(keepMarkers)))
		}
		return err
	})
}

// excess returns the IDs of the matches that must go.
func excess(oldestFirst []jetstream.KeyValueEntry, replays jetstream.StreamState, maxBytes int64) (ids []string) {
	var index history.Index
	var kept []history.Stored
	unexplained := int64(replays.Bytes) // NATS's own, and the replays of releases that stored no size
	for _, entry := range oldestFirst {
		if replays.FirstSeq > 1 && entry.Created().Before(replays.FirstTime.Add(-answerWait)) { // a save's writes race
			ids = append(ids, entry.Key())
			continue
		}
		var m record.Match
		_ = json.Unmarshal(entry.Value(), &m) // a damaged record has no size
		index.Put(entry.Key(), entry.Value())
		kept = append(kept, history.Stored{ID: entry.Key(), Bytes: int64(m.ReplayBytes)})
		unexplained -= int64(m.ReplayBytes)
	}
	for i := range kept {
		kept[i].Bytes += max(unexplained, 0) / int64(len(kept))
	}
	return append(ids, index.Excess(kept, maxBytes)...)
}
