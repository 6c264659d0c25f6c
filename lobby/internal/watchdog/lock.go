// Package watchdog has a lock for code that may never return. Go cannot stop a goroutine, so such code is left to run,
// and its lock is given up for good.
package watchdog

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// Limit is how long one holder may keep a Lock that somebody watches.
	Limit = 2 * time.Second
	// A watcher counts how often it has looked at the lock, and does not read the time. So a suspended machine does not
	// make a holder seem to hang.
	looks = 20
)

// A Lock is a mutex whose waiters are let go if its holder hangs. They get it in the order in which they asked.
type Lock struct {
	held    chan struct{}
	changes atomic.Uint64 // counts each taking and each release, so it is odd while the lock is held
	givenUp chan struct{}
	once    sync.Once
	onHang  func(returned <-chan struct{})
}

// New returns a Lock that calls onHang once, if a holder hangs. returned is closed if that holder returns after all.
func New(onHang func(returned <-chan struct{})) *Lock {
	return &Lock{held: make(chan struct{}, 1), givenUp: make(chan struct{}), onHang: onHang}
}

// Hold runs f under the lock, unless the lock has been given up. If f hangs, so does the caller.
func (l *Lock) Hold(f func()) {
	select {
	case l.held <- struct{}{}: // the usual case, which is quicker than a choice between two channels
	default:
		select {
		case l.held <- struct{}{}:
		case <-l.givenUp:
			return
		}
	}
	l.changes.Add(1)
	defer func() {
		l.changes.Add(1)
		<-l.held
	}()
	select {
	case <-l.givenUp:
	default:
		f()
	}
}

// Watch is Hold on another goroutine. It also returns if f or an earlier holder hangs, once onHang has been called.
// f may then still return, and write to the caller's variables.
func (l *Lock) Watch(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		l.Hold(f)
	}()
	look := time.NewTicker(Limit / looks)
	defer look.Stop()
	for seen, unchanged := l.changes.Load(), 0; unchanged < looks; unchanged++ {
		select {
		case <-done:
			return
		case <-l.givenUp:
			return
		case <-look.C:
		}
		if now := l.changes.Load(); now != seen || now%2 == 0 {
			seen, unchanged = now, -1
		}
	}
	l.once.Do(l.giveUp)
}

func (l *Lock) giveUp() {
	returned := make(chan struct{})
	l.onHang(returned)
	close(l.givenUp)
	go func() {
		l.held <- struct{}{}
		close(returned)
	}()
}
