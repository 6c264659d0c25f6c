package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// catchUpWait bounds reading all the buckets, since a request is lost without a word when the connection breaks.
const catchUpWait = 30 * time.Second

// A watch follows the buckets, for as long as one connection lasts.
type watch struct {
	stop  context.CancelFunc
	ended chan struct{} // of any of them
}

// follow keeps a watch going. The library would mend one by itself after a reconnect, but only when it has missed two
// heartbeats, and it would not notice that NATS had come back empty.
func (n *Node) follow(ctx context.Context, w *watch) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-n.reconnected:
		case <-w.ended:
		}
		for w.stop(); ; {
			var err error
			if err = n.openBuckets(ctx); err == nil {
				w, err = n.watch(ctx)
				if err == nil {
					break
				}
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(redialEvery):
			}
		}
	}
}

// watch returns once it has told the lobby all that there is.
func (n *Node) watch(ctx context.Context) (*watch, error) {
	ctx, stop := context.WithCancel(ctx)
	w, b := &watch{stop, make(chan struct{}, 1)}, n.buckets.Load()
	defer time.AfterFunc(catchUpWait, stop).Stop()
	takeRoom := func(entry jetstream.KeyValueEntry) {
		n.learnEntry(entry)
		n.leases.advance(entry.Revision())
	}
	err := n.rewindIfEmptied(ctx, b)
	if err == nil {
		rooms, bans := n.leases.all(), n.bans.all()
		err = errors.Join(
			n.watchBucket(ctx, w, b.nodes, n.nodes.note, nil),
			n.watchBucket(ctx, w, b.shared, n.nodes.noteShared, nil),
			n.watchBucket(ctx, w, b.bans, n.takeBan, func(key string) { delete(bans, key) }),
			n.watchBucket(ctx, w, b.rooms, takeRoom, func(code string) { delete(rooms, code) }))
		if err == nil {
			err = errors.Join(n.settleRooms(ctx, b, rooms), n.settleBans(ctx, b, bans))
		}
	}
	if err != nil {
		stop()
		return nil, err
	}
	return w, nil
}

// settleRooms deals with those that this node knew and a new watch has not shown.
func (n *Node) settleRooms(ctx context.Context, b *buckets, missing map[string]known) error {
	for code, k := range missing {
		if k.closed {
			continue
		}
		gone, err := settle(ctx, b.rooms, code, k.encode(), k.revision == 0)
		if err != nil {
			return err
		}
		if gone {
			n.learn(code, nil, k.revision+1)
		}
	}
	return nil
}

// settle puts back a key that NATS has lost, unless another node has written or deleted it since. Of any other it
// reports whether it is gone, for a watch can also pass over a key that changes while it catches up.
func settle(ctx context.Context, kv jetstream.KeyValue, key string, value []byte, lost bool) (gone bool, err error) {
	if lost {
		_, err = kv.Update(ctx, key, value, 0)
		if outdated(err) { // Create would write over a mark of deletion
			err = nil
		}
		return false, err
	}
	_, err = kv.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return true, nil
	}
	return false, err
}

// rewindIfEmptied forgets the revisions of buckets that have been made anew, or have lost their latest writes.
func (n *Node) rewindIfEmptied(ctx context.Context, b *buckets) error {
	l := &n.leases
	l.mu.Lock()
	watched := l.watched // before asking, as the last watch may still be handing over what it had
	l.mu.Unlock()
	status, err := b.rooms.Status(ctx)
	bucket, ok := status.(*jetstream.KeyValueBucketStatus)
	if err != nil || !ok {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if bucket.StreamInfo().State.LastSeq < watched || b.secret != l.secret {
		l.secret, l.watched = b.secret, 0
		for code, k := range l.byCode {
			k.revision = 0
			l.byCode[code] = k
		}
		n.bans.lose()
	}
	return nil
}

// watchBucket gives take what a bucket has, whose keys it tells present, and from then on what changes.
func (n *Node) watchBucket(
	ctx context.Context, w *watch, kv jetstream.KeyValue, take func(jetstream.KeyValueEntry), present func(string),
) error {
	watcher, err := kv.WatchAll(ctx)
	if err != nil {
		return err
	}
	for caughtUp := false; !caughtUp; {
		select {
		case entry, open := <-watcher.Updates():
			if !open {
				return errNoNATS
			}
			caughtUp = entry == nil
			if caughtUp {
				break
			}
			take(entry)
			if present != nil {
				present(entry.Key())
			}
		case <-time.After(answerWait):
			return errNoNATS
		}
	}
	n.running.Go(func() {
		defer signal(w.ended)
		for entry := range watcher.Updates() {
			take(entry)
		}
	})
	return nil
}
