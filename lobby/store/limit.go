package store

import (
	"errors"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"sallyport/lobby"
)

// HistorySize returns how many bytes the history takes, and how many it may.
func (s *Store) HistorySize() (used, limit int64) { return s.used.Load(), s.limit.Load() }

// LimitHistory gives the history another limit, which the store remembers, and deletes the matches that do not fit.
func (s *Store) LimitHistory(limit int64) error {
	s.mu.Lock()
	err := s.update(func(tx *bolt.Tx) error { return putLimit(tx, limit) })
	if err == nil {
		s.limit.Store(limit)
		err = s.eraser.erase(s.db)
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	return s.Save(&lobby.Changes{})
}

// putLimit gives the limit a checksum, since a wrong digit would delete matches.
func putLimit(tx *bolt.Tx, limit int64) error {
	return tx.Bucket(metaBucket).Put(limitKey, seal(limitKey, strconv.AppendInt(nil, limit, 10)))
}

func readLimit(tx *bolt.Tx) (int64, error) {
	text, sound := unseal(limitKey, tx.Bucket(metaBucket).Get(limitKey))
	if !sound {
		return 0, errors.New("the limit of its history is missing, or has a wrong checksum")
	}
	return strconv.ParseInt(string(text), 10, 64)
}
