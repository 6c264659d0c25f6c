package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"sallyport/lobby"
)

// backUp returns the files of a backup, and calls meanwhile after each.
func backUp(t *testing.T, s *Store, meanwhile func(name string)) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	must(t, s.Backup(func(file File) error {
		files[file.Name] = file.Content
		meanwhile(file.Name)
		return nil
	}))
	return files
}

func addMatch(t *testing.T, s *Store, id string, size int) {
	t.Helper()
	must(t, s.Save(&lobby.Changes{
		Matches: lobby.Records{id: []byte("x")}, Parts: []lobby.Part{{ID: id, Data: bytes.Repeat([]byte(id[:1]), size)}},
	}))
}

func TestABackupHasTheReplaysThatMakeWayMeanwhile(t *testing.T) {
	s := open(t, t.TempDir(), 3*(overhead+4))
	for _, id := range []string{"a", "b", "c"} {
		addMatch(t, s, id, 4)
	}
	var order []string
	files := backUp(t, s, func(name string) {
		order = append(order, name)
		for i := range 3 {
			addMatch(t, s, fmt.Sprint("new", len(order), i), 4)
		}
	})
	got := fmt.Sprintf("%s %s %s", order, files["replays/b.replay"], files["replays/c.replay"])
	if got != "[replays/a.replay replays/b.replay replays/c.replay store.db] bbbb cccc" {
		t.Errorf("the backup has %s", got)
	}
}

func TestABackupThatIsOvertakenTooFarFails(t *testing.T) {
	s := open(t, t.TempDir(), 1<<30)
	for id, size := range map[string]int{"a": maxReadAhead/2 + 1, "b": maxReadAhead/2 + 1, "c": maxReadAhead/2 + 1} {
		addMatch(t, s, id, size)
	}
	err := s.Backup(func(File) error { return s.LimitHistory(0) })
	if !errors.Is(err, errOvertaken) {
		t.Errorf("got %v", err)
	}
}

func TestABackupFailsWithoutItsStoreIfAReplayCannotBeRead(t *testing.T) {
	s := open(t, t.TempDir(), 1<<20)
	addMatch(t, s, "a", 4)
	must(t, os.Remove(s.replays.path("a")))
	if files := backUp(t, s, func(string) {}); len(files) != 1 {
		t.Errorf("a store that lacks its only replay gives %d files", len(files))
	}
	must(t, os.Mkdir(s.replays.path("a"), 0o700))
	err := s.Backup(func(file File) error {
		t.Errorf("it has %s", file.Name)
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "a replay cannot be read") {
		t.Errorf("got %v", err)
	}
}
