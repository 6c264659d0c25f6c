package cluster

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// startWait is ample for NATS to start, and short enough to wait for the news of a wrong address.
	startWait = 5 * time.Second
	// maxFileBytes is several times a system's whole list of authorities.
	maxFileBytes = 1 << 20
)

// dial waits a little for a NATS that was started together with the node.
func (n *Node) dial(o Options) error {
	return n.waitFor("NATS", startWait, redialEvery, func() (passing bool, err error) {
		n.conn, err = nats.Connect(o.NATS, n.connectOptions(o)...)
		return explainDial(err)
	})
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
			signal(n.reopen)
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				n.denied.Store(&denial{err, time.Now()})
			}
			n.log.Warn("NATS", "error", err)
		}),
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

var errURL = errors.New("--nats must look like nats://user:password@host:4222, with any , / ? # or % in the " +
	"password percent-encoded")

// hostsOf returns what can be shown of URLs, which may have passwords or tokens in them. It refuses a URL that the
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

// checkFiles refuses what the library, which reads each file whole, would take all memory or for ever to read. A file
// that cannot be opened is left for the library to report.
func checkFiles(o Options) error {
	creds := os.ExpandEnv(o.NATSCreds) // as the library does for this file
	if rest, ok := strings.CutPrefix(creds, "~"); ok {
		home, _ := os.UserHomeDir()
		creds = filepath.Join(home, rest)
	}
	for _, file := range []struct{ flag, path string }{
		{"--nats-creds", creds}, {"--nats-ca", o.NATSCA}, {"--nats-cert", o.NATSCert}, {"--nats-key", o.NATSKey},
	} {
		switch info, _ := os.Stat(file.path); {
		case info == nil:
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s %s is not a regular file", file.flag, file.path)
		case info.Size() > maxFileBytes:
			return fmt.Errorf("%s %s is too large: it has %d bytes, and the limit is %d",
				file.flag, file.path, info.Size(), maxFileBytes)
		}
	}
	return nil
}
