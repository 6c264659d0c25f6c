package dial

import (
	"net/netip"
	"net/url"
	"strings"
)

// Invite returns the link that brings others to a room. Behind a relay the server is a stranger's program, so the link
// that it told is believed only as to its host, and only if l's own host means "this machine" to everybody.
func (l Link) Invite(code, told string) string {
	if public, err := Parse(told); err == nil && l.local() && !l.Replay {
		l = public
	}
	l.Code, l.Watch = code, false
	return l.url("http", l.Path())
}

func (l Link) hostname() string { return (&url.URL{Host: l.Host}).Hostname() }

func (l Link) local() bool {
	host := l.hostname()
	address, _ := netip.ParseAddr(host) // a name is no address of either kind
	return address.IsLoopback() || address.IsUnspecified() || strings.HasSuffix("."+host, ".localhost")
}
