package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"sallyport/lobby/internal/record"
)

// lockWait lets a server start while the previous server is still on its way out.
const lockWait = 4 * time.Second

var errNewer = errors.New("was written by a newer Sallyport")

// openFile also returns the file that bbolt has opened.
func openFile(path string) (db *bolt.DB, file *os.File, err error) {
	options := &bolt.Options{Timeout: lockWait, OpenFile: func(name string, flag int, mode os.FileMode) (*os.File, error) {
		opened, err := os.OpenFile(name, flag, mode)
		file = opened
		return opened, err
	}}
	err = Check(path)
	if err == nil {
		err = guard(func() (err error) {
			db, err = bolt.Open(path, 0o600, options)
			return err
		})
	}
	_, denied := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil || denied:
		return db, file, err
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, nil, fmt.Errorf("another Sallyport is using %s; stop it, or give this one its own --data", path)
	case errors.Is(err, errNewer):
		return nil, nil, fmt.Errorf("the store %s %w; run that one, or give this one its own --data", path, err)
	}
	return nil, nil, fmt.Errorf("the store %s is damaged (%w) and has been left as it is; "+
		"restore a backup with restore --move-aside, or move it away to start without rooms, bans and history", path, err)
}

// Check reads all of a store's file, and returns why this program could not use it.
func Check(path string) error { return guard(func() error { return inspect(path) }) }

// InUse reports whether a server has the store's file open. It waits for a server that is on its way out.
func InUse(path string) bool {
	err := guard(func() error {
		db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: lockWait})
		if err != nil {
			return err
		}
		return db.Close()
	})
	return errors.Is(err, bolterrors.ErrTimeout)
}

// create makes the file under another name first, so that a crash or a full disk leaves no half of a store. The lock
// keeps it from replacing a store that another process has just made.
func create(path string, limit int64) error {
	lock := flock.New(filepath.Join(filepath.Dir(path), LockName))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := path + "." + strconv.Itoa(os.Getpid())
	defer os.Remove(draft)
	db, err := bolt.Open(draft, 0o600, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		for _, name := range [][]byte{metaBucket, roomsBucket, bansBucket, matchesBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return errors.Join(putFormat(tx), putLimit(tx, limit))
	})
	err = errors.Join(err, db.Close())
	if err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// guard turns bbolt's ways of meeting a damaged file, a panic and a fault in its memory map, into an error.
func guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%.100v", fault)
		}
	}()
	return f()
}

// inspect reads all of the file, without the right to change it.
func inspect(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		return errors.New("it is empty")
	}
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: lockWait, PreLoadFreelist: true})
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error {
		info, err := os.Stat(path)
		if err != nil || tx.Size() > info.Size() { // it may have grown while this waited
			return errors.New("it is cut short")
		}
		format, err := readFormat(tx)
		if err == nil && format > 1 {
			_, err = readLimit(tx)
		}
		if err != nil {
			return err
		}
		for _, name := range [][]byte{roomsBucket, bansBucket, matchesBucket} {
			if _, err := readBucket(tx, name); err != nil {
				return err
			}
		}
		return checkPages(tx)
	})
}

// checkPages comes last, since bbolt checks on a goroutine of its own, where a fault could not be caught.
func checkPages(tx *bolt.Tx) (first error) {
	// bbolt would count through a page's length, even a length of billions.
	for id, pages := 0, int(tx.Size())/tx.DB().Info().PageSize; id < pages; id++ {
		page, err := tx.Page(id)
		if err == nil && page.Type != "free" {
			id += page.OverflowCount
		}
		if err != nil || id >= pages {
			return errors.New("a page runs past its end")
		}
	}
	for err := range tx.Check() {
		first = cmp.Or(first, err)
	}
	return first
}

func readFormat(tx *bolt.Tx) (int, error) {
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return 0, errors.New("it has no format version")
	}
	format, err := strconv.Atoi(string(meta.Get(formatKey)))
	switch {
	case err != nil || format < 1:
		return 0, errors.New("it has no format version")
	case format > record.Format:
		return 0, fmt.Errorf("%w: it has format %d, and this one reads %d", errNewer, format, record.Format)
	}
	return format, nil
}
