package wsgate

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"sallyport/protocol"
)

// viaHeader holds the nodes' secret, a space, and the address of the client that a node connects for.
const viaHeader = "Sallyport-Via"

// passWait bounds reaching another node, which may have just died.
const passWait = 3 * time.Second

// Via returns the header with which this node connects to another for a client.
func (s *Server) Via(client netip.Addr) http.Header {
	return http.Header{viaHeader: {s.lobby.NodeSecret() + " " + client.String()}}
}

// client returns who sent r, and whether it came through another node.
func (s *Server) client(r *http.Request) (address netip.Addr, passed bool) {
	secret, client, _ := strings.Cut(r.Header.Get(viaHeader), " ")
	if secret != "" && subtle.ConstantTimeCompare([]byte(secret), []byte(s.lobby.NodeSecret())) == 1 {
		return parseHop(client), true
	}
	address, _ = s.proxies.client(r)
	return address, false
}

// serveNodes tells a client where else to try, should this node go. It is not a message, or a relay's host could forge
// it.
func (s *Server) serveNodes(w http.ResponseWriter, _ *http.Request) {
	urls := []string{}
	for _, node := range s.lobby.Nodes() {
		urls = append(urls, node.URL)
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string][]string{"nodes": urls}) // the client has gone
}

// passedThrough carries a relay's socket to the node that has its room, if that is another, until either end closes it.
// That node applies all the limits on what is sent.
func (s *Server) passedThrough(w http.ResponseWriter, r *http.Request, place *place, code, token string) bool {
	client, passed := s.client(r)
	if passed { // the nodes disagree for the moment, and it must not go round in a circle
		return false
	}
	target, err := url.Parse(s.lobby.RelayedAt(code, token, client))
	if err != nil || target.Host == "" {
		return false
	}
	defer s.roster.leave(place)
	ctx, cancel := context.WithCancel(r.Context())
	defer context.AfterFunc(s.serving, cancel)()
	p := &passage{cancel: cancel}
	p.hear()
	s.roster.attach(place, p)
	proxy := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Origin") // it has been checked
			r.Out.Header[viaHeader] = s.Via(client)[viaHeader]
		},
		Transport: &http.Transport{
			DialContext: p.dial, DisableKeepAlives: true, TLSHandshakeTimeout: passWait, ResponseHeaderTimeout: passWait,
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			http.Error(w, "The room's machine does not answer. Try again in a moment.", http.StatusServiceUnavailable)
		},
	}
	proxy.ServeHTTP(w, r.WithContext(ctx))
	return true
}

// A passage is a socket on its way through this node. The other node pings it, so while it lives it is never silent.
type passage struct {
	net.Conn
	cancel  context.CancelFunc
	heardAt atomic.Pointer[time.Time]
}

func (p *passage) dial(ctx context.Context, network, address string) (_ net.Conn, err error) {
	p.Conn, err = (&net.Dialer{Timeout: passWait}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Read gives up on a node that has frozen, so that the client tries again, and finds the room on the next.
func (p *passage) Read(b []byte) (int, error) {
	_ = p.SetReadDeadline(time.Now().Add(staleAfter)) // if this fails, so does the read
	return p.Conn.Read(b)
}

func (p *passage) Write(b []byte) (int, error) {
	p.hear()
	return p.Conn.Write(b)
}

func (p *passage) hear()                    { p.heardAt.Store(new(time.Now())) }
func (p *passage) LastHeard() time.Time     { return *p.heardAt.Load() }
func (p *passage) Refuse(*protocol.Refusal) { p.cancel() }
func (p *passage) Abort()                   { p.cancel() }
