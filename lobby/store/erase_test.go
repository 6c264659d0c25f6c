package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"sallyport/lobby"
)

func fileHas(t *testing.T, dir, text string) bool {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, FileName))
	must(t, err)
	return bytes.Contains(content, []byte(text))
}

func TestWhatIsDeletedLeavesTheFileWithTheSameSave(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 1<<20)
	address := func(i int) string { return fmt.Sprintf("2001:db8:%03d::/64", i) }
	const count = 200
	all := &lobby.Changes{Rooms: lobby.Records{}, Bans: lobby.Records{}}
	for i := range count { // some records take several pages, and some keys are also in the pages above them
		all.Rooms[fmt.Sprint(i)] = bytes.Repeat([]byte(address(i)), 1+i*i%700)
		all.Bans[address(i)] = []byte(strings.Repeat(" ", 100) + address(i))
	}
	must(t, s.Save(all))
	for n := range count {
		i := n * 7 % count
		if !fileHas(t, dir, address(i)) {
			t.Fatalf("%s is gone too early", address(i))
		}
		must(t, s.Save(&lobby.Changes{
			Rooms: lobby.Records{fmt.Sprint(i): []byte("{}")}, Bans: lobby.Records{address(i): nil},
		}))
		if fileHas(t, dir, address(i)) {
			t.Fatalf("%s is still in the file", address(i))
		}
	}
	must(t, s.Close())
	must(t, Check(filepath.Join(dir, FileName)))
}

func TestWhatWasNotErasedIsInNoBackupAndGoesAtTheNextStart(t *testing.T) {
	const address = "203.0.113.9"
	dir := t.TempDir()
	s := open(t, dir, 1<<20)
	must(t, s.Save(&lobby.Changes{Rooms: lobby.Records{"room": bytes.Repeat([]byte(address), 1000)}}))
	// This is how a crash between a save and its erasing leaves the file.
	must(t, s.db.Update(func(tx *bolt.Tx) error { return write(tx, roomsBucket, lobby.Records{"room": nil}) }))
	inBackup := bytes.Contains(backUp(t, s, func(string) {})[FileName], []byte(address))
	if inBackup || !fileHas(t, dir, address) {
		t.Errorf("in the backup: %v; in the file: %v", inBackup, fileHas(t, dir, address))
	}
	must(t, s.Close())
	open(t, dir, 1<<20)
	if fileHas(t, dir, address) {
		t.Error("it is in the file after a start")
	}
}

func TestErasingSparesWhatAReaderStillUses(t *testing.T) {
	s := open(t, t.TempDir(), 1<<30)
	save := func(round int) error {
		matches := lobby.Records{}
		for i := range 300 {
			matches[fmt.Sprint(i)] = bytes.Repeat([]byte{byte(round)}, 1000)
		}
		return s.Save(&lobby.Changes{Matches: matches})
	}
	must(t, save(0))
	var group errgroup.Group
	done := make(chan struct{})
	for range 4 {
		group.Go(func() error {
			for {
				select {
				case <-done:
					return nil
				default:
				}
				_, err := s.read(matchesBucket) // which checks each record's sum, and their number
				if err != nil {
					return err
				}
			}
		})
	}
	for round := range 50 {
		must(t, save(round))
	}
	close(done)
	must(t, group.Wait())
}
