package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// originLife is how long the pages of a node that has gone may still connect: longer than a page stays open, and less
// than it takes for the node's name to be somebody else's.
const originLife = 24 * time.Hour

func (n *Node) putOrigin(ctx context.Context, b *buckets) error {
	_, err := b.shared.PutString(ctx, originPrefix+keyOf(n.url), n.url)
	return err
}

// tidyOrigins renews this node's origin, and deletes the origins that no node has renewed since a time.
func (n *Node) tidyOrigins(ctx context.Context, since time.Time) error {
	return n.exchange(ctx, func(ctx context.Context, b *buckets) error {
		keys, err := b.shared.ListKeysFiltered(ctx, originPrefix+">")
		if err != nil {
			return err
		}
		for key := range keys.Keys() {
			if entry, missing := b.shared.Get(ctx, key); missing == nil && entry.Created().Before(since) {
				err = errors.Join(err, b.shared.Delete(ctx, key, jetstream.LastRevision(entry.Revision())))
			}
		}
		return errors.Join(err, n.putOrigin(ctx, b))
	})
}
