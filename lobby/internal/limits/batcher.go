package limits

import (
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	// batchFor is the least time between two reports of the same thing.
	batchFor = time.Minute
	// maxGroups is how many groups there may be before further addresses are no longer told apart.
	maxGroups = 16
)

// A Group is refusals that are alike.
type Group struct {
	Room, Reason string
	From         netip.Prefix // zero for several addresses
	Text, Remedy string       // of the latest refusal
	Count        int

	due time.Time
}

// A Batcher turns any number of refusals into a few reports a minute: the first of a group at once, and then a count.
// The zero value is ready, and safe for concurrent use.
type Batcher struct {
	mu     sync.Mutex
	groups []Group
}

// Add adds one refusal. The caller must bound the number of rooms and reasons.
func (g *Batcher) Add(refusal Group) {
	g.mu.Lock()
	defer g.mu.Unlock()
	alike := func(other Group) bool {
		return other.Room == refusal.Room && other.Reason == refusal.Reason && other.From == refusal.From
	}
	if len(g.groups) >= maxGroups && !slices.ContainsFunc(g.groups, alike) {
		refusal.From = netip.Prefix{}
	}
	i := slices.IndexFunc(g.groups, alike)
	if i < 0 {
		i, g.groups = len(g.groups), append(g.groups, Group{})
	}
	refusal.Count, refusal.due = g.groups[i].Count+1, g.groups[i].due
	g.groups[i] = refusal
}

// Due returns what is to be reported now.
func (g *Batcher) Due(now time.Time) (due []Group) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.groups = slices.DeleteFunc(g.groups, func(group Group) bool { return group.Count == 0 && !now.Before(group.due) })
	for i := range g.groups {
		if group := &g.groups[i]; !now.Before(group.due) {
			due = append(due, *group)
			group.Count, group.due = 0, now.Add(batchFor)
		}
	}
	return due
}
