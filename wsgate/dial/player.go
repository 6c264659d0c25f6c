package dial

import (
	"context"
	"net/netip"
	"net/url"
	"strings"
)

// Join connects a player or a watcher to the room with a code. With no code, it makes a room with those settings.
// The first message sent must be the Hello. A failure to connect comes out of Receive.
func (r *Route) Join(ctx context.Context, code string, watch bool, settings url.Values) *Stream {
	path := Link{Code: code, Watch: watch, Replay: r.Home.Replay}.Path()
	if code == "" {
		path = "/create?" + settings.Encode()
	}
	return newStream(ctx, func(ctx context.Context, hello []byte) (*Conn, error) {
		return r.Open(ctx, path, Options{}, hello)
	})
}

// Invite returns the link that brings others to a room. Behind a relay the server is a stranger's program, so the link
// that it told is believed only as to its host, and only if this one's means "this machine" to everybody.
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
