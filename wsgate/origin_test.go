package wsgate

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

func TestWhichPagesMayConnect(t *testing.T) {
	const in, out = http.StatusSwitchingProtocols, http.StatusForbidden
	behindProxy := setup{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}
	named := setup{Origins: []string{"https://Friend.example:443/"}}
	for _, c := range []struct {
		why          string
		cfg          setup
		host, origin string
		want         int
	}{
		{"no browser", setup{}, "game.example", "", in},
		{"its own page", setup{}, "game.example:8080", "http://game.example:8080", in},
		{"its own page by IPv6", setup{}, "[2001:db8::1]:8080", "http://[2001:db8::1]:8080", in},
		{"a TLS proxy that keeps Host", setup{}, "Game.example", "https://game.example", in},
		{"one that adds the port", setup{}, "game.example:443", "https://game.example", in},
		{"one that forwards Host", behindProxy, "backend", "https://front.example", in},
		{"a stranger who claims to", setup{}, "backend", "https://front.example", out},
		{"the public URL", setup{PublicURL: "https://game.example/"}, "backend", "https://game.example", in},
		{"another site", setup{}, "game.example", "https://game.example.other.example", out},
		{"another port", setup{}, "game.example:8080", "http://game.example:3000", out},
		{"a file or a sandbox", setup{}, "game.example", "null", out},
		{"a named site", named, "game.example", "https://friend.example", in},
		{"that site without TLS", named, "game.example", "http://friend.example", out},
		{"any site", setup{Origins: []string{"*"}}, "game.example", "null", in},
	} {
		t.Run(c.why, func(t *testing.T) {
			startGate(t, c.cfg).expect(c.want, "/", "Host: "+c.host, "Origin: "+c.origin, "X-Forwarded-Host: front.example")
		})
	}
}

func TestAForeignPageAndTheOperatorLearnTheCause(t *testing.T) {
	g := startGate(t, setup{})
	const foreign = "Origin: https://other.example"
	g.expect(http.StatusForbidden, "/", foreign)
	if log := g.logged.String(); !strings.Contains(log, "--origins") || !strings.Contains(log, "https://other.example") {
		t.Errorf("the log does not name the flag and the page: %s", log)
	}
	told := g.get("/admission", foreign)
	if told.status != http.StatusForbidden || told.header.Get("Access-Control-Allow-Origin") != "*" {
		t.Errorf("/admission says %+v", told)
	}
}

func TestRefusalsCannotFillTheLog(t *testing.T) {
	g := startGate(t, setup{})
	const refusals = 10 * refusalLogBurst
	for range refusals {
		g.expect(http.StatusForbidden, "/", "Origin: https://"+strings.Repeat("x", 5000))
	}
	log := g.logged.String()
	if lines := strings.Count(log, "\n"); lines < refusalLogBurst || lines > refusals/2 || len(log) > 400*lines {
		t.Errorf("%d refusals made %d lines of %d bytes in all", refusals, lines, len(log))
	}
}

func TestCheckOrigins(t *testing.T) {
	must(t, checkOrigins([]string{"*", "https://a.example", " http://b.example:8080/ ", ""}))
	for _, bad := range []string{"a.example", "a.example:8080", "wss://a.example", "https://", "https://*.example"} {
		if err := checkOrigins([]string{"*", bad}); err == nil || !strings.Contains(err.Error(), bad) {
			t.Errorf("checkOrigins(%q) = %v", bad, err)
		}
	}
}
