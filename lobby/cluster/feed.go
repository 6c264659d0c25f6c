package cluster

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	heartbeatEvery = 400 * time.Millisecond
	// feedSilence is short enough that a reservation, which waits answerWait for the feed, can outlast its loss.
	feedSilence = 3 * heartbeatEvery
)

var errFeedGap = errors.New("changes from NATS were lost on the way")

// An entry is one write to a key.
type entry struct {
	key      string
	value    []byte // nil if the key was deleted
	revision uint64
	written  time.Time // by NATS's clock
}

// A feed gives a bucket's present entries and then its changes, with no gap, until it fails.
//
// One NATS server sends it, even with replicas. The library's watcher takes 10 to 20 s to notice that server's loss,
// and then goes on from a revision that NATS may no longer have.
type feed struct {
	conn     *nats.Conn
	sub      *nats.Subscription
	bucket   *jetstream.StreamInfo // as it was just before
	prefix   string                // of the keys' subjects
	received uint64
	behind   bool // some of the present entries are still to come
}

func (n *Node) openFeed(ctx context.Context, bucket string) (*feed, error) {
	stream, err := n.js.Stream(ctx, "KV_"+bucket)
	if err != nil {
		return nil, err
	}
	sub, err := n.conn.SubscribeSync(n.conn.NewInbox())
	if err != nil {
		return nil, err
	}
	f := &feed{conn: n.conn, sub: sub, bucket: stream.CachedInfo(), prefix: "$KV." + bucket + "."}
	consumer, err := stream.CreatePushConsumer(ctx, jetstream.ConsumerConfig{
		DeliverSubject: sub.Subject, FilterSubject: f.prefix + ">", DeliverPolicy: jetstream.DeliverLastPerSubjectPolicy,
		AckPolicy: jetstream.AckNonePolicy, IdleHeartbeat: heartbeatEvery, FlowControl: true,
		MemoryStorage: true, Replicas: 1,
	})
	if err != nil {
		f.close()
		return nil, err
	}
	info := consumer.CachedInfo()
	f.behind = info.NumPending+info.Delivered.Consumer > 0
	return f, nil
}

// close leaves it to NATS to drop the consumer, which it does after a few seconds.
func (f *feed) close() { _ = f.sub.Unsubscribe() }

// run gives take the changes, until the feed fails or ctx ends.
func (f *feed) run(ctx context.Context, take func(entry)) {
	defer f.close()
	for {
		if f.next(ctx, take) != nil {
			return
		}
	}
}

// present returns the entries that the bucket has, oldest first.
func (f *feed) present(ctx context.Context) (entries []entry, err error) {
	for f.behind && err == nil {
		err = f.next(ctx, func(e entry) { entries = append(entries, e) })
	}
	return entries, err
}

// next waits for one message, and gives take its entry unless it is a heartbeat.
func (f *feed) next(ctx context.Context, take func(entry)) error {
	ctx, cancel := context.WithTimeout(ctx, feedSilence)
	defer cancel()
	m, err := f.sub.NextMsgWithContext(ctx)
	if err != nil {
		return err
	}
	key, isEntry := strings.CutPrefix(m.Subject, f.prefix)
	if !isEntry {
		return f.control(m)
	}
	meta, err := m.Metadata()
	if err != nil {
		return err
	}
	f.received++
	if meta.Sequence.Consumer != f.received {
		return errFeedGap
	}
	f.behind = f.behind && meta.NumPending > 0
	e := entry{key: key, revision: meta.Sequence.Stream, written: meta.Timestamp}
	if len(m.Data) > 0 { // a mark of deletion has only headers
		e.value = m.Data
	}
	take(e)
	return nil
}

// control answers NATS's flow control, and checks a heartbeat's count of what was sent.
func (f *feed) control(m *nats.Msg) error {
	if waiting := cmp.Or(m.Reply, m.Header.Get("Nats-Consumer-Stalled")); waiting != "" {
		return f.conn.Publish(waiting, nil)
	}
	if m.Header.Get("Nats-Last-Consumer") != strconv.FormatUint(f.received, 10) {
		return errFeedGap
	}
	f.behind = false
	return nil
}
