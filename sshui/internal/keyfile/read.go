package keyfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"
)

const (
	// readWait is the longest that anybody waits for one read. A healthy disk is a thousand times faster.
	readWait = time.Second
	// maxProblems keeps a file of the wrong kind from filling the log.
	maxProblems = 20
)

var errSlow = fmt.Errorf("the disk has not answered for %v", readWait)

// refresh returns when the keys come from a read that began after the call, or a read is overdue. There is one read
// at a time, so a disk that hangs holds one goroutine, and once the read is overdue nobody waits for it.
func (f *File) refresh() {
	for range 2 { // the read under way may have begun before a change
		reading, isNew := f.startRead()
		<-reading.Done()
		if isNew || errors.Is(reading.Err(), context.DeadlineExceeded) {
			return
		}
	}
}

// startRead starts a read, unless a read is under way.
func (f *File) startRead() (reading context.Context, isNew bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.reading != nil {
		return f.reading, false
	}
	reading, done := context.WithTimeout(context.Background(), readWait)
	f.reading = reading
	context.AfterFunc(reading, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.reading == reading {
			f.fail(errSlow)
		}
	})
	go func() {
		defer done()
		content, err := f.read()
		f.mu.Lock()
		defer f.mu.Unlock()
		f.reading = nil
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			f.fail(err)
		} else {
			f.take(content)
		}
	}()
	return reading, true
}

// fail logs a warning, unless the last read failed for the same cause.
func (f *File) fail(err error) {
	if err.Error() != f.failure {
		f.failure = err.Error()
		f.log.Warn("the file cannot be read, so the keys last read still count", "error", err)
	}
}

// take replaces the keys with the keys in content.
func (f *File) take(content []byte) {
	if f.failure != "" {
		f.failure = ""
		f.log.Info("the file can be read again")
	}
	if bytes.Equal(content, f.content) {
		return
	}
	keys, problems := parse(content)
	f.keys.Store(&keys)
	f.content, f.hadKeys = content, f.hadKeys || len(keys) > 0
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		f.log.Warn("a line was skipped", "error", problem)
	}
	f.log.Info("keys read", "keys", len(keys), "skipped", len(problems))
}
