package lobby

import (
	"errors"
	"net/netip"

	"sallyport/lobby/internal/secrets"
	"sallyport/protocol"
)

// A Directory joins several lobbies into a cluster. Each room runs in a single lobby, and the other lobbies mirror it.
// The Directory assigns rooms by calling each lobby's Member. A lobby without a Directory runs alone.
//
// Reserve, Release, Look and Ask can block, and are never called under a lock or in a tick.
type Directory interface {
	// Reserve takes a code for a room that is to run here, or fails with ErrCodeTaken. It tells allow how many other
	// rooms there are, not counting the codes in gone, and gives the code up again if allow refuses.
	Reserve(code string, from netip.Prefix, gone []string, allow func(rooms, fromAddress int) error) error
	// Release gives up a code that has been reserved, and for which no room was made.
	Release(code string)
	// Look brings what the lobby knows of a code up to date.
	Look(code string) error
	// Ask passes a request to a node's Member.Serve, and returns the answer.
	Ask(node string, request []byte) ([]byte, error)

	// Nodes returns the nodes that are alive, this node first.
	Nodes() []Node
	// Place returns the node that a new room should go to.
	Place() Node
	// Origins returns the web origins of all nodes, including the nodes that have gone.
	Origins() []string
	// Secret returns a secret that all nodes share, and that no client knows.
	Secret() string
}

// ErrCodeTaken is what Directory.Reserve returns if another room has the code.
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

// Nodes returns the nodes of the cluster, or nil outside a cluster.
func (l *Lobby) Nodes() []Node {
	if l.config.Directory == nil {
		return nil
	}
	return l.config.Directory.Nodes()
}

// Origins returns the web origins of the cluster's nodes, or nil outside a cluster.
func (l *Lobby) Origins() []string {
	if l.config.Directory == nil {
		return nil
	}
	return l.config.Directory.Origins()
}

// NodeSecret returns the secret that the cluster's nodes share, or "" outside a cluster.
func (l *Lobby) NodeSecret() string {
	if l.config.Directory == nil {
		return ""
	}
	return l.config.Directory.Secret()
}

// betterPlace returns the node that a new room should go to, and whether that is another node.
func (l *Lobby) betterPlace() (node Node, elsewhere bool) {
	if l.config.Directory == nil {
		return node, false
	}
	node = l.config.Directory.Place()
	return node, !node.Here
}

// refreshCode brings the lobby's knowledge of a code up to date, since another node may just have made the room. An
// address over the guess limit causes no query.
func (l *Lobby) refreshCode(code string, from netip.Addr) *protocol.Refusal {
	code = secrets.NormalizeCode(code)
	if l.config.Directory == nil || !secrets.IsCode(code) || l.overGuessLimit(from) {
		return nil
	}
	r := l.room(code)
	if r != nil && !r.onOtherNode() {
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
