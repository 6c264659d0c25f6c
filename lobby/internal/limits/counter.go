package limits

import (
	"maps"
	"sync"
)

// A Counter counts by the name of a reason. The zero value is ready, and safe for concurrent use.
type Counter struct {
	mu       sync.Mutex
	byReason map[string]int
}

// Count adds 1 to the count of a reason.
func (t *Counter) Count(reason string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byReason == nil {
		t.byReason = map[string]int{}
	}
	t.byReason[reason]++
}

// Counts returns a copy of the counts.
func (t *Counter) Counts() map[string]int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.byReason)
}
