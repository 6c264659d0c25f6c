package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var (
	errNoNATS   = errors.New("the cluster's database (NATS) cannot be reached")
	errNoAnswer = fmt.Errorf("%w, has too few servers up, or has a full disk", errNoNATS)
)

// explainDial reports whether waiting may mend a failure to connect, and adds its likely cause.
func explainDial(err error) (passing bool, _ error) {
	op, _ := errors.AsType[*net.OpError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	var why string
	switch {
	case errors.Is(err, nats.ErrNoServers):
		why, passing = "nothing listens there; is nats-server running?", true
	case unresolved:
		why, passing = "the name does not resolve", true
	case op != nil && op.Op == "dial":
		why, passing = "the machine cannot be reached; check the address, and any firewall", true
	case untrusted:
		why = "its certificate is not trusted; check the host's name, and name a private authority with --nats-ca"
	case errors.Is(err, nats.ErrSecureConnWanted):
		why = "it offers no TLS, which tls://, --nats-ca and --nats-cert insist on"
	case errors.Is(err, nats.ErrTLS), op != nil && op.Op == "remote error":
		why = "TLS failed; if it wants a client certificate, check --nats-cert and --nats-key"
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
		why = "it refuses the credentials; check those in --nats, or --nats-creds"
	case errors.Is(err, nats.ErrNoInfoReceived):
		why = "what listens there does not greet as NATS does; check the port, which is 4222 by default"
	case op != nil && op.Timeout(), errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET):
		why, passing = "what listens there does not greet as NATS does; check the port, and that NATS is not frozen "+
			"or set to handshake_first", true
	default:
		return false, err
	}
	return passing, fmt.Errorf("%s (%w)", why, err)
}

// adviceByCode is for the refusals of JetStream that waiting does not mend. The library names few of the codes.
var adviceByCode = map[jetstream.ErrorCode]string{
	jetstream.JSErrCodeJetStreamNotEnabled:           "it has no JetStream; start nats-server with -js",
	jetstream.JSErrCodeJetStreamNotEnabledForAccount: "the account has no JetStream; enable it in its settings",
	jetstream.JSErrCodeMaximumConsumersLimit:         "the account's max_consumers is too low; allow 4 for each node",

	10002: "the account's storage is used up; lower --replay-mb, or raise its max_file",
	10027: "the account's max_streams is too low; a cluster takes 6 streams",
	10047: "the history does not fit; lower --replay-mb, or raise the max_file of the account or the server",
	10074: "it is a single server; leave out --nats-replicas",
	10113: "the account has max_bytes_required, and the buckets have no fixed size; turn that off",
	10120: "the account has no limits for this number of replicas; change --nats-replicas",
	10122: "the history is larger than the account lets a stream be; lower --replay-mb",
}

// noPeers is also the answer of servers that are still finding each other.
const noPeers jetstream.ErrorCode = 10005

// A denial is NATS's word that the user lacks a permission. It comes apart from the request, which just times out.
type denial struct {
	error
	at time.Time
}

// A lastingError is a failure that waiting does not mend, with its cause in a host's words.
type lastingError struct {
	advice string
	err    error
}

func (e lastingError) Error() string { return fmt.Sprintf("%s (%v)", e.advice, e.err) }
func (e lastingError) Unwrap() error { return e.err }

// explain reports whether waiting may mend the failure of a request that was made at a time, and adds its likely cause.
func (n *Node) explain(err error, asked time.Time) (passing bool, _ error) {
	if cause, explained := errors.AsType[lastingError](err); explained {
		return false, cause
	}
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		if advice, lasting := adviceByCode[refusal.ErrorCode]; lasting {
			return false, lastingError{advice, err}
		}
		if refusal.ErrorCode == noPeers {
			err = fmt.Errorf("too few servers are up and have room; check --nats-replicas and --replay-mb (%w)", err)
		}
	}
	switch d := n.denied.Load(); {
	case errors.Is(err, nats.ErrReconnectBufExceeded):
		return true, errNoNATS
	case errors.Is(err, context.DeadlineExceeded) && d != nil && d.at.After(asked):
		return false, lastingError{"the NATS user lacks a permission that docs/cluster.md lists", d.error}
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, jetstream.ErrNoStreamResponse):
		return true, errNoAnswer
	}
	return !errors.Is(err, errFormat), err
}
