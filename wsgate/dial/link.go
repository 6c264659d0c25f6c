// Package dial is the native end of a WebSocket to a Sallyport server: it reads what a user pastes, connects, and turns
// the server's ways of saying no into errors that can be shown.
package dial

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"sallyport/protocol/lazy"
)

// A Link is a server, and whatever else an invite, watch, host or replay link says.
type Link struct {
	Host      string // with its port, if one was given
	Secure    bool
	Base      string // the path that the server is under, such as /game, or empty
	Code      string // empty if it names no room
	Watch     bool
	Replay    bool // Code is the ID of a past match
	HostToken string
}

var secureSchemes = map[string]bool{"http": false, "ws": false, "https": true, "wss": true}

// routes are how the server's own paths begin. The page has the same list, in address.js.
var routes = strings.Fields("room watch screen replay results play relay create static admission nodes health")

var plainSegment = lazy.Regexp(`^[\w~-][\w.~-]*$`)

// What stands around a link that was cut out of a sentence. Square brackets may belong to an address.
const opening, closing = `<("'“‘«` + "`", `>)"'”’».,;:!?…。` + "`"

// Parse reads a server's address, such as localhost:8080 or wss://play.example.com, or a link to one of its rooms.
func Parse(text string) (Link, error) {
	text = strings.TrimRight(strings.TrimLeft(strings.TrimSpace(text), opening), closing)
	shown, _, _ := strings.Cut(text, "#") // a token belongs in no message
	if !strings.Contains(shown, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err == nil { // Go checks a host more strictly under http than under ws
		_, err = url.Parse("http://" + u.Host)
	}
	if err != nil {
		u = &url.URL{}
	}
	secure, known := secureSchemes[u.Scheme]
	if !known || u.Hostname() == "" {
		return Link{}, fmt.Errorf("a server looks like localhost:8080 or https://play.example.com, not %.100q", shown)
	}
	fragment, _ := url.ParseQuery(u.Fragment) // what is well formed in it is enough
	base, rest := cutBase(u.Path)
	link := Link{Host: u.Host, Secure: secure, Base: base, HostToken: fragment.Get("host")}
	switch route, code, _ := strings.Cut(rest, "/"); {
	case (route == "room" || route == "watch") && code != "" && !strings.Contains(code, "/"):
		link.Code, link.Watch = code, route == "watch"
	case route == "replay" && code != "" && !strings.Contains(code, "/"):
		link.Code, link.Watch, link.Replay = code, true, true
	case route == "play" && code == "":
		if server := u.Query().Get("server"); server != "" {
			other, err := Parse(server)
			if err != nil {
				return Link{}, err
			}
			link.Host, link.Secure, link.Base = other.Host, other.Secure, other.Base
		}
		link.Code = u.Query().Get("room")
	case route != "" && route != "relay" || code != "":
		return Link{}, fmt.Errorf("%.100q is neither a server nor a link to a room or a replay", shown)
	}
	return link, nil
}

// cutBase splits a path where the server's own routes begin, or at what no base can hold.
func cutBase(path string) (base, rest string) {
	for rest = strings.Trim(path, "/"); ; {
		segment, after, _ := strings.Cut(rest, "/")
		if !plainSegment().MatchString(segment) || slices.Contains(routes, segment) {
			return base, rest
		}
		base, rest = base+"/"+segment, after
	}
}

// Server returns what the server's links begin with.
func (l Link) Server() string { return l.url("http", "") }

// Path returns the route that joins the link's room, or else the open match.
func (l Link) Path() string {
	switch {
	case l.Code == "":
		return "/"
	case l.Replay:
		return "/replay/" + url.PathEscape(strings.ToLower(l.Code))
	case l.Watch:
		return "/watch/" + url.PathEscape(l.Code)
	}
	return "/room/" + url.PathEscape(l.Code)
}

func (l Link) url(scheme, path string) string {
	if l.Secure {
		scheme += "s"
	}
	return scheme + "://" + l.Host + l.Base + path
}
