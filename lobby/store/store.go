// Package store keeps a lobby's rooms, bans and history in a directory: the records in a bbolt file, and each replay in
// a file of its own, since a bbolt file never shrinks. docs/replays.md has the layout.
package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"

	"sallyport/arenas/userfile"
	"sallyport/lobby"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/saving"
	"sallyport/match/replay"
)

// What a store has in its directory.
const (
	FileName    = "store.db"
	LockName    = FileName + ".lock"
	ReplaysName = "replays"
)

var (
	metaBucket, formatKey, limitKey = []byte("meta"), []byte("format"), []byte("history limit")

	roomsBucket, bansBucket, matchesBucket = []byte("rooms"), []byte("bans"), []byte("matches")
)

// A Store implements lobby.Store.
type Store struct {
	db        *bolt.DB
	file      fs.FileInfo
	isNew     bool
	snapshots *saving.HangGuard
	backups   sync.Map     // its keys are the snapshots that are being sent
	used      atomic.Int64 // replays.total, for callers that must not wait for a save
	limit     atomic.Int64

	mu      sync.Mutex
	eraser  eraser
	replays *replayFiles
	index   *history.Index
}

// Open opens the store in dir, or makes it. A new store's history takes at most limit bytes, and with 0 none is kept.
// Afterwards only LimitHistory changes the limit. If the store cannot be used, nothing in it is changed.
func Open(dir string, limit int64) (*Store, error) {
	err := os.MkdirAll(filepath.Join(dir, ReplaysName), 0o700)
	if err != nil {
		return nil, err
	}
	s, path := &Store{index: new(history.Index), snapshots: saving.NewHangGuard(1)}, filepath.Join(dir, FileName)
	_, err = os.Stat(path)
	s.isNew = errors.Is(err, fs.ErrNotExist)
	if s.isNew {
		err = create(path, limit)
		if err != nil {
			return nil, fmt.Errorf("cannot make the store %s: %w", path, err)
		}
	}
	s.db, s.eraser.file, err = openFile(path)
	if err != nil {
		return nil, err
	}
	err = s.load(dir, limit)
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func (s *Store) load(dir string, firstLimit int64) (err error) {
	s.file, err = s.eraser.file.Stat()
	if err != nil {
		return err
	}
	matches, err := s.read(matchesBucket)
	if err != nil {
		return err
	}
	s.replays, err = openReplayFiles(filepath.Join(dir, ReplaysName), matches)
	if err != nil {
		return err
	}
	s.used.Store(s.replays.total)
	err = s.upgrade(history.FirstLimit(firstLimit, s.replays.total))
	if err != nil {
		return fmt.Errorf("cannot bring the store %s to format %d: %w", s.db.Path(), record.Format, err)
	}
	_ = s.eraser.erase(s.db) // a full disk must not keep the server from starting, and every save tries again
	return s.view(func(tx *bolt.Tx) error {
		matches, unread := readBucket(tx, matchesBucket)
		for id, encoded := range matches {
			s.index.Put(id, encoded)
		}
		limit, err := readLimit(tx)
		s.limit.Store(limit)
		return errors.Join(unread, err)
	})
}

// IsNew reports whether Open found no store, and made a new store.
func (s *Store) IsNew() bool { return s.isNew }

func (s *Store) view(read func(*bolt.Tx) error) error {
	s.eraser.readers.RLock()
	defer s.eraser.readers.RUnlock()
	return s.db.View(read)
}

// update commits a transaction. The caller holds mu, and after a success calls erase before it gives mu up.
func (s *Store) update(change func(*bolt.Tx) error) error {
	err := s.db.Update(change)
	if err != nil {
		s.eraser.forgetBlankPages()
	}
	return err
}

// Close lets another process have the store.
func (s *Store) Close() error { return s.db.Close() }

// Load implements lobby.Store.
func (s *Store) Load() (rooms, bans lobby.Records, err error) {
	rooms, err = s.read(roomsBucket)
	if err == nil {
		bans, err = s.read(bansBucket)
	}
	return rooms, bans, err
}

// Matches implements lobby.Store.
func (s *Store) Matches(keys ...string) (lobby.Records, error) {
	s.mu.Lock()
	ids := s.index.Find(keys...)
	s.mu.Unlock()
	found := lobby.Records{}
	return found, s.view(func(tx *bolt.Tx) error {
		bucket := tx.Bucket(matchesBucket)
		take := func(id, value []byte) error {
			if record, sound := unseal(id, value); sound {
				found[string(id)] = record
			}
			return nil
		}
		if len(keys) == 0 {
			return bucket.ForEach(take)
		}
		for _, id := range ids {
			_ = take([]byte(id), bucket.Get([]byte(id))) // it never fails
		}
		return nil
	})
}

func (s *Store) read(bucket []byte) (records lobby.Records, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		records, err = readBucket(tx, bucket)
		return err
	})
	return records, err
}

