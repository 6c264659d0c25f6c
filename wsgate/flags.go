package wsgate

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"net/url"

	"sallyport/arenas/userfile"
	"sallyport/lobby/server"
	"sallyport/wsgate/dial"
)

// Flags are this door's, for kong. They implement server.Part, and come before the SSH door's.
type Flags struct {
	HTTP      string `default:":8080" help:"Where players connect."`
	PublicURL string `placeholder:"URL" help:"What invite links name. Default: this machine's LAN address."`
	TLSCert   string `placeholder:"FILE" and:"tls" help:"Serve https with this certificate."`
	TLSKey    string `placeholder:"FILE" and:"tls" help:"The certificate's private key."`

	PortableSockets bool `help:"Use the transport that works everywhere, even on Linux. For comparing the two."`

	//nolint:lll // a tag cannot be broken
	TrustedProxies []string `group:"Limits" placeholder:"CIDR" help:"Whose X-Forwarded-For is believed, or none. Default: loopback and private networks."`
	Origins        []string `group:"Limits" placeholder:"URL" help:"Other sites whose pages may connect, or *."`

	proxies  []netip.Prefix
	listener net.Listener
}

// Check implements server.Part.
func (f *Flags) Check() (err error) {
	if err := server.CheckURL("public-url", f.PublicURL); err != nil {
		return err
	}
	if err := CheckOrigins(f.Origins); err != nil {
		return fmt.Errorf("--origins: %w", err)
	}
	f.proxies, err = ParseProxies(f.TrustedProxies)
	if err != nil {
		return fmt.Errorf("--trusted-proxies: %w", err)
	}
	return nil
}

// Listen implements server.Part.
func (f *Flags) Listen(s *server.Server) (err error) {
	f.listener, err = s.Listen("http", f.HTTP)
	if err != nil {
		return err
	}
	scheme := "http"
	if f.TLSCert != "" {
		certificate, err := f.loadCertificate()
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		scheme, f.listener = "https", tls.NewListener(f.listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	public, _ := url.Parse(f.PublicURL) // checked already
	s.OwnURL, s.PublicHost = scheme+"://"+server.PublicAddress("", f.listener), public.Hostname()
	s.Config.PublicURL = cmp.Or(f.PublicURL, s.OwnURL)
	return nil
}

func (f *Flags) loadCertificate() (tls.Certificate, error) {
	const maxBytes = 1 << 20 // several times a bundle of every public authority
	certificate, certificateErr := userfile.ReadOnce(f.TLSCert, maxBytes)
	key, keyErr := userfile.ReadOnce(f.TLSKey, maxBytes)
	if err := cmp.Or(certificateErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(certificate, key)
}

// Start implements server.Part.
func (f *Flags) Start(s *server.Server) (server.Service, error) {
	gate := New(Config{
		Lobby: s.Lobby, ConnsPerAddress: s.ConnsPerAddress, TrustedProxies: f.proxies, Origins: f.Origins,
		PublicURL: s.Config.PublicURL, Portable: f.PortableSockets, Log: s.Config.Log,
	})
	s.Traffic, s.DialNode = gate.Traffic, gate.dialNode
	return server.Service{Serve: func() error { return gate.Serve(f.listener) }, Shutdown: gate.Shutdown}, nil
}

// dialNode is for server.Server. It vouches for the visitor's address with the nodes' secret, so it connects to nothing
// but the nodes.
func (s *Server) dialNode(visitor netip.Addr) func(context.Context, string, bool) server.Connection {
	route := &dial.Route{Header: s.Via(visitor), Among: func() (urls []string) {
		for _, node := range s.lobby.Nodes() {
			urls = append(urls, node.URL)
		}
		return urls
	}}
	return func(ctx context.Context, code string, watch bool) server.Connection {
		return route.Join(ctx, code, watch, nil)
	}
}
