package e2e

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sallyport/match/view"

	bolt "go.etcd.io/bbolt"
)

// wantRefusal checks that a server on the site's directory says one line, exits with status 1 and changes nothing.
func (s *site) wantRefusal(text string) {
	s.t.Helper()
	before, cmd := s.files(), program(s.t, "--data", s.data)
	output := launch(s.t, cmd)
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	said := output.String()
	if cmd.ProcessState.ExitCode() != 1 || strings.Count(said, "\n") != 1 || !strings.Contains(said, text) {
		s.t.Errorf("%v and %q, want %q", cmd.ProcessState, said, text)
	}
	if !maps.Equal(before, s.files()) {
		s.t.Errorf("it said %q, and changed the directory", said)
	}
}

func TestASecondServerLeavesTheFirstAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create")
	s.wantRefusal("another Sallyport is using")
	s.owner.must("lock", room.Code)
}

func TestAStoreThatCannotBeUsedIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create")
	s.stop()
	path := filepath.Join(s.data, "store.db")
	whole, err := os.ReadFile(path)
	check(t, err)

	db, err := bolt.Open(path, 0o600, nil)
	check(t, err)
	check(t, db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("99")) }))
	check(t, db.Close())
	s.wantRefusal("written by a newer Sallyport")

	for _, damaged := range [][]byte{nil, whole[:9000], bytes.ReplaceAll(whole, []byte("made_at"), []byte("made_by"))} {
		check(t, os.WriteFile(path, damaged, 0o600))
		s.wantRefusal("is damaged")
	}

	check(t, os.WriteFile(path, whole, 0o600))
	s.start()
	s.owner.must("lock", room.Code)
}
