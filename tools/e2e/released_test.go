package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"sallyport/tools/spec"
)

// The replay and the first tag's source are never rewritten. They hold package game, on which other people's games
// stand, to its names and its results.
func TestAStoredReplayOfTagVerifies(t *testing.T) {
	t.Parallel()
	file := filepath.Join(spec.Root(), "match", "replay", "testdata", "format-2", "tag.replay")
	for name, source := range map[string]fs.FS{"first": os.DirFS("testdata/first-tag"), "present": fstest.MapFS{}} {
		said := runIn(t, t.TempDir(), nil, buildTag(t, source), "replay", "verify", file)
		const want = "8s: cy won NAME SECONDS TAGGED ann 5 1 bob 3 1 cy 8 0"
		if !strings.HasSuffix(strings.Join(strings.Fields(said), " "), want) {
			t.Errorf("the %s tag said:\n%s", name, said)
		}
	}
}
