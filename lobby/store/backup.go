package store

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"

	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/saving"
)

// A snapshot is the store between two saves.
type snapshot struct {
	db      []byte           // a few megabytes at most, since the history is bounded
	replays []history.Stored // oldest first
}

// Backup adds the store's files to a tar, as they are at one moment. Saves go on meanwhile, however slowly it is read.
func (s *Store) Backup(archive *tar.Writer) error {
	taken, err := saving.Read(s.snapshots, s.snapshot)
	if err != nil {
		return err
	}
	header := &tar.Header{
		Name: fileName, Mode: 0o600, Size: int64(len(taken.db)), ModTime: time.Now().Truncate(time.Second),
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	if _, err := archive.Write(taken.db); err != nil {
		return err
	}
	// A replay only grows, so its beginning is still what it was. One that has made way since is left out.
	for _, replay := range taken.replays {
		file := s.replays.path(replay.ID)
		err := AddFile(archive, file, path.Join(replaysName, filepath.Base(file)), replay.Bytes-overhead)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (s *Store) snapshot() (taken snapshot, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.db.View(func(tx *bolt.Tx) error {
		db := bytes.NewBuffer(make([]byte, 0, tx.Size()))
		_, err := tx.WriteTo(db)
		taken = snapshot{db.Bytes(), s.replays.all()}
		return err
	})
	return taken, err
}

// AddFile adds a file to a tar under a name, as far as maxBytes. Only its owner may read it there.
func AddFile(archive *tar.Writer, path, name string, maxBytes int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// Rounded up, the time would be in the future, which tar warns of.
	written := info.ModTime().Truncate(time.Second)
	header := &tar.Header{Name: name, Mode: 0o600, Size: min(info.Size(), maxBytes), ModTime: written}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.CopyN(archive, file, header.Size)
	return err
}
