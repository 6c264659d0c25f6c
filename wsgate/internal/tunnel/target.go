package tunnel

import (
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"sallyport/protocol/lazy"
)

// A Target is the machine that ssh connects to.
type Target struct{ User, Host, Port string }

// plainPart cannot be taken for an option, and means nothing to a shell, to which ssh may hand it in a ProxyCommand.
var plainPart = lazy.Regexp(`^\w[\w.+:@-]*$`)

// ParseTarget reads [USER@]HOST[:PORT], which may have ssh or ssh:// in front. Its errors follow the name of a flag.
func ParseTarget(typed string) (Target, error) {
	text := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(typed), "ssh "))
	if address, err := netip.ParseAddr(text[strings.LastIndex(text, "@")+1:]); err == nil && address.Is6() {
		text = text[:strings.LastIndex(text, "@")+1] + "[" + address.String() + "]"
	}
	u, err := url.Parse("ssh://" + strings.TrimSuffix(strings.TrimPrefix(text, "ssh://"), "/"))
	if err == nil {
		t := Target{User: u.User.Username(), Host: u.Hostname(), Port: u.Port()}
		_, hasPassword := u.User.Password()
		port, badPort := strconv.ParseUint(t.Port, 10, 16)
		_, notAddress := netip.ParseAddr(t.Host)
		if (plainPart().MatchString(t.Host) || notAddress == nil && !strings.Contains(t.Host, "%")) &&
			(t.User == "" || plainPart().MatchString(t.User)) && (t.Port == "" || badPort == nil && port > 0) &&
			!hasPassword && u.Path+u.RawQuery+u.Fragment == "" {
			return t, nil
		}
	}
	return Target{}, fmt.Errorf("takes the [USER@]HOST[:PORT] of an SSH server, such as nokey@localhost.run, not %.100q",
		typed)
}

// arguments are those with which ssh reaches the target.
func (t Target) arguments() (words []string) {
	if t.Port != "" {
		words = []string{"-p", t.Port}
	}
	if t.User == "" {
		return append(words, t.Host)
	}
	return append(words, t.User+"@"+t.Host)
}

// command returns what a person would type to reach the target.
func (t Target) command() string { return "ssh " + strings.Join(t.arguments(), " ") }
