package sshui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/lobby/store"
	"sallyport/match/view"
)

func TestADamagedReplayIsRefusedAndOneCutShortIsServed(t *testing.T) {
	dir := t.TempDir()
	kept, err := store.Open(dir, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { kept.Close() })
	w := newWorld(t, func(c *lobby.Config) { c.Store = kept })
	owner := w.host()
	code := ask[view.JSON](t, owner, "create").Code
	w.join(code, "ann", 20)
	w.play(7 * time.Second)
	owner.Run("close " + code)
	w.tick()
	id := ask[[]lobby.Played](t, owner, "history")[0].ID
	path := filepath.Join(dir, "replays", id+".replay")
	file, err := os.ReadFile(path)
	w.must(err)

	w.must(os.WriteFile(path, file[:len(file)-15], 0o600))
	if got := owner.Run("replay " + id); got.Status != 0 || !strings.HasPrefix(got.Stdout, string(file[:100])) {
		t.Errorf("cut in a block: %+v", got)
	}
	file[100]++
	w.must(os.WriteFile(path, file, 0o600))
	if got := owner.Run("replay " + id); got.Status != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, "damaged") {
		t.Errorf("damaged: %+v", got)
	}
}
