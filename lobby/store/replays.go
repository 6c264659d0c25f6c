package store

import (
	"container/list"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sallyport/lobby"
	"sallyport/lobby/internal/history"
)

// overhead is counted for each match besides its file: its record, and the rest of the file's last block.
const overhead = 8 << 10

// replayFiles keeps the replays within their limit. It touches no file that the store has no record of.
type replayFiles struct {
	dir   string
	total int64
	byID  map[string]*list.Element
	byAge list.List // of history.Stored, the last written last
}

func openReplayFiles(dir string, matches lobby.Records) (*replayFiles, error) {
	s := &replayFiles{dir: dir, byID: map[string]*list.Element{}}
	sizes, written := map[string]int64{}, map[string]time.Time{}
	for id := range matches {
		info, err := os.Stat(s.path(id))
		if err == nil {
			sizes[id], written[id] = info.Size(), info.ModTime()
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	oldestFirst := func(a, b string) int { return written[a].Compare(written[b]) }
	for _, id := range slices.SortedFunc(maps.Keys(matches), oldestFirst) {
		s.note(id, sizes[id])
	}
	return s, nil
}

func (s *replayFiles) path(id string) string {
	return filepath.Join(s.dir, filepath.Base(id)+".replay")
}

// note notes that a file has just been written.
func (s *replayFiles) note(id string, size int64) {
	s.forget(id)
	s.byID[id], s.total = s.byAge.PushBack(history.Stored{ID: id, Bytes: size + overhead}), s.total+size+overhead
}

func (s *replayFiles) forget(ids ...string) {
	for _, id := range ids {
		if e := s.byID[id]; e != nil {
			s.total -= s.byAge.Remove(e).(history.Stored).Bytes
			delete(s.byID, id)
		}
	}
}

// excess notes parts as written, and returns the matches that must go for them to fit.
func (s *replayFiles) excess(parts []lobby.Part, index *history.Index, limit int64) (ids []string) {
	for _, part := range parts {
		if s.byID[part.ID] != nil || part.Offset == 0 {
			s.note(part.ID, int64(part.Offset+len(part.Data)))
		} else { // it made way while it was being played, and its start is gone
			ids = append(ids, part.ID)
		}
	}
	if s.total <= limit && len(s.byID) <= history.MaxMatches {
		return ids
	}
	return append(ids, index.Excess(s.all(), limit)...)
}

// all returns the files, the last written last.
func (s *replayFiles) all() []history.Stored {
	all := make([]history.Stored, 0, len(s.byID))
	for e := s.byAge.Front(); e != nil; e = e.Next() {
		all = append(all, e.Value.(history.Stored))
	}
	return all
}

// write does not wait for the disk. That is enough if the process dies; if the machine does, a replay ends earlier.
func (s *replayFiles) write(parts []lobby.Part, evicted []string) error {
	for _, id := range evicted {
		if err := os.Remove(s.path(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, part := range parts {
		if slices.Contains(evicted, part.ID) {
			continue
		}
		if err := s.writePart(part); err != nil {
			return err
		}
	}
	return nil
}

// writePart goes on if the folder or a file has been removed meanwhile. A match that has lost its start has no replay.
func (s *replayFiles) writePart(part lobby.Part) error {
	flags := os.O_WRONLY
	if part.Offset == 0 {
		flags |= os.O_CREATE
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(s.path(part.ID), flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && part.Offset > 0 {
		return nil
	}
	if err != nil {
		return err
	}
	err = file.Truncate(int64(part.Offset)) // a match that is resumed replaces the end of its file
	if err == nil {
		_, err = file.WriteAt(part.Data, int64(part.Offset))
	}
	return errors.Join(err, file.Close())
}

// discard removes what a failed save wrote of matches that the store has no record of, and may never be given again.
func (s *replayFiles) discard(parts []lobby.Part, recorded func(id string) bool) {
	for _, part := range parts {
		if !recorded(part.ID) {
			_ = os.Remove(s.path(part.ID)) // it may not have been made
			s.forget(part.ID)
		}
	}
}
