package host

import (
	"os"
	"os/signal"
	"syscall"

	"sallyport/lobby"
	"sallyport/lobby/server"
	"sallyport/wsgate/dial"
)

// Flags are the grammar of the host command, for kong. They must be made by NewFlags.
type Flags struct {
	URL      string             `arg:"" help:"A server that runs with --relay, such as https://play.example.com."`
	Settings lobby.SettingFlags `embed:""`
	Token    string             `placeholder:"TOKEN" help:"Take over the relay room with this token, and its code."`
	server.ArenaFlags

	modes server.Modes
}

// NewFlags returns flags that are ready to be parsed into.
func NewFlags(program *server.Program) *Flags {
	return &Flags{Settings: program.SettingFlags(nil, nil), modes: program.Modes}
}

// Validate is called by kong.
func (f *Flags) Validate() error {
	_, err := dial.Parse(f.URL)
	return err
}

// Run is called by kong.
func (f *Flags) Run() error {
	signal.Ignore(syscall.SIGPIPE) // the match outlives whatever reads its events
	ctx, stop := server.UntilStopped()
	defer stop()
	return f.Host(ctx, os.Stdout, server.NewLog())
}
