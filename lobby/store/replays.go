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
)

// overhead is counted for each match besides its file: its record, and the rest of the file's last block.
const overhead = 8 << 10

// maxMatches bounds the history however small its matches are, since an operator's list reads all of them.
const maxMatches = 5000

// replayFiles keeps the replays within their limit. It touches no file that the store has no record of.
type replayFiles struct {
	dir          string
	limit, total int64
	byID         map[string]*list.Element
	byAge        list.List // of replayFile, the last written last
}

type replayFile struct {
	id   string
	size int64
}

func openReplayFiles(dir string, limit int64, matches lobby.Records) (*replayFiles, error) {
	s := &replayFiles{dir: dir, limit: limit, byID: map[string]*list.Element{}}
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
	s.byID[id], s.total = s.byAge.PushBack(replayFile{id, size}), s.total+size+overhead
}

func (s *replayFiles) forget(ids ...string) {
	for _, id := range ids {
		if e := s.byID[id]; e != nil {
			s.total -= s.byAge.Remove(e).(replayFile).size + overhead
			delete(s.byID, id)
		}
	}
}

// excess notes parts as written, and returns the oldest matches that must go for them to fit.
func (s *replayFiles) excess(parts []lobby.Part) (ids []string) {
	for _, part := range parts {
		if s.byID[part.ID] != nil || part.Offset == 0 {
			s.note(part.ID, int64(part.Offset+len(part.Data)))
		} else { // it made way while it was being played, and its start is gone
			ids = append(ids, part.ID)
		}
	}
	total, count := s.total, len(s.byID)
	for e := s.byAge.Front(); e != nil && (total > s.limit || count > maxMatches); e = e.Next() {
		file := e.Value.(replayFile)
		ids, total, count = append(ids, file.id), total-file.size-overhead, count-1
	}
	return ids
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
		file, err := os.OpenFile(s.path(part.ID), os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_, err = file.WriteAt(part.Data, int64(part.Offset))
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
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
