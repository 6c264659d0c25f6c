package wsgate

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestParseProxies(t *testing.T) {
	for values, want := range map[string]string{
		"":                          "[127.0.0.0/8 ::1/128]",
		"None":                      "[]",
		"192.0.2.7/24, 2001:db8::1": "[192.0.2.0/24 2001:db8::1/128]",
		"::ffff:192.0.2.0/120,":     "[192.0.2.0/24]",
		"::ffff:192.0.2.1":          "[192.0.2.1/32]",
		"none,192.0.2.1":            `"none" cannot stand beside`,
		"192.0.2.0/33":              `"192.0.2.0/33" is not an address`,
		"proxy.example":             `"proxy.example" is not an address`,
	} {
		networks, err := parseProxies(strings.Split(values, ","))
		got := fmt.Sprint(networks)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("parseProxies(%q) = %s, want %s", values, got, want)
		}
	}
}

func TestWhoTheClientIs(t *testing.T) {
	nearby, err := parseProxies([]string{"127.0.0.1", "::1", "10.0.0.0/8"})
	must(t, err)
	for _, c := range []struct {
		why, remote string
		forwarded   []string
		want        string
	}{
		{"no proxy", "192.0.2.1:9", nil, "192.0.2.1"},
		{"a stranger's claim", "192.0.2.1:9", []string{"192.0.2.2"}, "192.0.2.1"},
		{"one proxy", "127.0.0.1:9", []string{"192.0.2.2"}, "192.0.2.2"},
		{"two proxies", "[::1]:9", []string{"192.0.2.2, 10.0.0.1"}, "192.0.2.2"},
		{"a made-up start", "127.0.0.1:9", []string{"192.0.2.9,10.0.0.1,192.0.2.2"}, "192.0.2.2"},
		{"a header for each hop", "127.0.0.1:9", []string{"192.0.2.9", "192.0.2.2"}, "192.0.2.2"},
		{"a client on the LAN", "127.0.0.1:9", []string{"192.168.1.5"}, "192.168.1.5"},
		{"nonsense is not skipped", "127.0.0.1:9", []string{"192.0.2.9, unknown, 10.0.0.1"}, "10.0.0.1"},
		{"a port", "127.0.0.1:9", []string{"[2001:db8::1]:4711"}, "2001:db8::1"},
		{"IPv4 inside IPv6", "[::ffff:127.0.0.1]:9", []string{"::ffff:192.0.2.2"}, "192.0.2.2"},
		{"a zone", "127.0.0.1:9", []string{"fe80::1%eth0"}, "fe80::1"},
	} {
		r := &http.Request{RemoteAddr: c.remote, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got, _ := proxies(nearby).client(r); got.String() != c.want {
			t.Errorf("%s: the client is %s, want %s", c.why, got, c.want)
		}
	}
}

func TestWhoIsTrustedByDefault(t *testing.T) {
	for name, c := range map[string]struct {
		flags Flags
		want  string
	}{
		"in the clear":      {Flags{}, "[127.0.0.0/8 ::1/128]"},
		"with a domain":     {Flags{Domain: "play.example.com"}, "[]"},
		"with a file":       {Flags{TLSCert: "cert.pem"}, "[]"},
		"with a blank flag": {Flags{TLSCert: "cert.pem", TrustedProxies: []string{" "}}, "[]"},
		"with the flag":     {Flags{Domain: "play.example.com", TrustedProxies: []string{"10.0.0.1"}}, "[10.0.0.1/32]"},
	} {
		must(t, c.flags.Check())
		if got := fmt.Sprint(c.flags.proxies); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

// upgradeFrom asks for a WebSocket as if from an address, without a socket.
func (g *gate) upgradeFrom(remote, url string, header ...string) {
	r := httptest.NewRequest(http.MethodGet, url, nil)
	r.RemoteAddr, r.Header = remote, headers(append(header, "Connection: Upgrade", "Upgrade: websocket")...)
	g.ServeHTTP(httptest.NewRecorder(), r)
}

func TestTheLogNamesAnUntrustedProxyButNoStranger(t *testing.T) {
	loopback, err := parseProxies(nil)
	must(t, err)
	const forwarded, plain, secure = "X-Forwarded-For: 192.0.2.1", "http://game.example/", "https://game.example/"
	const untrusted = `add it to --trusted-proxies" proxy=`
	byDefault, behindTLS := setup{TrustedProxies: loopback}, setup{TrustedProxies: loopback, PublicURL: secure}
	for name, c := range map[string]struct {
		cfg                       setup
		remote, url, header, want string
	}{
		"with no public URL":     {byDefault, "172.17.0.1:9", plain, forwarded, untrusted + "172.17.0.1"},
		"with the TLS taken off": {behindTLS, "[fd00::1]:9", plain, forwarded, untrusted + "fd00::1"},
		"with TLS put on again":  {setup{PublicURL: secure}, "127.0.0.1:9", secure, forwarded, untrusted + "127.0.0.1"},
		"with the host alone":    {byDefault, "10.0.0.1:9", plain, "X-Forwarded-Host: a.example", untrusted + "10.0.0.1"},
		"before a trusted proxy": {byDefault, "127.0.0.1:9", plain, forwarded + ", 10.0.0.1", untrusted + "10.0.0.1"},
		"a CDN, or a stranger":   {behindTLS, "198.51.100.1:9", plain, forwarded, "for --trusted-proxies\"\n"},
		"a stranger":             {byDefault, "198.51.100.1:9", plain, forwarded, ""},
		"a stranger, by a proxy": {byDefault, "127.0.0.1:9", plain, forwarded + ", 10.0.0.1, 198.51.100.1", ""},
		"a player on the LAN":    {byDefault, "10.0.0.1:9", plain, "Accept: */*", ""},
		"the same, by a proxy":   {behindTLS, "127.0.0.1:9", plain, "X-Forwarded-For: 10.0.0.1", ""},
	} {
		g := startGate(t, c.cfg)
		g.upgradeFrom(c.remote, c.url, c.header)
		g.upgradeFrom(c.remote, c.url, c.header)
		logged := g.logged.String()
		if strings.Count(logged, "--trusted-proxies") != min(len(c.want), 1) || !strings.Contains(logged, c.want) {
			t.Errorf("%s: want %q once in:\n%s", name, c.want, logged)
		}
	}

	g := startGate(t, byDefault)
	for i := range 2 * maxProxyWarnings {
		g.upgradeFrom(fmt.Sprintf("10.0.0.%d:9", i), plain, forwarded)
	}
	if got := strings.Count(g.logged.String(), untrusted); got != maxProxyWarnings {
		t.Errorf("%d proxies are named", got)
	}
}
