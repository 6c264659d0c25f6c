package keyfile

import (
	"fmt"
	"strings"
)

// options are the options of a key's line that this server uses.
type options struct {
	comment string
	noTouch bool // a FIDO key's signature need not show that somebody touched it
}

// parseOptions refuses an option of sshd(8) that limits what this server offers, since it would not be enforced.
func parseOptions(given []string) (o options, err error) {
	var noTerminal string // the option that forbids a terminal
	for _, option := range given {
		name, _, _ := strings.Cut(strings.ToLower(option), "=")
		switch name {
		case "no-touch-required":
			o.noTouch = true
		case "restrict", "no-pty":
			noTerminal = name
		case "pty":
			noTerminal = ""
		case "agent-forwarding", "port-forwarding", "x11-forwarding", "user-rc", "permitlisten", "permitopen", "tunnel",
			"no-agent-forwarding", "no-port-forwarding", "no-x11-forwarding", "no-user-rc": // none of this is offered
		default:
			return o, unenforced(name)
		}
	}
	if noTerminal != "" {
		return o, unenforced(noTerminal)
	}
	return o, nil
}

func unenforced(option string) error {
	return fmt.Errorf("the key has the option %.32q, which this server does not enforce", option)
}
