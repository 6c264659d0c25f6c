package cluster

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// repair puts back what a bucket has lost, from the keys that this node remembered before it read the bucket's entries.
// It returns the entries that are valid. It leaves out a key that it has tried to write, since the feed reports that
// key next.
//
// Revisions alone cannot show a loss, as other nodes may have written past it by now. A loss shows in an entry that is
// older than the latest entry that this node has seen, and whose value is not the remembered value. Each write is a
// compare-and-set, so a write comes to nothing if it is based on a replica that is behind, or if another node has made
// it first.
func (w *watch) repair(
	ctx context.Context, kv jetstream.KeyValue, info *jetstream.StreamInfo, remembered map[string]entry, entries []entry,
) (valid []entry, err error) {
	same := info.Created.Equal(w.created)
	absent := maps.Clone(remembered)
	for _, e := range entries { // NATS may give a key twice, if the bucket is written while it is read
		value := remembered[e.key].value
		delete(absent, e.key)
		passed := same && e.revision <= w.latest.revision && !e.written.After(w.latest.written)
		if !passed || bytes.Equal(e.value, value) {
			valid = append(valid, e)
		} else if err := putBack(ctx, kv, e.key, value, e.revision); err != nil {
			return nil, err
		}
	}

	// A key that is missing was lost, unless it was deleted so long ago that the mark has been tidied away.
	lost := !same || time.Since(w.latest.written) < keepMarkers/2 || info.State.LastSeq < w.latest.revision ||
		slices.ContainsFunc(entries, func(e entry) bool {
			return e.revision <= w.latest.revision && e.written.After(w.latest.written) // the revision was given twice
		})
	for key, missing := range absent {
		if lost {
			err = putBack(ctx, kv, key, missing.value, 0)
		} else {
			_, err = kv.Get(ctx, key)
			if errors.Is(err, jetstream.ErrKeyNotFound) {
				valid, err = slices.Insert(valid, 0, entry{key: key}), nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
	w.created, w.latest = info.Created, entry{}
	return valid, nil
}

// putBack writes or deletes a key that is still at a revision. With 0 there must not even be a mark of deletion.
func putBack(ctx context.Context, kv jetstream.KeyValue, key string, value []byte, revision uint64) (err error) {
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	if value == nil {
		err = kv.Delete(ctx, key, jetstream.LastRevision(revision))
	} else {
		_, err = kv.Update(ctx, key, value, revision)
	}
	if outdated(err) {
		return nil
	}
	return err
}
