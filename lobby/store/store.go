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
	"sallyport/lobby/internal/saving"
	"sallyport/match/replay"
)

const fileName, replaysName = "store.db", "replays"

var (
	metaBucket, formatKey = []byte("meta"), []byte("format")

	roomsBucket, bansBucket, matchesBucket = []byte("rooms"), []byte("bans"), []byte("matches")
)

// A Store implements lobby.Store.
type Store struct {
	db        *bolt.DB
	file      fs.FileInfo
	snapshots *saving.Gate
	used      atomic.Int64 // replays.total, for those who must not wait for a save

	mu      sync.Mutex
	replays *replayFiles
	index   *history.Index
}

// Open opens the store in dir, or makes one. Its history takes at most limit bytes, and with 0 none is kept. If the
// store cannot be used, nothing in it is changed.
func Open(dir string, limit int64) (*Store, error) {
	path := filepath.Join(dir, fileName)
	if err := os.MkdirAll(filepath.Join(dir, replaysName), 0o700); err != nil {
		return nil, err
	}
	db, err := openFile(path)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, index: new(history.Index), snapshots: saving.NewGate(1)}
	matches, err := s.Matches()
	if err == nil {
		s.file, err = os.Stat(path)
	}
	if err == nil {
		s.replays, err = openReplayFiles(filepath.Join(dir, replaysName), limit, matches)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	for id, record := range matches {
		s.index.Put(id, record)
	}
	s.used.Store(s.replays.total)
	return s, nil
}

// Used returns how many bytes the history takes.
func (s *Store) Used() int64 { return s.used.Load() }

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
func (s *Store) Matches() (lobby.Records, error) { return s.read(matchesBucket) }

// Itself lets the lobby tell s from a store that embeds it.
func (s *Store) Itself() lobby.Store { return s }

// FindMatches lets the lobby read only the matches that it is asked for.
func (s *Store) FindMatches(keys ...history.Key) (lobby.Records, error) {
	s.mu.Lock()
	ids := s.index.Find(keys...)
	s.mu.Unlock()
	found := lobby.Records{}
	return found, s.db.View(func(tx *bolt.Tx) error {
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
	err = s.db.View(func(tx *bolt.Tx) error {
		records, err = readBucket(tx, bucket)
		return err
	})
	return records, err
}

// Each value ends with a checksum of its key and its record, since bbolt has one only for its own bookkeeping. A
// bucket's sequence number is its count of records.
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
	evicted := s.replays.excess(changes.Parts, s.index)
	matches := lobby.Records{}
	unwritten := s.replays.write(changes.Parts, evicted)
	if unwritten == nil {
		maps.Copy(matches, changes.Matches)
	}
	for _, id := range evicted {
		matches[id] = nil
	}
	err := s.db.Update(func(tx *bolt.Tx) error {
		return errors.Join(
			write(tx, roomsBucket, changes.Rooms), write(tx, bansBucket, changes.Bans), write(tx, matchesBucket, matches))
	})
	if err == nil {
		s.replays.forget(evicted...)
		for id, record := range matches {
			s.index.Put(id, record)
		}
	}
	if err = cmp.Or(err, unwritten); err != nil {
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

// has reports whether the history has a match. If that cannot be told, it may.
func (s *Store) has(id string) (found bool) {
	err := s.db.View(func(tx *bolt.Tx) error {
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
