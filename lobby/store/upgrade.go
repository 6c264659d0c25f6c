package store

import (
	"errors"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"sallyport/lobby/internal/record"
)

// upgrade brings a store of format 1 to today's, which has a limit on record and no address in its history. It is one
// transaction, so a crash leaves the store whole, in either format.
func (s *Store) upgrade(limit int64) error {
	var format int
	err := s.view(func(tx *bolt.Tx) (err error) {
		format, err = readFormat(tx)
		return err
	})
	if err != nil || format == record.Format {
		return err
	}
	return s.update(func(tx *bolt.Tx) error {
		matches, err := readBucket(tx, matchesBucket)
		if err != nil {
			return err
		}
		shares := record.NewShares()
		for id, encoded := range matches {
			matches[id] = record.UpgradeMatch(encoded, shares)
		}
		return errors.Join(write(tx, matchesBucket, matches), putFormat(tx), putLimit(tx, limit))
	})
}

func putFormat(tx *bolt.Tx) error {
	return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(record.Format)))
}
