// Package cluster joins several servers into one, through NATS and JetStream. It is a lobby's Directory and its Store.
//
// All agreement is JetStream's. A room is a key, which names the node that runs it and is only ever written by
// compare-and-set. A node is a key that expires unless it is renewed; while it is there, the node's rooms are its own.
// docs/cluster.md has the rest.
package cluster

import (
	"cmp"
	"context"
	secure "crypto/rand"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"sallyport/lobby"
)

const (
	// answerWait bounds every exchange with NATS. Somebody is usually waiting for it.
	answerWait = 2 * time.Second
	// redialEvery is well within a lease, so that after NATS restarts every node is back before any is given up.
	redialEvery = 250 * time.Millisecond
	// retryEvery is between two tries of a request to JetStream.
	retryEvery = 100 * time.Millisecond
	// jetStreamWait bounds a node's start. NATS servers that have just started take up to 9 s for each election.
	jetStreamWait = 30 * time.Second
)

// Options are the flags of a node, for kong. NATS is required, and NATSReplicas of 0 means 1.
type Options struct {
	NATS         string `name:"nats" placeholder:"URL" help:"Be one node of a cluster. Several URLs take commas."`
	NodeURL      string `placeholder:"URL" help:"Where players reach this node. Default: the --http address."`
	NATSCreds    string `name:"nats-creds" placeholder:"FILE" help:"A NATS credentials file."`
	NATSCA       string `name:"nats-ca" placeholder:"FILE" help:"Trust this authority for NATS's certificate."`
	NATSCert     string `name:"nats-cert" placeholder:"FILE" and:"nats-tls" help:"Show NATS this certificate."`
	NATSKey      string `name:"nats-key" placeholder:"FILE" and:"nats-tls" help:"That certificate's private key."`
	NATSReplicas int    `name:"nats-replicas" default:"1" help:"How many NATS servers keep each record, when first made."`
}

// A Node is this process's part in the cluster. It implements lobby.Directory and lobby.Store.
type Node struct {
	id, url   string
	replicas  int
	log       *slog.Logger
	conn      *nats.Conn
	js        jetstream.JetStream
	buckets   atomic.Pointer[buckets]
	connected atomic.Bool            // asking conn would wait for as long as it dials a NATS that has frozen
	reopen    chan struct{}          // asks for the buckets to be opened anew
	denied    atomic.Pointer[denial] // the latest
	started   time.Time

	member  *lobby.Member // from Join on
	nodes   nodeList
	leases  leases
	matches matchIndex
	history historySize

	roomWatch, banWatch *watch

	stop    context.CancelFunc
	running sync.WaitGroup
}

// Connect reaches NATS, and makes there what is missing. A new cluster's history takes at most replayLimit bytes.
// Afterwards only LimitHistory changes the limit.
func Connect(o Options, replayLimit int64, log *slog.Logger) (*Node, error) {
	n := &Node{
		id: strings.ToLower(secure.Text()[:10]), url: strings.TrimRight(o.NodeURL, "/"),
		replicas: cmp.Or(o.NATSReplicas, 1), log: log,
		reopen: make(chan struct{}, 1), stop: func() {}, started: time.Now(),
		nodes:  nodeList{others: map[string]seenNode{}, origins: map[string]bool{}},
		leases: leases{byCode: map[string]roomKey{}, advanced: make(chan struct{})},
	}
	n.history.limit.Store(replayLimit)
	n.makeWatches()
	n.connected.Store(true)
	hosts, err := hostsOf(o.NATS)
	if err == nil {
		err = checkFiles(o)
	}
	if err != nil {
		return nil, err
	}
	err = n.dial(o)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w", hosts, err)
	}
	n.js, err = jetstream.New(n.conn)
	if err == nil {
		err = n.whileStarting(func() error { return n.openBuckets(context.Background()) })
	}
	if err != nil {
		n.conn.Close()
		return nil, fmt.Errorf("cannot use JetStream at %s: %w", hosts, err)
	}
	return n, nil
}

// whileStarting tries a step of the start again for as long as NATS may still be electing leaders, or be busy with the
// same request from another node.
func (n *Node) whileStarting(step func() error) error {
	return n.waitFor("JetStream", jetStreamWait, retryEvery, func() (passing bool, err error) {
		asked := time.Now()
		return n.explain(step(), asked)
	})
}

// waitFor repeats a try for as long as its failure may pass, until the node has run for limit.
func (n *Node) waitFor(what string, limit, pause time.Duration, try func() (passing bool, err error)) error {
	for first := true; ; first = false {
		passing, err := try()
		if err == nil || !passing || time.Since(n.started) > limit {
			return err
		}
		if first {
			n.log.Info("waiting for "+what, "error", err)
		}
		time.Sleep(pause)
	}
}

// retry tries a step until it succeeds, and reports false if ctx ends first. It warns once of a cause that will not
// pass by itself.
func (n *Node) retry(ctx context.Context, step func() error) bool {
	for warned := false; ctx.Err() == nil; time.Sleep(retryEvery) {
		asked := time.Now()
		err := step()
		if err == nil {
			return true
		}
		if passing, err := n.explain(err, asked); !passing && !warned {
			warned = true
			n.log.Warn("cannot use JetStream", "error", err)
		}
	}
	return false
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Join makes a lobby a member of the cluster, and returns once the lobby knows every room. The node must be the
// lobby's Directory and Store.
func (n *Node) Join(l *lobby.Lobby) error {
	n.member = l.Member()
	ctx, stop := context.WithCancel(context.Background())
	n.stop = stop
	err := n.listen(ctx)
	if err == nil {
		err = n.whileStarting(func() error { return n.renew(ctx) })
	}
	if err == nil {
		n.every(ctx, renewEvery, func() { _ = n.renew(ctx) }) // the node list notices that it fails
		err = n.watchAll(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot join the cluster: %w", err)
	}
	n.adopt(ctx)
	n.running.Go(func() { n.keepBucketsOpen(ctx) })
	n.every(ctx, assignEvery, func() { n.assignRooms(ctx) })
	n.every(ctx, measureEvery, func() { _ = n.measureHistory(ctx) }) // the last figures stand
	n.every(ctx, tidyEvery, func() { n.tidy(ctx) })
	return nil
}

func (n *Node) every(ctx context.Context, interval time.Duration, do func()) {
	n.running.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval - rand.N(interval/4)): // so that nodes which started together take turns
				do()
			}
		}
	})
}

// Close leaves the cluster, after the lobby has stopped. The node's rooms are free for another at once.
func (n *Node) Close() {
	n.stop()
	n.running.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), answerWait)
	defer cancel()
	if n.member != nil && n.connected.Load() { // otherwise its lease runs out
		_ = n.buckets.Load().nodes.Delete(ctx, n.id)
		n.releaseAll(ctx)
	}
	n.conn.Close()
}

// exchange bounds the time of a request to NATS, and puts its failure into words for a host.
func (n *Node) exchange(ctx context.Context, do func(context.Context, *buckets) error) error {
	if !n.connected.Load() {
		return errNoNATS
	}
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	asked := time.Now()
	_, err := n.explain(do(ctx, n.buckets.Load()), asked)
	return err
}
