package saving

import (
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"
)

// MaxWait is how long anybody waits for a Store. A disk that takes longer is taken to hang.
const MaxWait = 3 * time.Second

// ErrHangs is the result of waiting for a Store in vain.
var ErrHangs = errors.New("the disk, or whatever keeps the data, does not answer")

// A Gate bounds the wait for work that may hang, and how much such work there is at once. A system call cannot be
// interrupted, so work that is given up on goes on, and keeps its place until it ends.
type Gate struct {
	places    chan struct{}
	abandoned atomic.Int32
}

// NewGate returns a Gate for so much work at once.
func NewGate(places int) *Gate { return &Gate{places: make(chan struct{}, places)} }

// Hangs reports whether any work that was given up on has yet to end.
func (g *Gate) Hangs() bool { return g.abandoned.Load() > 0 }

// Do waits for a place and then for work, for at most MaxWait in all.
func (g *Gate) Do(work func()) error {
	limit := time.NewTimer(MaxWait)
	defer limit.Stop()
	select {
	case g.places <- struct{}{}:
	case <-limit.C:
		return ErrHangs
	}
	done := make(chan struct{})
	go func() {
		work()
		<-g.places
		close(done)
	}()
	select {
	case <-done:
		return nil
	case <-limit.C:
		g.abandoned.Add(1)
		go func() {
			<-done
			g.abandoned.Add(-1)
		}()
		return ErrHangs
	}
}

// Read is Do for work that has a result. A panic, as over a damaged store, becomes its error.
func Read[T any](g *Gate, read func() (T, error)) (none T, err error) {
	var value T
	var failure error
	err = g.Do(func() {
		defer func() {
			if fault := recover(); fault != nil {
				failure = fmt.Errorf("%.100v", fault)
			}
		}()
		value, failure = read()
	})
	if err != nil {
		return none, err
	}
	return value, failure
}

// Cause returns a Store's error as hosts are shown it: without the server's paths, which are for its log.
func Cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
