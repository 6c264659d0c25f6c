// Package cluster makes several servers one, through NATS and JetStream. It is a lobby's Directory and its Store.
//
// All agreement is JetStream's. A room is a key, which names the node that runs it and is only ever written by
// compare-and-set. A node is a key that expires unless it is renewed; while it is there, the node's rooms are its own.
// docs/cluster.md has the rest.
package cluster

import (
	"cmp"
	"context"
	secure "crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/url"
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
	// startWait is ample for NATS to start, and short enough to wait for the news of a wrong address.
	startWait = 5 * time.Second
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
	id, url     string
	replicas    int
	replayLimit int64
	log         *slog.Logger
	conn        *nats.Conn
	js          jetstream.JetStream
	buckets     atomic.Pointer[buckets]
	connected   atomic.Bool // asking conn would wait for as long as it dials a NATS that has frozen
	reconnected chan struct{}
	started     time.Time

	member  *lobby.Member // from Join on
	nodes   nodeList
	leases  leases
	bans    bans
	matches matchIndex

	stop    context.CancelFunc
	running sync.WaitGroup
}

// Connect reaches NATS, and makes there what is missing. The history takes at most replayLimit bytes.
func Connect(o Options, replayLimit int64, log *slog.Logger) (*Node, error) {
	n := &Node{
		id: strings.ToLower(secure.Text()[:10]), url: strings.TrimRight(o.NodeURL, "/"),
		replicas: cmp.Or(o.NATSReplicas, 1), replayLimit: replayLimit, log: log,
		reconnected: make(chan struct{}, 1), stop: func() {}, started: time.Now(),
	}
	n.nodes.init()
	n.leases.init()
	n.bans.byKey = map[string]ban{}
	n.connected.Store(true)
	hosts, err := hostsOf(o.NATS)
	if err != nil {
		return nil, err
	}
	n.conn, err = n.dial(o)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w", hosts, err)
	}
	n.js, err = jetstream.New(n.conn)
	if err == nil {
		err = n.openBuckets(context.Background())
	}
	if err != nil {
		n.conn.Close()
		return nil, fmt.Errorf("cannot use JetStream at %s (does nats-server run with -js?): %w", hosts, err)
	}
	return n, nil
}

// dial waits a little for a NATS that was started together with the node.
func (n *Node) dial(o Options) (*nats.Conn, error) {
	for first := true; ; first = false {
		conn, err := nats.Connect(o.NATS, n.connectOptions(o)...)
		if !errors.Is(err, nats.ErrNoServers) || time.Since(n.started) > startWait {
			return conn, err
		}
		if first {
			n.log.Info("waiting for NATS")
		}
		time.Sleep(redialEvery)
	}
}

func (n *Node) connectOptions(o Options) []nats.Option {
	options := []nats.Option{
		nats.Name("sallyport " + n.url), nats.NoEcho(), nats.Timeout(answerWait),
		nats.MaxReconnects(-1), nats.ReconnectWait(redialEvery), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(renewEvery), nats.MaxPingsOutstanding(2),
		// What could not be sent must fail now, and not take effect when nobody expects it any more.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
			n.connected.Store(false)
			if !conn.IsClosed() {
				n.log.Warn("NATS is lost; running matches go on", "error", err)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			n.connected.Store(true)
			n.log.Info("NATS is back")
			signal(n.reconnected)
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { n.log.Warn("NATS", "error", err) }),
	}
	if o.NATSCreds != "" {
		options = append(options, nats.UserCredentials(o.NATSCreds))
	}
	if o.NATSCA != "" {
		options = append(options, nats.RootCAs(o.NATSCA))
	}
	if o.NATSCert != "" {
		options = append(options, nats.ClientCert(o.NATSCert, o.NATSKey))
	}
	return options
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

var errURL = errors.New("--nats must look like nats://user:password@host:4222, with any , / ? # or % in the " +
	"password percent-encoded")

// hostsOf returns what can be shown of URLs, which may have passwords or tokens in them. It refuses those that the
// library would quote in an error, or in which it would take a part of a secret for a host.
func hostsOf(urls string) (string, error) {
	var hosts []string
	for address := range strings.SplitSeq(urls, ",") {
		address = strings.TrimSpace(address)
		bare := !strings.Contains(address, "://")
		if bare {
			address = "nats://" + address
		}
		u, err := url.Parse(address)
		if err != nil || strings.Contains(address, "@") && (u.User == nil || bare && hosts != nil) {
			return "", errURL
		}
		hosts = append(hosts, u.Host)
	}
	return strings.Join(hosts, ","), nil
}

// Join makes l, whose Directory and Store n is, a member of the cluster. It returns once l knows every room.
func (n *Node) Join(l *lobby.Lobby) error {
	n.member = l.Member()
	ctx, stop := context.WithCancel(context.Background())
	n.stop = stop
	err := errors.Join(n.listen(ctx), n.renew(ctx))
	var watching *watch
	if err == nil {
		watching, err = n.watch(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot join the cluster: %w", err)
	}
	n.adopt(ctx)
	n.running.Go(func() { n.follow(ctx, watching) })
	n.every(ctx, renewEvery, func() { _ = n.renew(ctx) }) // the node list notices that it fails
	n.every(ctx, tendEvery, func() { n.tend(ctx) })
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

var errNoNATS = errors.New("NATS cannot be reached")

// exchange bounds a dealing with NATS, and puts its failure into words for a host.
func (n *Node) exchange(ctx context.Context, do func(context.Context, *buckets) error) error {
	if !n.connected.Load() {
		return errNoNATS
	}
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	err := do(ctx, n.buckets.Load())
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrReconnectBufExceeded) {
		return errNoNATS
	}
	return err
}
