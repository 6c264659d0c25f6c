package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"sallyport/lobby"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, limit int64) *Store {
	t.Helper()
	s, err := Open(dir, limit)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// filled returns a directory with a store in it, the store's path, and its rooms.
func filled(t *testing.T) (dir, path string, rooms lobby.Records) {
	dir, rooms = t.TempDir(), lobby.Records{}
	for i := range 40 {
		rooms[fmt.Sprint("room", i)] = bytes.Repeat([]byte{byte('a' + i%26)}, 400)
	}
	s := open(t, dir, 1<<20)
	must(t, s.Save(&lobby.Changes{Rooms: rooms}))
	must(t, s.Close())
	return dir, filepath.Join(dir, "store.db"), rooms
}

func TestWhatIsSavedIsLoaded(t *testing.T) {
	dir, _, want := filled(t)
	s := open(t, dir, 1<<20)
	delete(want, "room3")
	changes := &lobby.Changes{
		Rooms: lobby.Records{"room3": nil}, Bans: lobby.Records{"b": []byte("ban")}, Matches: lobby.Records{"m": []byte("x")},
		Parts: []lobby.Part{{ID: "m", Data: []byte("one")}, {ID: "m", Offset: 3, Data: []byte("two")}},
	}
	must(t, s.Save(changes))
	must(t, s.Save(changes)) // as after a failure
	must(t, s.Close())
	s = open(t, dir, 1<<20)
	rooms, bans, err := s.Load()
	must(t, err)
	file, _ := s.Replay("m")
	if !reflect.DeepEqual(rooms, want) || string(bans["b"]) != "ban" || string(file) != "onetwo" {
		t.Errorf("%d rooms, bans %q, replay %q", len(rooms), bans, file)
	}
}

func TestTheOldestMatchesGoFirst(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 3*(overhead+1000))
	must(t, os.WriteFile(filepath.Join(dir, "replays", "mine.replay"), make([]byte, 1<<20), 0o600))
	add := func(id string, offset int) {
		must(t, s.Save(&lobby.Changes{
			Matches: lobby.Records{id: []byte("x")}, Parts: []lobby.Part{{ID: id, Offset: offset, Data: make([]byte, 1000)}},
		}))
	}
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		add(id, 0)
	}
	add("a", 1000) // was still being played
	matches, err := s.Matches()
	must(t, err)
	files, _ := filepath.Glob(filepath.Join(dir, "replays", "*"))
	for i := range files {
		files[i] = filepath.Base(files[i])
	}
	if got := strings.Join(files, " "); len(matches) != 3 || got != "c.replay d.replay e.replay mine.replay" {
		t.Errorf("%d matches, with the files %s", len(matches), got)
	}
}

func TestAMatchIsNotListedBeforeItsReplayIsWritten(t *testing.T) {
	dir := t.TempDir()
	s, obstacle := open(t, dir, 1<<20), filepath.Join(dir, "replays", "b.replay")
	must(t, os.MkdirAll(filepath.Join(obstacle, "full"), 0o700))
	changes := &lobby.Changes{
		Rooms: lobby.Records{"room": []byte("x")}, Matches: lobby.Records{"a": []byte("x"), "b": []byte("x")},
		Parts: []lobby.Part{{ID: "a", Data: []byte("one")}, {ID: "b", Data: []byte("two")}},
	}
	err := s.Save(changes)
	rooms, _, _ := s.Load()
	matches, _ := s.Matches()
	if stray, _ := s.Replay("a"); err == nil || len(rooms) != 1 || len(matches) != 0 || stray != nil {
		t.Errorf("%v, with %d rooms, %d matches and the file %q", err, len(rooms), len(matches), stray)
	}
	must(t, os.RemoveAll(obstacle))
	must(t, s.Save(changes))
	matches, _ = s.Matches()
	if file, _ := s.Replay("a"); len(matches) != 2 || string(file) != "one" {
		t.Errorf("then %d matches, and the file %q", len(matches), file)
	}
}

