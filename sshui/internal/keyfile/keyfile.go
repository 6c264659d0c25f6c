// Package keyfile follows a list of keys in OpenSSH's authorized_keys format while somebody edits it.
package keyfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	// maxBytes holds 350 of the largest RSA keys, and is little enough to read for every session.
	maxBytes = 256 << 10
	// maxProblems keeps a file of the wrong kind from filling the log.
	maxProblems = 20
	// watchInterval is longer than an editor takes to save, and too short for a person to do much in.
	watchInterval = 250 * time.Millisecond
)

// A File is safe for concurrent use. While it is missing or cannot be read, it has no keys.
//
// It is read whole for every question, since neither its size nor its time need change when a key is replaced.
type File struct {
	path string
	log  *slog.Logger

	mu      sync.Mutex
	content []byte
	failure string          // why the last read failed
	keys    map[string]bool // by fingerprint
	hadKeys bool            // ever
	holds   map[*hold]struct{}
}

// A hold is somebody's use of a key.
type hold struct {
	fingerprint string
	removed     func()
	missing     bool // at the last sweep
}

// Open reads the file at path, and logs its bad lines now and whenever it changes. Unless it is required, it need not
// exist yet.
func Open(path string, required bool, log *slog.Logger) (*File, error) {
	if _, err := read(path); err != nil && (required || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	f := &File{path: path, log: log.With("file", path), holds: map[*hold]struct{}{}}
	f.refresh()
	return f, nil
}

func read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxBytes {
		return nil, fmt.Errorf("%s is larger than %d kB", path, maxBytes>>10)
	}
	return content, nil
}

func (f *File) refresh() {
	content, err := read(f.path)
	failure := ""
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		failure = err.Error()
		if failure != f.failure {
			f.log.Warn("no key counts until the file can be read", "error", err)
		}
	}
	f.failure = failure
	if bytes.Equal(content, f.content) {
		return
	}
	keys, problems := parse(content)
	f.content, f.keys, f.hadKeys = content, keys, f.hadKeys || len(keys) > 0
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		f.log.Warn("a line was skipped", "error", problem)
	}
	f.log.Info("keys read", "keys", len(keys), "skipped", len(problems))
}

// Unused reports whether the file has not had a key that counts since it was opened.
func (f *File) Unused() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refresh()
	return !f.hadKeys
}

// Hold reports whether the file has the key with this fingerprint right now. If so, Watch calls removed when the key is
// taken out before ctx ends. removed must not block.
func (f *File) Hold(ctx context.Context, fingerprint string, removed func()) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refresh()
	if !f.keys[fingerprint] {
		return false
	}
	h := &hold{fingerprint: fingerprint, removed: removed}
	f.holds[h] = struct{}{}
	context.AfterFunc(ctx, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.holds, h)
	})
	return true
}

// Watch follows the file until ctx ends.
func (f *File) Watch(ctx context.Context) {
	for ticks := time.Tick(watchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			f.sweep()
		}
	}
}

// sweep ends the holds on keys that are missing for the second time running. Once is not enough: an editor that saves
// leaves the file empty or away for a moment.
func (f *File) sweep() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refresh()
	for h := range f.holds {
		missing := !f.keys[h.fingerprint]
		if missing && h.missing {
			delete(f.holds, h)
			h.removed()
		}
		h.missing = missing
	}
}

// Add appends a key, making the file if there is none. What the file has already stays as it is.
func (f *File) Add(key ssh.PublicKey, comment string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	line := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) + " " + comment
	if _, err := parseLine(line); err != nil {
		return err
	}
	content, err := read(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		line = "\n" + line
	}
	addition := []byte(line + "\n")
	keys, _ := parse(append(content, addition...))
	if !keys[ssh.FingerprintSHA256(key)] || len(content)+len(addition) > maxBytes {
		return fmt.Errorf("%s is full, or is not saved as UTF-8", f.path)
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(addition)
	return errors.Join(err, file.Sync(), file.Close())
}

// Has reports whether the key with this fingerprint was in the file when that was last read.
func (f *File) Has(fingerprint string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.keys[fingerprint]
}

// Empty reports whether the file had no key when it was last read.
func (f *File) Empty() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.keys) == 0
}
