package cluster

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// openWait bounds one try to open the buckets. The buckets that a try has made are there for the next try.
const openWait = 2 * answerWait

const replayStream, replaySubject = "sallyport_replays", "sallyport.replay."

// buckets are all that the cluster keeps.
type buckets struct {
	nodes, rooms, bans, matches jetstream.KeyValue
	shared                      jetstream.KeyValue // the format, the secret, and the origins of pages
	replays                     jetstream.Stream
	secret                      string
}

// The keys of the bucket shared.
const formatKey, secretKey, originPrefix = "format", "secret", "origin."

// openBuckets makes what is missing. What is there stays as it has been set.
func (n *Node) openBuckets(ctx context.Context) error {
	if !n.connected.Load() {
		return errNoNATS
	}
	b, err := n.openKeyValues(ctx)
	if err == nil {
		err = n.agreeOnFormat(ctx, b)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, openWait)
	defer cancel()
	b.secret, err = agree(ctx, b.shared, secretKey, rand.Text())
	if err == nil {
		err = n.putOrigin(ctx, b)
	}
	if err == nil {
		b.replays, err = n.openReplays(ctx)
	}
	if err == nil {
		n.buckets.Store(b)
	}
	return err
}

func (n *Node) openKeyValues(ctx context.Context) (*buckets, error) {
	ctx, cancel := context.WithTimeout(ctx, openWait)
	defer cancel()
	b := new(buckets)
	for _, bucket := range []struct {
		name string
		is   *jetstream.KeyValue
		ttl  time.Duration
	}{
		{"shared", &b.shared, 0}, {"nodes", &b.nodes, lease}, {"rooms", &b.rooms, 0},
		{"bans", &b.bans, 0}, {"matches", &b.matches, 0},
	} {
		config := jetstream.KeyValueConfig{Bucket: "sallyport_" + bucket.name, TTL: bucket.ttl, Replicas: n.replicas}
		var err error
		*bucket.is, err = n.js.KeyValue(ctx, config.Bucket)
		if errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, nats.ErrNoResponders) { // gets the cause
			*bucket.is, err = n.js.CreateKeyValue(ctx, config)
		}
		if err != nil {
			return nil, err
		}
	}
	return b, nil
}

// keepBucketsOpen opens the buckets anew whenever NATS may have lost them.
func (n *Node) keepBucketsOpen(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-n.reopen:
			n.retry(ctx, func() error { return n.openBuckets(ctx) })
		}
	}
}

// agree returns the first value that any node proposed for a key.
func agree(ctx context.Context, kv jetstream.KeyValue, key, proposal string) (string, error) {
	_, err := kv.Create(ctx, key, []byte(proposal))
	if !errors.Is(err, jetstream.ErrKeyExists) {
		return proposal, err
	}
	entry, err := kv.Get(ctx, key)
	if err != nil {
		return "", err
	}
	return string(entry.Value()), nil
}

// keyOf makes any text fit to be a key.
func keyOf(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }

func textOf(key string) string {
	text, _ := base64.RawURLEncoding.DecodeString(key) // a key that is not ours comes to nothing
	return string(text)
}

// Secret returns what only the nodes know, and show each other when they pass a socket through.
func (n *Node) Secret() string { return n.buckets.Load().secret }
