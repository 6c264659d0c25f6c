package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	bolt "go.etcd.io/bbolt"

	"sallyport/lobby"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/record"
)

func copyOfFormat1(t *testing.T) (dir string) {
	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format-1-teams")))
	return dir
}

// readRaw returns the format and the buckets of a store that is closed.
func readRaw(t *testing.T, dir string) (format int, buckets map[string]lobby.Records) {
	db, err := bolt.Open(filepath.Join(dir, FileName), 0, &bolt.Options{ReadOnly: true})
	must(t, err)
	defer db.Close()
	buckets = map[string]lobby.Records{}
	must(t, db.View(func(tx *bolt.Tx) error {
		for _, name := range [][]byte{roomsBucket, bansBucket, matchesBucket} {
			buckets[string(name)], err = readBucket(tx, name)
			must(t, err)
		}
		format, err = readFormat(tx)
		return err
	}))
	return format, buckets
}

func TestTheUpgradeTakesTheAddressesOutOfTheHistoryAndNothingElse(t *testing.T) {
	const ofAClosedRoom = "203.0.113.77"
	dir := copyOfFormat1(t)
	_, before := readRaw(t, dir)
	if !fileHas(t, dir, ofAClosedRoom) {
		t.Fatal("the test data lacks the address")
	}
	must(t, open(t, dir, 1<<20).Close())
	format, after := readRaw(t, dir)
	if format != record.Format || fileHas(t, dir, ofAClosedRoom) || fileHas(t, dir, "started_from") {
		t.Errorf("the file has format %d, and may have an address", format)
	}
	if !reflect.DeepEqual(before["rooms"], after["rooms"]) || !reflect.DeepEqual(before["bans"], after["bans"]) {
		t.Error("the rooms or the bans have changed")
	}
	pairs, shares := map[[2]any]bool{}, map[any]bool{}
	for id := range before["matches"] {
		var old, upgraded map[string]any
		must(t, json.Unmarshal(before["matches"][id], &old))
		must(t, json.Unmarshal(after["matches"][id], &upgraded))
		pairs[[2]any{old["started_from"], upgraded["share"]}], shares[upgraded["share"]] = true, true
		delete(old, "started_from")
		delete(upgraded, "share")
		if !reflect.DeepEqual(old, upgraded) {
			t.Errorf("%v has become %v", old, upgraded)
		}
	}
	if len(pairs) != 2 || len(shares) != 2 {
		t.Errorf("the two addresses have the labels %v", pairs)
	}
}

func TestOnlyLimitHistoryDeletesToFitALimit(t *testing.T) {
	dir := copyOfFormat1(t)
	want := func(s *Store, limit int64, count int) {
		t.Helper()
		must(t, s.Save(&lobby.Changes{}))
		matches, _ := s.Matches()
		files, _ := filepath.Glob(filepath.Join(dir, ReplaysName, "*"))
		if _, inForce := s.HistorySize(); inForce != limit || len(matches) != count || len(files) != count {
			t.Errorf("the limit is %d, with %d matches and %d files", inForce, len(matches), len(files))
		}
		must(t, s.Close())
	}
	want(open(t, dir, 0), history.DefaultLimit, 3) // format 1 has no limit on record
	want(open(t, dir, 1), history.DefaultLimit, 3)
	s := open(t, dir, 1)
	must(t, s.LimitHistory(0))
	want(s, 0, 0)
	want(open(t, dir, history.DefaultLimit), 0, 0)
}

func TestAHistoryOfFormat1ThatIsOverTheDefaultGetsRoom(t *testing.T) {
	dir := copyOfFormat1(t)
	must(t, os.Truncate(filepath.Join(dir, ReplaysName, "fuca7s8a9xnbes8q.replay"), 600e6))
	if _, limit := open(t, dir, history.DefaultLimit).HistorySize(); limit != 768e6 {
		t.Errorf("the limit is %d", limit)
	}
}

func TestANewStoreWithTheLimit0KeepsNothing(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	addMatch(t, s, "a", 1)
	matches, _ := s.Matches()
	if file, _ := s.Replay("a"); len(matches) != 0 || file != nil {
		t.Errorf("it has %q and %q", matches, file)
	}
}
