package cluster

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// catchUpWait bounds reading a bucket and putting back what it has lost.
const catchUpWait = 30 * time.Second

// A watch follows one bucket, with a new feed whenever the last has failed.
type watch struct {
	bucket  func(*buckets) jetstream.KeyValue
	take    func(entry)
	begin   func() // if set, is called before each feed, whose revisions may be lower than the last feed's
	putBack bool   // whether to write again what NATS has lost

	// These belong to the goroutine that follows the bucket.
	created time.Time // of the bucket that was last read
	latest  entry     // the latest entry that a feed has given

	mu   sync.Mutex
	keys map[string]entry // the keys that have a value, as this node last saw or wrote them
}

func (n *Node) makeWatches() {
	n.roomWatch = &watch{
		bucket: func(b *buckets) jetstream.KeyValue { return b.rooms }, take: n.takeRoom,
		begin: n.leases.markRevisionsUnsure, putBack: true, keys: map[string]entry{},
	}
	n.banWatch = &watch{
		bucket: func(b *buckets) jetstream.KeyValue { return b.bans }, putBack: true, keys: map[string]entry{},
		take: func(e entry) { n.member.Ban(textOf(e.key), e.value) },
	}
}

// watchAll returns once it has told the lobby all that there is, and goes on until ctx ends.
func (n *Node) watchAll(ctx context.Context) error {
	for _, w := range []*watch{
		{bucket: func(b *buckets) jetstream.KeyValue { return b.nodes }, take: n.nodes.note},
		{bucket: func(b *buckets) jetstream.KeyValue { return b.shared }, take: n.nodes.noteShared},
		n.banWatch, n.roomWatch,
	} {
		var f *feed
		err := n.whileStarting(func() (err error) {
			f, err = n.catchUp(ctx, w)
			return err
		})
		if err != nil {
			return err
		}
		n.running.Go(func() { n.follow(ctx, w, f) })
	}
	return nil
}

func (n *Node) follow(ctx context.Context, w *watch, f *feed) {
	for {
		f.run(ctx, w.see)
		resumed := n.retry(ctx, func() (err error) {
			signal(n.reopen) // NATS may have come back without the bucket
			f, err = n.catchUp(ctx, w)
			return err
		})
		if !resumed {
			return
		}
	}
}

// catchUp opens a feed, and returns it once the node and the bucket agree.
func (n *Node) catchUp(ctx context.Context, w *watch) (*feed, error) {
	if !n.connected.Load() {
		return nil, errNoNATS
	}
	kv := w.bucket(n.buckets.Load())
	if w.begin != nil {
		w.begin()
	}
	w.mu.Lock()
	remembered := maps.Clone(w.keys)
	w.mu.Unlock()

	opening, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	f, err := hedge(opening, func() (*feed, error) { return n.openFeed(opening, kv.Bucket()) }, (*feed).close)
	if err != nil {
		return nil, err
	}
	ctx, cancel = context.WithTimeout(ctx, catchUpWait)
	defer cancel()
	entries, err := f.present(ctx)
	if err == nil && w.putBack {
		entries, err = w.repair(ctx, kv, f.bucket, remembered, entries)
	}
	if err != nil {
		f.close()
		return nil, err
	}
	for _, e := range entries {
		w.see(e)
	}
	return f, nil
}

func (w *watch) see(e entry) {
	if w.putBack {
		if !e.written.IsZero() {
			w.latest = e
		}
		w.mu.Lock()
		w.remember(e)
		w.mu.Unlock()
	}
	w.take(e)
}

func (w *watch) remember(e entry) {
	w.keys[e.key] = e
	if e.value == nil {
		delete(w.keys, e.key)
	}
}

// write remembers the value that do gives a key, since NATS may be gone before the feed tells of it. If the feed has
// told of the key meanwhile, that may be a later write, and stands.
func (w *watch) write(key string, value []byte, do func() error) error {
	w.mu.Lock()
	before := w.keys[key].revision
	w.mu.Unlock()
	err := do()
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil && w.keys[key].revision == before {
		w.remember(entry{key: key, value: value, revision: before})
	}
	return err
}
