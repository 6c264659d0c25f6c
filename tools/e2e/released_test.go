package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"sallyport/tools/spec"
)

// The file is never rewritten. It holds package game, on which other people's games stand, to its results.
func TestAStoredReplayOfTagVerifies(t *testing.T) {
	t.Parallel()
	file := filepath.Join(spec.Root(), "match", "replay", "testdata", "format-2", "tag.replay")
	said := runIn(t, t.TempDir(), nil, buildTag(t, fstest.MapFS{}), "replay", "verify", file)
	const want = "8s: cy won NAME SECONDS TAGGED ann 5 1 bob 3 1 cy 8 0"
	if !strings.HasSuffix(strings.Join(strings.Fields(said), " "), want) {
		t.Errorf("it said:\n%s", said)
	}
}
