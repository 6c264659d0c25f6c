// Package keyfile follows a list of keys in OpenSSH's authorized_keys format while somebody edits it.
package keyfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"sallyport/arenas/userfile"
)

const (
	// maxBytes holds 350 of the largest RSA keys, and is little enough to read for every session.
	maxBytes = 256 << 10
	// watchInterval is longer than an editor takes to save, and too short for a person to do much in.
	watchInterval = 250 * time.Millisecond
)

// A File is safe for concurrent use. While it is missing it has no keys. While it cannot be read, or a read hangs, it
// has the keys last read.
//
// Hold and Unused read the file again, since neither its size nor its time need change when a key is replaced.
type File struct {
	path string
	log  *slog.Logger
	read func() ([]byte, error)
	keys atomic.Pointer[keySet]

	mu      sync.Mutex      // is never held while waiting for the disk
	reading context.Context // of the read under way, if any; it ends with the read, or after readWait
	content []byte
	failure string // why the last read failed
	hadKeys bool   // at any time since Open
	holds   map[*hold]struct{}
}

// A hold is somebody's use of a key.
type hold struct {
	fingerprint string
	removed     func()
	missing     bool // at the last check
}

// Open reads the file at path, and logs its bad lines now and whenever it changes. Unless it is required, it need not
// exist yet.
func Open(path string, required bool, log *slog.Logger) (*File, error) {
	f := &File{path: path, log: log.With("file", path), holds: map[*hold]struct{}{}}
	f.read = func() ([]byte, error) { return userfile.Read(path, maxBytes) }
	f.keys.Store(&keySet{})
	content, err := f.read()
	if err != nil && (required || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	f.take(content)
	return f, nil
}

// Has reports whether the keys last read have this fingerprint. It never waits.
func (f *File) Has(fingerprint string) bool {
	_, has := (*f.keys.Load())[fingerprint]
	return has
}

// Empty reports whether the file had no key when it was last read. It never waits.
func (f *File) Empty() bool { return len(*f.keys.Load()) == 0 }

// NoTouch reports whether the keys last read have this key marked no-touch-required. It never waits.
func (f *File) NoTouch(fingerprint string) bool { return (*f.keys.Load())[fingerprint].noTouch }

// Comments returns the comments of the keys last read, by fingerprint. It never waits.
func (f *File) Comments() map[string]string {
	comments := map[string]string{}
	for fingerprint, o := range *f.keys.Load() {
		comments[fingerprint] = o.comment
	}
	return comments
}

// Comment returns a key's comment, or "" if the key has no comment or is not listed. It never waits.
func (f *File) Comment(fingerprint string) string { return (*f.keys.Load())[fingerprint].comment }

// Unused reports whether the file has not had a key that counts since it was opened.
func (f *File) Unused() bool {
	f.refresh()
	f.mu.Lock()
	defer f.mu.Unlock()
	return !f.hadKeys
}

// Hold reports whether the file has the key with this fingerprint right now. If so, Watch calls removed when the key is
// taken out before ctx ends. removed must not block.
func (f *File) Hold(ctx context.Context, fingerprint string, removed func()) bool {
	f.refresh()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.Has(fingerprint) {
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
	ticks := time.Tick(watchInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			f.endMissingHolds()
		}
	}
}

// endMissingHolds ends the holds on keys that are missing for the second time running. Once is not enough: an
// editor that saves leaves the file empty or missing for a moment.
func (f *File) endMissingHolds() {
	f.refresh()
	f.mu.Lock()
	defer f.mu.Unlock()
	for h := range f.holds {
		missing := !f.Has(h.fingerprint)
		if missing && h.missing {
			delete(f.holds, h)
			h.removed()
		}
		h.missing = missing
	}
}

// Add appends a key, and makes the file if it is missing. What the file has already stays as it is.
func (f *File) Add(key ssh.PublicKey) error {
	line := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
	if _, _, err := parseKey(line); err != nil {
		return err
	}
	content, err := f.read()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		line = "\n" + line
	}
	addition := []byte(line + "\n")
	keys, _ := parse(append(content, addition...))
	if _, counts := keys[ssh.FingerprintSHA256(key)]; !counts || len(content)+len(addition) > maxBytes {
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
