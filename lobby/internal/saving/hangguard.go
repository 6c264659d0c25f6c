package saving

import (
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"syscall"
	"time"
)

// maxWait is how long anybody waits for a Store. A disk that takes longer is taken to hang.
const maxWait = 3 * time.Second

// errHangs is the result of waiting for a Store in vain.
var errHangs = errors.New("the disk, or whatever keeps the data, does not answer")

// A HangGuard bounds the wait for work that may hang, and how much such work there is at once. A system call cannot be
// interrupted, so work that is given up on goes on, and keeps its place until it ends.
type HangGuard struct {
	slots     chan struct{}
	abandoned atomic.Int32
}

// NewHangGuard returns a HangGuard for so much work at once.
func NewHangGuard(slots int) *HangGuard { return &HangGuard{slots: make(chan struct{}, slots)} }

// hangs reports whether any work that was given up on has yet to end.
func (g *HangGuard) hangs() bool { return g.abandoned.Load() > 0 }

// do waits for a place and then for work, for at most maxWait in all.
func (g *HangGuard) do(work func()) error {
	limit := time.NewTimer(maxWait)
	defer limit.Stop()
	select {
	case g.slots <- struct{}{}:
	case <-limit.C:
		return errHangs
	}
	done := make(chan struct{})
	go func() {
		work()
		<-g.slots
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
		return errHangs
	}
}

// Read is do for work that has a result. A panic, as over a damaged store, becomes its error.
func Read[T any](g *HangGuard, read func() (T, error)) (none T, err error) {
	var value T
	var failure error
	err = g.do(func() {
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

// Cause returns a Store's error as hosts are shown it: in plain words, and without the server's paths, which are for
// its log.
func Cause(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return errors.New("the server's disk is full")
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
