package cluster

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"sallyport/lobby"
	"sallyport/lobby/internal/history"
)

// A matchIndex is this node's index of the cluster's matches. It is brought up to date when it is asked.
type matchIndex struct {
	mu sync.Mutex
	history.Index
	of       *buckets // which are opened anew after NATS was lost, and may then hold other data
	revision uint64   // the last that it has seen
}

// Matches implements lobby.Store.
func (n *Node) Matches(keys ...string) (lobby.Records, error) {
	found := lobby.Records{}
	if len(keys) == 0 {
		entries, err := n.matchEntries(context.Background(), jetstream.IgnoreDeletes())
		for _, entry := range entries {
			found[entry.Key()] = entry.Value()
		}
		return found, err
	}
	ids, err := n.findIDs(keys)
	if err != nil {
		return nil, err
	}
	records := make([][]byte, len(ids))
	var reads errgroup.Group
	reads.SetLimit(maxWrites)
	for i, id := range ids {
		reads.Go(func() error {
			return n.exchange(context.Background(), func(ctx context.Context, b *buckets) error {
				entry, err := b.matches.Get(ctx, id)
				if err == nil {
					records[i] = entry.Value()
				} else if errors.Is(err, jetstream.ErrKeyNotFound) { // it has just been dropped
					return nil
				}
				return err
			})
		})
	}
	err = reads.Wait()
	for i, record := range records {
		if record != nil {
			found[ids[i]] = record
		}
	}
	return found, err
}

// findIDs first adds to the index the matches that were written since the last call.
func (n *Node) findIDs(keys []history.Key) ([]string, error) {
	x := &n.matches
	x.mu.Lock()
	defer x.mu.Unlock()
	// A deletion's mark may have expired unseen. That match stays in the index, which is harmless until they pile up.
	if b := n.buckets.Load(); b != x.of || x.Len() > 2*history.MaxMatches {
		x.Index, x.of, x.revision = history.Index{}, b, 0
	}
	entries, err := n.matchEntries(context.Background(), jetstream.ResumeFromRevision(x.revision+1))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		x.Put(entry.Key(), entry.Value()) // a deletion has no value
		x.revision = entry.Revision()
	}
	return x.Find(keys...), nil
}

// matchEntries returns the matches in the order in which they were last written.
func (n *Node) matchEntries(
	ctx context.Context, which jetstream.WatchOpt,
) (entries []jetstream.KeyValueEntry, err error) {
	err = n.exchange(ctx, func(ctx context.Context, b *buckets) error {
		entries, err = entriesOf(ctx, b.matches, which)
		return err
	})
	return entries, err
}

// entriesOf returns the entries of a bucket, in the order in which they were last written.
func entriesOf(
	ctx context.Context, kv jetstream.KeyValue, which jetstream.WatchOpt,
) (entries []jetstream.KeyValueEntry, err error) {
	watcher, err := hedge(ctx, func() (jetstream.KeyWatcher, error) { return kv.WatchAll(ctx, which) },
		func(jetstream.KeyWatcher) {}) // the end of ctx stops it
	if err != nil {
		return nil, err
	}
	defer watcher.Stop() //nolint:errcheck // its context ends it too
	for entry := range watcher.Updates() {
		if entry == nil {
			// NATS may give an entry twice, if the bucket is written while it is read.
			same := func(a, b jetstream.KeyValueEntry) bool { return a.Revision() == b.Revision() }
			return slices.CompactFunc(entries, same), nil
		}
		entries = append(entries, entry)
	}
	return nil, errNoNATS
}
