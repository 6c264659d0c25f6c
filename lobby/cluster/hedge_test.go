package cluster

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheFirstAnswerToAHedgedRequestCounts(t *testing.T) {
	const never = time.Hour
	for name, c := range map[string]struct {
		takes  []time.Duration // by try; the last holds for the rest
		winner int32
	}{
		"at once":      {[]time.Duration{0}, 1},
		"two are lost": {[]time.Duration{never, never, 0}, 3},
		"all are slow": {[]time.Duration{answerWait * 9 / 10}, 1},
		"all are lost": {[]time.Duration{never}, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), answerWait)
			defer cancel()
			var tries, dropped atomic.Int32
			winner, err := hedge(ctx, func() (int32, error) {
				try := tries.Add(1)
				time.Sleep(c.takes[min(int(try), len(c.takes))-1])
				return try, nil
			}, func(int32) { dropped.Add(1) })
			time.Sleep(2 * never)
			if winner != c.winner || errors.Is(err, context.DeadlineExceeded) != (c.winner == 0) ||
				tries.Load()-dropped.Load() != min(c.winner, 1) {
				t.Errorf("%s: try %d won with %v, and %d of %d were dropped", name, winner, err, dropped.Load(), tries.Load())
			}
		})
	}
}
