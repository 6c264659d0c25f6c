// Package sshui is the SSH door to a lobby: a console and the game for those with a terminal, and commands for scripts.
package sshui

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/command"
	"sallyport/sshui/internal/console"
	"sallyport/sshui/internal/games"
	"sallyport/sshui/internal/keyfile"
	"sallyport/sshui/internal/sshd"
	"sallyport/sshui/play"
)

// Config is what a Server needs.
type Config struct {
	Lobby     *lobby.Lobby // nil is refused
	DataDir   string       // the host key is kept in its subdirectory "ssh"; empty for the working directory
	PublicSSH string       // host[:port], as visitors reach this server; if it is empty, printed commands name no host
	Log       *slog.Logger // nil for none

	Games play.Games // those that can be played in a terminal; nil for none
	// Remote, in a cluster, returns a visitor's way to rooms on other nodes. Any goroutine may Send on its connections.
	Remote func(visitor netip.Addr) play.Dialer
	// TerminalPlayers is how many may play or watch at once; 0 allows none.
	TerminalPlayers int
	// ConnsPerAddress is how many of them may play from one address, and how many watch; 0 means one full room.
	ConnsPerAddress int

	// Both are in authorized_keys format.
	OperatorsFile string // by default "operators" in DataDir; it need not exist
	HostsFile     string // of those whose Actor is a Host; empty for none

	// CertificateEnd returns when the certificate for https expires, or the zero time if there is none. It may be nil.
	CertificateEnd func() time.Time
}

// A Server serves a lobby over SSH.
type Server struct {
	cfg    Config
	sshd   *sshd.Server
	runner *games.Runner

	operators, hosts *keyfile.File // hosts may be nil

	enrollment enrollment
}

// New returns a server, making its host key if there is none yet.
func New(cfg Config) (*Server, error) {
	if cfg.Lobby == nil {
		return nil, errors.New("an SSH server needs a lobby")
	}
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	s := &Server{cfg: cfg, runner: &games.Runner{
		Lobby: cfg.Lobby, Games: cfg.Games, Places: cfg.TerminalPlayers,
		PerAddress: cmp.Or(cfg.ConnsPerAddress, protocol.MaxSeats),
		SSH:        Command(cfg.PublicSSH), Remote: cfg.Remote,
	}}
	err := s.openKeyFiles()
	if err != nil {
		return nil, err
	}
	s.sshd, err = sshd.New(sshd.Config{
		KeyDir: cfg.hostKeyDir(),
		Handle: s.handle,
		Limits: sshd.DefaultLimits(),
		Log:    cfg.Log,

		Operators: s.operators,
		NoTouch:   s.noTouch,
		Lifted:    cfg.Lobby.Allows,
		Refused: func(from netip.Addr, why error, byAddress bool) {
			refused := lobby.Refused{Address: from, Reason: "ssh-limit", Text: "Over SSH: " + why.Error() + "."}
			if refused.Remedy = "Others must close their consoles first."; byAddress {
				refused.Reason, refused.Remedy = "ssh-address-limit", lobby.RemedyAllow
			}
			cfg.Lobby.ReportRefusal(refused)
		},
	})
	if err != nil {
		return nil, err
	}
	s.runner.NameSecret = s.sshd.Secret()
	cfg.Lobby.AddLimit(s.runner.Use)
	for i, name := range []string{"ssh-connections", "ssh-connections-per-address", "ssh-sessions"} {
		cfg.Lobby.AddLimit(func() lobby.Limit {
			used, most := s.sshd.Use()
			return lobby.Limit{Name: name, Used: used[i], Most: most[i]}
		})
	}
	s.beginEnrollment()
	return s, nil
}

// Serve accepts connections on l, and closes it in the end. It returns nil after Shutdown.
func (s *Server) Serve(l net.Listener) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go s.operators.Watch(ctx)
	if s.hosts != nil {
		go s.hosts.Watch(ctx)
	}
	return s.sshd.Serve(l)
}

// Shutdown tells open consoles that the server is stopping, restores their terminals and closes every connection.
// A client that is stuck delays it by a second at most.
func (s *Server) Shutdown(ctx context.Context) error {
	s.endEnrollment()
	return s.sshd.Shutdown(ctx)
}

// Sessions returns how many consoles and commands are running.
func (s *Server) Sessions() int { return s.sshd.Sessions() }

// Command returns what a visitor types to reach publicSSH, which is host[:port].
func Command(publicSSH string) string {
	host, port, err := net.SplitHostPort(publicSSH)
	switch {
	case err != nil:
		return "ssh " + strings.Trim(publicSSH, "[]")
	case port == "22" || port == "":
		return "ssh " + host
	}
	return "ssh -p " + port + " " + host
}

func (s *Server) handle(session *sshd.Session) int {
	actor := s.identify(session)
	server := backend.Server{
		Lobby: s.cfg.Lobby, Runner: s.runner, SSH: Command(s.cfg.PublicSSH), Enroll: s.enroll,
		Label: s.label, Operators: s.operators.Comments, CertificateEnd: s.cfg.CertificateEnd,
	}
	if session.Command != "" || session.Terminal == nil {
		return command.Run(session, actor, server)
	}
	if err := console.Run(session, actor, server); err != nil {
		session.Fail(err)
		return 1
	}
	return 0
}
