// Package turns shares the processor among strangers who ask for costly work, such as the signature of a TLS handshake,
// so that neither the games nor another address waits for it.
package turns

import (
	"context"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"time"

	"sallyport/lobby/address"
)

// maxRest is far longer than any work, which seems to take longer only if the process was stopped meanwhile.
const maxRest = 100 * time.Millisecond

// A Queue gives each address that waits one turn at a core, in a round. A core rests after a turn for as long as the
// turn took, which leaves time for the games even if the machine has no other core. Callers bound how many wait.
type Queue struct {
	mu      sync.Mutex
	free    int                        // cores; while there are any, nobody waits
	waiting address.Set[chan struct{}] // each is closed when its turn has come
	round   []netip.Addr               // an address is here once while it has anybody waiting; the next is first
}

// New returns a Queue for all of the machine's cores but one, and for at least one.
func New() *Queue { return &Queue{free: max(runtime.GOMAXPROCS(0)-1, 1)} }

// Take waits for a turn, unless ctx ends first. The work must wait for nothing else until it calls done, once.
func (q *Queue) Take(ctx context.Context, from netip.Addr) (done func(), err error) {
	from = address.Key(from).Addr()
	turn := q.enter(from)
	select {
	case <-turn:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		q.leave(from, turn)
		return nil, context.Cause(ctx)
	}
	began := time.Now()
	return func() { time.AfterFunc(min(time.Since(began), maxRest), q.release) }, nil
}

func (q *Queue) enter(from netip.Addr) chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	turn := make(chan struct{})
	if len(q.waiting.From(from)) == 0 {
		q.round = append(q.round, from)
	}
	q.waiting.Add(from, turn)
	q.deal()
	return turn
}

// leave gives up a place in the queue, or the turn if that has come meanwhile.
func (q *Queue) leave(from netip.Addr, turn chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	select {
	case <-turn:
		q.free++
		q.deal()
	default:
		q.waiting.Remove(from, turn)
		if len(q.waiting.From(from)) == 0 {
			q.round = slices.DeleteFunc(q.round, func(other netip.Addr) bool { return other == from })
		}
	}
}

func (q *Queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.free++
	q.deal()
}

func (q *Queue) deal() {
	for ; q.free > 0 && len(q.round) > 0; q.free-- {
		from := q.round[0]
		q.round = q.round[1:]
		turn := q.waiting.From(from)[0]
		q.waiting.Remove(from, turn)
		if len(q.waiting.From(from)) > 0 {
			q.round = append(q.round, from)
		}
		close(turn)
	}
}
