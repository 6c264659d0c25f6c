package cluster

import (
	"context"
	"maps"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
)

// bans are the bucket's keys as this node last saw them.
type bans struct {
	mu    sync.Mutex
	byKey map[string]ban
}

type ban struct {
	record []byte
	lost   bool // by NATS
}

func (b *bans) all() map[string]ban {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.byKey)
}

func (b *bans) note(key string, record []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.byKey[key] = ban{record: record}
	if record == nil {
		delete(b.byKey, key)
	}
}

func (b *bans) lose() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for key, known := range b.byKey {
		b.byKey[key] = ban{known.record, true}
	}
}

func (n *Node) takeBan(entry jetstream.KeyValueEntry) {
	var record []byte
	if entry.Operation() == jetstream.KeyValuePut {
		record = entry.Value()
	}
	n.learnBan(entry.Key(), record)
}

// learnBan lifts the ban if there is no record.
func (n *Node) learnBan(key string, record []byte) {
	n.bans.note(key, record)
	n.member.Ban(textOf(key), record)
}

// settleBans is as settleRooms.
func (n *Node) settleBans(ctx context.Context, b *buckets, missing map[string]ban) error {
	for key, known := range missing {
		gone, err := settle(ctx, b.bans, key, known.record, known.lost)
		if err != nil {
			return err
		}
		if gone {
			n.learnBan(key, nil)
		}
	}
	return nil
}
