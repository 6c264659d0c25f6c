package limits

import (
	"maps"
	"sync"
)

// Refusals counts what has been turned away, by the reason's name. The zero value is ready, and safe for concurrent
// use.
type Refusals struct {
	mu       sync.Mutex
	byReason map[string]int
}

// Count counts one.
func (r *Refusals) Count(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byReason == nil {
		r.byReason = map[string]int{}
	}
	r.byReason[reason]++
}

// Counts returns a copy of the counts.
func (r *Refusals) Counts() map[string]int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.byReason)
}
