package metrics

import (
	"net"

	"sallyport/lobby/server"
)

// Flags are those of the metrics, for kong. They implement server.Part, and come after the doors that they report on.
type Flags struct {
	Metrics string `placeholder:"ADDR" help:"Serve Prometheus metrics and pprof here. Keep it private."`

	server   *Server
	listener net.Listener
}

// Check implements server.Part. Only listening can tell whether the address is right.
func (*Flags) Check() error { return nil }

// Listen implements server.Part.
func (f *Flags) Listen(s *server.Server) (err error) {
	if f.Metrics != "" {
		f.server = New()
		s.Config.OnTick = f.server.OnTick
		f.listener, err = s.Listen("metrics", f.Metrics)
	}
	return err
}

// Start implements server.Part.
func (f *Flags) Start(s *server.Server) (server.Service, error) {
	if f.Metrics == "" {
		return server.Service{}, nil
	}
	s.Config.Log.Info("serving metrics", "address", f.listener.Addr())
	sources := Sources{Lobby: s.Lobby, Traffic: s.Traffic, Consoles: s.Consoles, CertificateEnd: s.CertificateEnd}
	serve := func() error { return f.server.Serve(f.listener, sources) }
	return server.Service{Serve: serve, Shutdown: f.server.Shutdown}, nil
}
