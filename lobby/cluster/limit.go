package cluster

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	measureEvery = 2 * time.Second
	// noLimit stands for the limit of a stream whose operator has taken it off. It is a petabyte.
	noLimit = 1e15
)

// A historySize is what this node last saw of the stream of replays. The limit in force is the stream's own.
type historySize struct{ used, limit atomic.Int64 }

// openReplays makes a missing stream with the limit that was last in force.
func (n *Node) openReplays(ctx context.Context) (jetstream.Stream, error) {
	stream, err := n.js.Stream(ctx, replayStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = n.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: replayStream, Subjects: []string{replaySubject + ">"}, Replicas: n.replicas,
			MaxBytes: maxBytesFor(n.history.limit.Load()),
		})
	}
	if err == nil {
		n.history.note(stream.CachedInfo())
	}
	return stream, err
}

// maxBytesFor returns a stream's setting for a limit. To NATS, 0 would be no limit.
func maxBytesFor(limit int64) int64 { return max(limit, 1) }

func limitOf(stream *jetstream.StreamInfo) int64 {
	switch {
	case stream.Config.MaxBytes == maxBytesFor(0):
		return 0
	case stream.Config.MaxBytes <= 0:
		return noLimit
	}
	return min(stream.Config.MaxBytes, noLimit)
}

func (h *historySize) note(stream *jetstream.StreamInfo) {
	h.used.Store(int64(stream.State.Bytes) * 100 / tidyPercent)
	h.limit.Store(limitOf(stream))
}

// replaysInfo asks through a handle of its own, since Info writes to the handle that it is called on.
func (n *Node) replaysInfo(ctx context.Context) (*jetstream.StreamInfo, error) {
	stream, err := n.js.Stream(ctx, replayStream)
	if err != nil {
		return nil, err
	}
	n.history.note(stream.CachedInfo())
	return stream.CachedInfo(), nil
}

func (n *Node) measureHistory(ctx context.Context) error {
	return n.exchange(ctx, func(ctx context.Context, _ *buckets) error {
		_, err := n.replaysInfo(ctx)
		return err
	})
}

// HistorySize returns how many bytes the history takes, with the room that a tidy keeps free, and how many it may.
func (n *Node) HistorySize() (used, limit int64) {
	return n.history.used.Load(), n.history.limit.Load()
}

// LimitHistory gives the whole cluster's history another limit, and deletes the matches that do not fit. It is for a
// node that has yet to Join.
func (n *Node) LimitHistory(limit int64) error {
	ctx := context.Background()
	if used, _ := n.HistorySize(); used > limit {
		n.tidyWithin(ctx, limit) // the stream would drop the oldest, whoever has too many
	}
	return n.whileStarting(func() error {
		return n.exchange(ctx, func(ctx context.Context, _ *buckets) error {
			info, err := n.replaysInfo(ctx)
			if err != nil {
				return err
			}
			config := info.Config
			config.MaxBytes = maxBytesFor(limit)
			stream, err := n.js.UpdateStream(ctx, config)
			if err == nil {
				n.history.note(stream.CachedInfo())
			}
			return err
		})
	})
}