// Each value ends with a checksum of its key and its record, since bbolt checks only its own bookkeeping. A bucket's
// sequence number is its count of records.
const sumBytes = 4

func seal(key, record []byte) []byte {
	sum := crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, record)
	return binary.LittleEndian.AppendUint32(slices.Clone(record), sum)
}

// unseal returns a copy of the record in a value, and whether its checksum is right.
func unseal(key, value []byte) (record []byte, sound bool) {
	length := max(len(value)-sumBytes, 0)
	sealed := seal(key, value[:length])
	return sealed[:length], slices.Equal(sealed, value)
}

func readBucket(tx *bolt.Tx, name []byte) (lobby.Records, error) {
	bucket, records := tx.Bucket(name), lobby.Records{}
	if bucket == nil {
		return nil, fmt.Errorf("its %s are missing", name)
	}
	err := bucket.ForEach(func(key, _ []byte) error {
		record, sound := unseal(key, bucket.Get(key)) // looking the key up tries the tree too
		if !sound {
			return fmt.Errorf("one of its %s has a wrong checksum", name)
		}
		records[string(key)] = record
		return nil
	})
	if err == nil && uint64(len(records)) != bucket.Sequence() {
		err = fmt.Errorf("it has %d of its %d %s", len(records), bucket.Sequence(), name)
	}
	return records, err
}

// Save implements lobby.Store. The replays go first, so that a crash leaves no match in the history without its file.
// If they do not fit, the rooms and bans may still.
func (s *Store) Save(changes *lobby.Changes) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	evicted := s.replays.excess(changes.Parts, s.index, s.limit.Load())
	if len(evicted) > 0 {
		for taken := range s.backups.Range {
			taken.(*snapshot).readBeforeDelete(s.replays, evicted)
		}
	}
	matches := lobby.Records{}
	unwritten := s.replays.write(changes.Parts, evicted)
	if unwritten == nil {
		maps.Copy(matches, changes.Matches)
	}
	for _, id := range evicted {
		matches[id] = nil
	}
	err := s.update(func(tx *bolt.Tx) error {
		return errors.Join(
			write(tx, roomsBucket, changes.Rooms), write(tx, bansBucket, changes.Bans), write(tx, matchesBucket, matches))
	})
	if err == nil {
		s.replays.forget(evicted...)
		for id, record := range matches {
			s.index.Put(id, record)
		}
		err = s.eraser.erase(s.db)
	}
	err = cmp.Or(err, unwritten)
	if err != nil {
		s.replays.discard(changes.Parts, s.has)
	}
	s.used.Store(s.replays.total)
	return cmp.Or(err, s.checkInPlace())
}

var errRemoved = errors.New("the store's file has been removed or replaced")

// checkInPlace fails if the next start would not find what has been saved. Writing to a removed file works.
func (s *Store) checkInPlace() error {
	if now, err := os.Stat(s.db.Path()); err != nil || !os.SameFile(now, s.file) {
		return &fs.PathError{Op: "save", Path: s.db.Path(), Err: errRemoved}
	}
	return nil
}

// has reports whether the history has a match. If the store cannot be read, has reports true, so that no replay is
// deleted by mistake.
func (s *Store) has(id string) (found bool) {
	err := s.view(func(tx *bolt.Tx) error {
		found = tx.Bucket(matchesBucket).Get([]byte(id)) != nil
		return nil
	})
	return found || err != nil
}

func write(tx *bolt.Tx, name []byte, records lobby.Records) (err error) {
	bucket := tx.Bucket(name)
	count := bucket.Sequence()
	for key, record := range records {
		if bucket.Get([]byte(key)) != nil {
			count--
		}
		if record == nil {
			err = bucket.Delete([]byte(key))
		} else {
			count++
			err = bucket.Put([]byte(key), seal([]byte(key), record))
		}
		if err != nil {
			return err
		}
	}
	return bucket.SetSequence(count)
}

// Replay implements lobby.Store.
func (s *Store) Replay(id string) ([]byte, error) {
	file, err := userfile.Read(s.replays.path(id), replay.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return file, err
}
