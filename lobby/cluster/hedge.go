package cluster

import (
	"context"
	"time"
)

// hedgeEvery makes five tries within answerWait.
const hedgeEvery = 400 * time.Millisecond

// hedge opens a consumer. NATS does not answer while it elects a leader, or when it has given the consumer to a server
// that is dead. So until ctx ends, further tries are made beside the first, which may only be slow. The first answer
// counts, and drop is given what the others open.
func hedge[T any](ctx context.Context, open func() (T, error), drop func(T)) (none T, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		opened T
		err    error
	}
	answers := make(chan answer)
	for {
		go func() {
			opened, err := open()
			select {
			case answers <- answer{opened, err}:
			case <-ctx.Done():
				if err == nil {
					drop(opened)
				}
			}
		}()
		select {
		case a := <-answers:
			return a.opened, a.err
		case <-ctx.Done():
			return none, ctx.Err()
		case <-time.After(hedgeEvery):
		}
	}
}
