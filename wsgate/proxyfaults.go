package wsgate

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
)

var errUpgradeDropped = &denial{
	status: http.StatusBadRequest,
	reason: "no-upgrade",
	text:   "A proxy in front of the server does not pass WebSockets on: it must forward the Upgrade header.",
	advice: "have the proxy forward the headers Upgrade and Connection, over HTTP/1.1, as in docs/deploy/nginx.conf",
	remedy: "An operator must mend the proxy's configuration.",
}

// proxyHeaders are set by proxies, and not by browsers.
var proxyHeaders = []string{"X-Forwarded-Proto", "X-Forwarded-Host", "X-Real-Ip", "Forwarded", "Via"}

// adviseOnProxy warns, once, if r has come through a proxy that makes all players look like one.
func (s *Server) adviseOnProxy(r *http.Request) {
	if _, passed := s.client(r); passed {
		return
	}
	peer, forwarded := parseHop(r.RemoteAddr), r.Header.Get("X-Forwarded-For") != ""
	var advice string
	switch trusted := s.proxies.trust(peer); {
	case trusted && !forwarded && s.seemsProxied(r):
		advice = "a proxy sends no X-Forwarded-For, so all players count as one address: have it send that header"
	case !trusted && forwarded && s.lostTLS(r):
		advice = "a proxy is not trusted, so all players count as one address: add it to --trusted-proxies"
	default:
		return
	}
	if _, given := s.advised.LoadOrStore(advice, nil); !given {
		s.log.Warn(advice, "proxy", peer)
	}
}

func (s *Server) lostTLS(r *http.Request) bool { return s.public.Scheme == "https" && r.TLS == nil }

// seemsProxied looks for other signs than X-Forwarded-For. By default nginx leaves only one: it connects from this
// machine, for a client that was told another port.
func (s *Server) seemsProxied(r *http.Request) bool {
	if s.lostTLS(r) || slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" }) {
		return true
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if !ok || !parseHop(r.RemoteAddr).IsLoopback() {
		return false
	}
	_, port, _ := net.SplitHostPort(local.String())
	asked := url.URL{Scheme: "http", Host: r.Host}
	if r.TLS != nil {
		asked.Scheme = "https"
	}
	return slices.ContainsFunc([]url.URL{asked, s.public}, func(u url.URL) bool {
		return u.Host != "" && cmp.Or(u.Port(), defaultPorts[u.Scheme]) != port
	})
}
