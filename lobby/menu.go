package lobby

import (
	"slices"
	"strings"

	"sallyport/protocol"
)

// A MenuEntry is how the menus of the page and the terminal game offer an action that needs nothing typed.
type MenuEntry struct {
	Label string `json:"label"`
	// Question, if there is one, is asked first. {name} stands for the person whom the entry is about.
	Question string `json:"question,omitempty"`
	// When has the facts that must hold for the entry to be offered or, after a "!", must not.
	When []string `json:"when,omitempty"`

	// These follow from the action.
	Control     protocol.Action `json:"control"`
	OwnerOnly   bool            `json:"ownerOnly,omitempty"`   // otherwise the host has it too
	AboutPerson bool            `json:"aboutPerson,omitempty"` // the Control's argument is a name
}

// The facts that a MenuEntry may depend on.
const (
	IsPaused     = "paused"
	IsGathering  = "gathering"
	IsLocked     = "locked"
	HasStandings = "standings"
	IsMuted      = "muted" // the person whom the entry is about
)

// Offered reports whether the entry makes sense now, given the facts.
func (e MenuEntry) Offered(facts map[string]bool) bool {
	return !slices.ContainsFunc(e.When, func(condition string) bool {
		fact, negated := strings.CutPrefix(condition, "!")
		return facts[fact] == negated
	})
}

// Menu returns the entries of all actions, in order.
func Menu() (entries []MenuEntry) {
	for _, kind := range actions {
		for _, e := range kind.menu {
			e.Control, e.OwnerOnly, e.AboutPerson = kind.control, kind.needs > rankHost, slices.Contains(kind.Args, ArgName)
			entries = append(entries, e)
		}
	}
	return entries
}
