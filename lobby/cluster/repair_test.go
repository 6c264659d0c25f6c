package cluster

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A notingBucket notes the writes that it is asked for.
type notingBucket struct {
	jetstream.KeyValue
	writes []string
}

func (b *notingBucket) Delete(_ context.Context, key string, _ ...jetstream.KVDeleteOpt) error {
	b.writes = append(b.writes, "delete "+key)
	return nil
}

func (b *notingBucket) Update(_ context.Context, key string, value []byte, _ uint64) (uint64, error) {
	b.writes = append(b.writes, key+"="+string(value))
	return 0, nil
}

func TestRepairDeletesOnlyWhatWasDeletedThoughKeysComeTwice(t *testing.T) {
	now := time.Now()
	at := func(revision uint64, key, value string) entry {
		return entry{key: key, value: []byte(value), revision: revision, written: now}
	}
	same, older, closed := at(1, "same", "a"), at(2, "changed", "old"), at(3, "closed", "c")
	w := &watch{latest: at(9, "lost", "l")}
	remembered := map[string]entry{"same": same, "changed": at(8, "changed", "new"), "lost": w.latest}

	var bucket notingBucket
	valid, err := w.repair(t.Context(), &bucket, new(jetstream.StreamInfo), remembered,
		[]entry{same, same, older, older, closed})
	if got, want := slices.Compact(bucket.writes), []string{"changed=new", "delete closed", "lost=l"}; err != nil ||
		!slices.Equal(got, want) {
		t.Errorf("it wrote %q (%v), want %q", got, err, want)
	}
	if len(valid) == 0 || slices.ContainsFunc(valid, func(e entry) bool { return e.key != "same" }) {
		t.Errorf("it valid %+v", valid)
	}
}
