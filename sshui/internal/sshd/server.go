// Package sshd is an SSH server that is safe on a public port: wish, with a bound on everything that a client can
// make it hold, and an adapter that runs Bubble Tea programs on a session. It lets everyone in and says who they are.
package sshd

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	"golang.org/x/time/rate"

	"sallyport/sshui/internal/plain"
)

// Why a session's context ends.
var (
	ErrStopping = errors.New("the server is stopping")
	errGone     = errors.New("the client has gone")
	errPaste    = fmt.Errorf("a paste may have at most %d kB", maxPasteBytes>>10)
)

var errInternal = errors.New("something went wrong on the server; its log has the details")

// Config is what a Server needs.
type Config struct {
	// KeyDir holds the host key and nothing of anyone else's: it is made private.
	KeyDir string
	// Handle serves one session and returns its exit status. It must return when the session's context ends.
	Handle func(*Session) int
	Limits Limits
	// Operators, if not nil, get in whatever others have used up. Its methods must not block.
	Operators interface {
		Has(fingerprint string) bool
		Empty() bool
	}
	// NoTouch, if not nil, reports whether a key is listed in a file, and whether it is marked no-touch-required there.
	// It must not block.
	NoTouch func(fingerprint string) (marked, listed bool)
	// Lifted, if not nil, reports whether an address is free of ConnsPerAddress. It must not block.
	Lifted func(netip.Addr) bool
	// Refused, if not nil, is told of each connection that is over a limit. It must not block.
	Refused func(from netip.Addr, why error, byAddress bool)
	Log     *slog.Logger
}

// A Server accepts SSH connections.
type Server struct {
	cfg    Config
	wish   *ssh.Server
	secret []byte

	serving context.Context // ends when Shutdown begins, and every session with it
	stop    context.CancelCauseFunc

	refusing   chan struct{}  // a place for each connection that is being told why it was refused
	refusalLog rate.Sometimes // a flood of connections must not become a flood of lines

	mu       sync.Mutex
	conns    connections
	channels int
	open     sync.WaitGroup // channels; added to under mu, and only while serving
}

// New returns a server, and makes its host key if the key is missing.
func New(cfg Config) (*Server, error) {
	s := &Server{
		cfg:        cfg,
		refusing:   make(chan struct{}, maxRefusing),
		refusalLog: rate.Sometimes{Interval: time.Second},
		conns:      connections{all: map[*conn]struct{}{}},
	}
	if err := os.MkdirAll(cfg.KeyDir, 0o700); err != nil {
		return nil, fmt.Errorf("making a directory for the SSH host key: %w", err)
	}
	keyFile := filepath.Join(cfg.KeyDir, "host_ed25519")
	key, err := hostKey(keyFile)
	if err != nil {
		return nil, fmt.Errorf("SSH host key %s: %w", keyFile, err)
	}
	s.wish, err = wish.NewServer(
		wish.WithHostKeyPEM(key),
		wish.WithPublicKeyAuth(s.acceptsKey),
		wish.WithKeyboardInteractiveAuth(acceptsKeyless),
		wish.WithBannerHandler(banner),
		wish.WithMiddleware(func(ssh.Handler) ssh.Handler { return s.serveSession }),
		ssh.WrapConn(s.admit),
	)
	if err != nil {
		return nil, fmt.Errorf("SSH host key %s: %w", keyFile, err)
	}
	secret := sha256.Sum256(append([]byte("sallyport secret\n"), key...))
	s.secret = secret[:]
	s.wish.HandshakeTimeout = cfg.Limits.Handshake
	s.wish.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.serveChannel}
	s.serving, s.stop = context.WithCancelCause(context.Background())
	return s, nil
}

// Secret returns bytes that only holders of the host key can know, and that last as long as the key.
func (s *Server) Secret() []byte { return s.secret }

// Serve accepts connections on l, and closes it in the end. It returns nil after Shutdown.
func (s *Server) Serve(l net.Listener) error {
	defer context.AfterFunc(s.serving, func() { _ = l.Close() })()
	err := s.wish.Serve(l)
	if s.serving.Err() != nil {
		return nil
	}
	return err
}

// Shutdown ends every session's context with ErrStopping, gives the handlers a moment to restore terminals, and
// closes all connections. It fails only if ctx ends before the handlers have returned.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	s.stop(ErrStopping)
	s.mu.Unlock()

	closed := make(chan struct{})
	go func() {
		s.open.Wait()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(s.cfg.Limits.Goodbye):
	case <-ctx.Done():
	}

	s.mu.Lock()
	for c := range s.conns.all {
		c.cut()
	}
	s.mu.Unlock()

	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// serveSession runs once a channel has asked for a shell or a command.
func (s *Server) serveSession(inner ssh.Session) {
	ch := inner.Context().(*channel)
	if !ch.begin() {
		return
	}
	defer ch.end()

	session := newSession(inner, ch)
	status := 1
	defer func() {
		if p := recover(); p != nil {
			session.log.Error("ssh session panicked", "panic", plain.Text(fmt.Sprint(p)), "stack", string(debug.Stack()))
			session.Fail(errInternal)
		}
		_ = ch.conn.withStallLimit(func() error { return inner.Exit(status) })
		session.log.Debug("ssh session ended", "status", status)
	}()
	if len(inner.RawCommand()) > maxCommandBytes {
		session.Fail(fmt.Errorf("a command may have at most %d bytes", maxCommandBytes))
		status = 2
		return
	}
	status = s.cfg.Handle(session)
}

// Sessions returns how many sessions are open.
func (s *Server) Sessions() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.channels
}

// Use returns how near the server is to three limits: on connections, on connections from one address, and on sessions.
func (s *Server) Use() (used, most [3]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	counted, limits := &s.conns.counted, s.cfg.Limits
	return [3]int{counted.Len(), counted.Most(s.lifted), s.channels},
		[3]int{limits.Conns, limits.ConnsPerAddress, limits.Channels}
}

func (s *Server) lifted(from netip.Addr) bool { return s.cfg.Lifted != nil && s.cfg.Lifted(from) }
