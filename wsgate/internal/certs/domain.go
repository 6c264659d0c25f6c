package certs

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

var hostNames = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true))

// ParseDomain returns the name, as DNS has it, of a domain that may be typed in any case or script, or pasted as a URL.
// Its errors follow the name of a flag.
func ParseDomain(typed string) (string, error) {
	text := strings.TrimSpace(typed)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || !utf8.ValidString(u.Host) { // package idna would encode such bytes
		u = &url.URL{}
	}
	domain, err := hostNames.ToASCII(strings.TrimSuffix(u.Hostname(), "."))
	if _, err := netip.ParseAddr(domain); err == nil {
		return "", fmt.Errorf("takes a name, not the address %q: make a DNS record that points to it", typed)
	}
	isName := err == nil && domain != "" && !strings.HasSuffix(domain, ".")
	switch {
	case !isName || u.User != nil || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "":
		return "", fmt.Errorf("must be one name, such as play.example.com, not %q", typed)
	case u.Port() != "":
		return "", fmt.Errorf("takes no port: give %s, and --http :%s", domain, u.Port())
	}
	return domain, nil
}
