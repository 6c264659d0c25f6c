package sshui

import (
	"cmp"
	"context"
	"net"
	"net/netip"

	"sallyport/lobby/server"
	"sallyport/sshui/play"
)

// Flags are this door's, for kong. They implement server.Part.
type Flags struct {
	SSH       string `default:":2222" help:"Where hosts connect."`
	PublicSSH string `placeholder:"HOST[:PORT]" help:"What printed ssh commands name. Default: the public URL's host."`
	Operators string `placeholder:"FILE" help:"Operators' SSH keys. Default: operators in the data directory."`
	Hosts     string `placeholder:"FILE" help:"Only these SSH keys, and operators, may make rooms. Default: anyone."`

	TerminalPlayers int `group:"Limits" default:"24" help:"People who play or watch over SSH at a time."`

	// Games is no flag: it is what the program can play in a terminal.
	Games play.Games `kong:"-"`

	listener net.Listener
}

// Check implements server.Part.
func (f *Flags) Check() error { return server.AtLeast("terminal-players", f.TerminalPlayers, 0) }

// Listen implements server.Part.
func (f *Flags) Listen(s *server.Server) (err error) {
	f.listener, err = s.Listen("ssh", f.SSH)
	if err != nil {
		return err
	}
	f.PublicSSH = cmp.Or(f.PublicSSH, server.PublicAddress(s.PublicHost, f.listener))
	s.Config.SSHCommand, s.Config.HostsOnly = Command(f.PublicSSH), f.Hosts != ""
	return nil
}

// Start implements server.Part.
func (f *Flags) Start(s *server.Server) (server.Service, error) {
	config := Config{
		Lobby: s.Lobby, DataDir: s.DataDir, PublicSSH: f.PublicSSH, OperatorsFile: f.Operators, HostsFile: f.Hosts,
		Games: f.Games, TerminalPlayers: f.TerminalPlayers, ConnsPerAddress: s.ConnsPerAddress, Log: s.Config.Log,
		CertificateEnd: s.CertificateEnd,
	}
	s.Keep(config.hostKeyDir())
	s.Keep(config.operatorsPath())
	s.Keep(config.HostsFile)
	if s.DialNode != nil {
		config.Remote = func(visitor netip.Addr) play.Dialer {
			dial := s.DialNode(visitor)
			return func(ctx context.Context, code string, watch bool) (play.Connection, error) {
				return dial(ctx, code, watch), nil
			}
		}
	}
	door, err := New(config)
	if err != nil {
		return server.Service{}, err
	}
	s.Consoles = door.Sessions
	return server.Service{
		Serve: func() error { return door.Serve(f.listener) }, Shutdown: door.Shutdown,
		Greeting: door.enrollGreeting(stdoutIsJournal()),
	}, nil
}
