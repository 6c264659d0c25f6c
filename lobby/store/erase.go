package store

import (
	"bytes"
	"os"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// An eraser overwrites the free pages of a bbolt file with zeros. bbolt leaves the old copy of a record in such a page
// until it needs the page again, so a deleted address would stay in the file.
type eraser struct {
	file *os.File
	// readers is held by every transaction that only reads, since it may use pages that have become free meanwhile.
	readers sync.RWMutex
	blank   []bool // by page: it was free, and erased, after the last transaction
}

// erase is called after each transaction that has been committed, and before the next begins. A crash cannot need the
// free pages then, since bbolt itself may write over them.
func (e *eraser) erase(db *bolt.DB) error {
	wasBlank := e.blank
	e.forgetBlankPages()
	free, err := e.freePages(db)
	if err != nil {
		return err
	}
	page, zeros := make([]byte, db.Info().PageSize), make([]byte, db.Info().PageSize)
	for id, isFree := range free {
		if !isFree || id < len(wasBlank) && wasBlank[id] {
			continue
		}
		offset := int64(id) * int64(len(page))
		_, err := e.file.ReadAt(page, offset)
		if err == nil && !bytes.Equal(page, zeros) { // filling a hole in the file would take space
			_, err = e.file.WriteAt(zeros, offset)
		}
		if err != nil {
			return err
		}
	}
	e.blank = free
	return nil
}

// forgetBlankPages is for a transaction that has failed, and may have written to any free page.
func (e *eraser) forgetBlankPages() { e.blank = nil }

// freePages reports which of the file's pages are free, once no reader uses them. A reader that begins later sees only
// the pages that are in use.
func (e *eraser) freePages(db *bolt.DB) ([]bool, error) {
	info, err := e.file.Stat()
	if err != nil {
		return nil, err
	}
	free := make([]bool, info.Size()/int64(db.Info().PageSize))
	e.readers.Lock()
	defer e.readers.Unlock()
	return free, db.View(func(tx *bolt.Tx) error {
		for id := range free {
			page, err := tx.Page(id)
			if err != nil {
				return err
			}
			free[id] = page == nil || page.Type == "free" // nil is past the last page that bbolt counts
		}
		return nil
	})
}
