package turns

import (
	"context"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAddressesTakeTurnsAndTheCoreRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const work = 2 * time.Millisecond
		q, began := &Queue{free: 1}, time.Now()
		served := make(chan string, 10)
		var all sync.WaitGroup
		ask := func(ctx context.Context, name, from string) {
			all.Go(func() {
				done, err := q.Take(ctx, netip.MustParseAddr(from))
				if err == nil {
					served <- name
					time.Sleep(work)
					done()
				}
			})
			synctest.Wait()
		}
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		ask(ended, "x", "192.0.2.3")
		for _, from := range []string{"2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8::4"} {
			ask(t.Context(), "a", from)
		}
		leaving, leave := context.WithCancel(t.Context())
		ask(leaving, "x", "192.0.2.3")
		ask(leaving, "x", "192.0.2.2")
		ask(t.Context(), "b", "192.0.2.2")
		leave()
		all.Wait()
		close(served)
		var order strings.Builder
		for name := range served {
			order.WriteString(name)
		}
		if took := time.Since(began); order.String() != "aabaa" || took != 5*work+4*work {
			t.Errorf("served %s in %v", &order, took)
		}
		time.Sleep(work)
		synctest.Wait()
		if q.free != 1 || len(q.round)+q.waiting.Len() > 0 {
			t.Errorf("left over: %d cores, %v", q.free, q.round)
		}
	})
}