func wantUntouched(t *testing.T, dir, path, message string) {
	t.Helper()
	before, _ := os.ReadFile(path)
	_, err := Open(dir, 1<<20)
	after, _ := os.ReadFile(path)
	if err == nil || !strings.Contains(err.Error(), message) || !bytes.Equal(before, after) {
		t.Errorf("got %v, want %q; unchanged: %v", err, message, bytes.Equal(before, after))
	}
}

func TestASecondServerIsToldSo(t *testing.T) {
	t.Parallel() // it waits for the lock
	dir, path, _ := filled(t)
	open(t, dir, 1<<20)
	wantUntouched(t, dir, path, "another Sallyport is using")
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	dir, path, _ := filled(t)
	db, err := bolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, db.Update(func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put(formatKey, []byte("99")) }))
	must(t, db.Close())
	wantUntouched(t, dir, path, "written by a newer Sallyport: it has format 99")
}

func TestADamagedStoreIsLeftAlone(t *testing.T) {
	dir, path, _ := filled(t)
	whole, err := os.ReadFile(path)
	must(t, err)
	for _, damaged := range [][]byte{
		{}, []byte("not a store"), whole[:5000], whole[:3*4096], make([]byte, len(whole)),
		bytes.ReplaceAll(whole, []byte("ccccc"), []byte("cccdc")),
	} {
		must(t, os.WriteFile(path, damaged, 0o600))
		wantUntouched(t, dir, path, "is damaged")
	}
}

func TestAStoreWithAnyPageScrambledOpensWholeOrNotAtAll(t *testing.T) {
	dir, path, want := filled(t)
	whole, err := os.ReadFile(path)
	must(t, err)
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		damaged, page := bytes.Clone(whole), 2+random.IntN(12) // the first two are bbolt's to tell from a torn write
		for range 1 + random.IntN(4) {
			damaged[page*os.Getpagesize()%len(whole)+random.IntN(96)] = byte(random.Uint32())
		}
		must(t, os.WriteFile(path, damaged, 0o600))
		s, err := Open(dir, 1<<20)
		if err != nil {
			refused++
			continue
		}
		if rooms, _, err := s.Load(); err != nil || !reflect.DeepEqual(rooms, want) {
			t.Errorf("page %d: %d rooms, %v", page, len(rooms), err)
		}
		must(t, s.Close())
	}
	if refused < 50 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestAFullHistoryTakesFromTheAddressThatHasTooMuch(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 8*overhead+8)
	for i := range 30 {
		id, from := fmt.Sprint("m", i), min(i, 3)
		must(t, s.Save(&lobby.Changes{
			Matches: lobby.Records{id: fmt.Appendf(nil, `{"share": "%d"}`, from)},
			Parts:   []lobby.Part{{ID: id, Data: []byte("x")}},
		}))
		if i == 15 {
			must(t, s.Close())
			s = open(t, dir, 8*overhead+8)
		}
	}
	if matches, _ := s.Matches(); len(matches) != 8 || matches["m0"] == nil || matches["m29"] == nil {
		t.Errorf("the history has %q", matches)
	}
}

func TestSavingGoesOnWhenTheReplaysAreRemoved(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 1<<20)
	add := func(id string, offset int) {
		must(t, s.Save(&lobby.Changes{
			Matches: lobby.Records{id: []byte("x")}, Parts: []lobby.Part{{ID: id, Offset: offset, Data: []byte("one")}},
		}))
	}
	add("playing", 0)
	must(t, os.RemoveAll(filepath.Join(dir, "replays")))
	add("playing", 3)
	add("next", 0)
	add("playing", 6)
	headless, _ := s.Replay("playing")
	if whole, _ := s.Replay("next"); headless != nil || string(whole) != "one" {
		t.Errorf("the replays are %q and %q", headless, whole)
	}
}

func TestAStoreThatIsRemovedDoesNotPassForSaved(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 1<<20)
	if os.Remove(filepath.Join(dir, "store.db")) != nil {
		t.Skip("this system removes no file that is open")
	}
	if err := s.Save(&lobby.Changes{}); err == nil || !strings.Contains(err.Error(), "store.db: the store's file has") {
		t.Errorf("got %v", err)
	}
}
