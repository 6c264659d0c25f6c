package limits

import (
	"maps"
	"sync"
)

// A Tally counts by the name of a reason. The zero value is ready, and safe for concurrent use.
type Tally struct {
	mu       sync.Mutex
	byReason map[string]int
}

// Count counts one.
func (t *Tally) Count(reason string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byReason == nil {
		t.byReason = map[string]int{}
	}
	t.byReason[reason]++
}

// Counts returns a copy of the counts.
func (t *Tally) Counts() map[string]int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.byReason)
}
