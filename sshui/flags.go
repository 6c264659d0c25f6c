package sshui

import (
	"cmp"
	"net"

	"sallyport/lobby/server"
	"sallyport/sshui/internal/native"
	"sallyport/sshui/play"
)

// Flags are the SSH server's flags, for kong. They implement server.Part.
type Flags struct {
	SSH       string `default:":2222" help:"Where hosts connect."`
	PublicSSH string `placeholder:"HOST[:PORT]" help:"What printed ssh commands name. Default: the public URL's host."`
	Operators string `placeholder:"FILE" help:"Operators' SSH keys. Default: operators in the data directory."`
	Hosts     string `placeholder:"FILE" help:"Only these SSH keys, and operators, may make rooms. Default: anyone."`

	TerminalPlayers int `group:"Limits" default:"24" help:"People who play or watch over SSH at a time."`

	// Games is not a flag. It holds the games that the program can show in a terminal.
	Games play.Games `kong:"-"`

	listener net.Listener
}

// Offer implements server.Part. The play command needs a game to show, and the WebSocket part to connect through.
func (f *Flags) Offer(p *server.Program) {
	if len(f.Games) > 0 && p.ReadLink != nil {
		p.Play = native.NewFlags(p, f.Games)
	}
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
	s.Config.SSHCommand, s.Config.HostsOnly = sshCommand(f.PublicSSH), f.Hosts != ""
	return nil
}

// Start implements server.Part.
func (f *Flags) Start(s *server.Server) (server.Service, error) {
	ssh, err := New(f, s)
	if err != nil {
		return server.Service{}, err
	}
	s.Keep(ssh.hostKeyDir())
	s.Keep(ssh.operatorsPath())
	s.Keep(f.Hosts)
	s.Consoles = ssh.Sessions
	return server.Service{
		Serve: func() error { return ssh.Serve(f.listener) }, Shutdown: ssh.Shutdown,
		Greeting: ssh.enrollGreeting(stdoutIsJournal()),
	}, nil
}
