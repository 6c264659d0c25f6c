package lobby

import (
	"errors"
	"net/netip"

	"sallyport/lobby/internal/secrets"
	"sallyport/protocol"
)

// A Directory makes a lobby one of several that act as one. Each room runs in one of them, and is mirrored in the rest.
// The Directory says which by calling the lobby's Member. A lobby without one is all there is.
//
// Reserve, Release, Look and Ask can block, and are never called under a lock or in a tick.
type Directory interface {
	// Reserve takes a code for a room that is to run here, or fails with ErrCodeTaken. It gives the code up again if
	// allow refuses, which is told how many rooms there were before this one, apart from some that are gone.
	Reserve(code string, from netip.Prefix, gone []string, allow func(rooms, fromAddress int) error) error
	// Release gives up a code that has been reserved, and for which no room was made.
	Release(code string)
	// Look brings what the lobby knows of a code up to date.
	Look(code string) error
	// Ask passes a request to a node's Member.Serve, and returns the answer.
	Ask(node string, request []byte) ([]byte, error)

	// Nodes returns those that are alive, this one first.
	Nodes() []Node
	// Place returns the node that a new room should go to.
	Place() Node
	// Origins returns where the pages of all nodes come from, also of those that have gone.
	Origins() []string
	// Secret returns what only the nodes know.
	Secret() string
}

// ErrCodeTaken is for Directory.Reserve.
var ErrCodeTaken = errors.New("the code is taken")

// A Node is one of the lobbies of a Directory.
type Node struct {
	ID   string `json:"id"`
	URL  string `json:"url"` // at which players reach it
	Here bool   `json:"-"`
	Load
}

// Load is what runs in a lobby.
type Load struct {
	Rooms    int  `json:"rooms"`
	People   int  `json:"people"` // who play or watch
	Draining bool `json:"draining,omitempty"`
}

// Nodes returns those of the lobby's Directory, if it has one.
func (l *Lobby) Nodes() []Node {
	if l.config.Directory == nil {
		return nil
	}
	return l.config.Directory.Nodes()
}

// Origins is that of the lobby's Directory, if it has one.
func (l *Lobby) Origins() []string {
	if l.config.Directory == nil {
		return nil
	}
	return l.config.Directory.Origins()
}

// NodeSecret is the Secret of the lobby's Directory, or empty if it has none.
func (l *Lobby) NodeSecret() string {
	if l.config.Directory == nil {
		return ""
	}
	return l.config.Directory.Secret()
}

// betterPlace returns another node, if a new room should go to one.
func (l *Lobby) betterPlace() (node Node, elsewhere bool) {
	if l.config.Directory == nil {
		return node, false
	}
	node = l.config.Directory.Place()
	return node, !node.Here
}

// look makes sure that a code which the lobby does not know is unknown to the others too. Those who have guessed too
// often cause no questions.
func (l *Lobby) look(code string, from netip.Addr) *protocol.Refusal {
	code = secrets.NormalizeCode(code)
	if l.config.Directory == nil || !secrets.IsCode(code) || l.overGuessLimit(from) {
		return nil
	}
	r := l.room(code)
	if r != nil && r.Status().Node == "" {
		return nil
	}
	if err := l.config.Directory.Look(code); err != nil && r == nil {
		return unavailable(err)
	}
	return nil
}

func unavailable(err error) *protocol.Refusal {
	if refusal, ok := errors.AsType[*protocol.Refusal](err); ok {
		return refusal
	}
	return protocol.Refuse(protocol.ReasonUnavailable, "That cannot be done right now: %v. Try again in a moment.", err)
}
