package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sallyport/tools/spec"
)

// privateFiles are what the docs' commands leave in a clone, and the same in a data directory among the source.
var privateFiles = []string{
	"sallyport.tar", "sallyport.tar.gz", "final.replay", "nodes/operators", "nodes/ssh/host_ed25519",
	"nats-data/jetstream/$G/streams/KV_sallyport_shared/msgs/1.blk", "docs/examples/tag/sallyport.tar",
	"lobby/data/store.db", "lobby/data/store.db.lock", "lobby/data/ssh/host_ed25519", "lobby/data/tls/account.key",
	"lobby/data/tls/play.example.com.pem", "lobby/data/replays/k3v9x2mq7d4hbn6e.replay", "ssh/host_ed25519", "store.db",
}

func usedClone(t *testing.T) string {
	need(t, "git")
	clone := cloneTagged(t, "v1.0.0")
	for _, name := range privateFiles {
		path := filepath.Join(clone, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte("private"), 0o600))
	}
	return clone
}

func TestGitIgnoresPrivateFilesButNoTestData(t *testing.T) {
	t.Parallel()
	clone := usedClone(t)
	ignored := runIn(t, clone, nil, append([]string{"git", "check-ignore"}, privateFiles...)...)
	if !slices.Equal(strings.Fields(ignored), privateFiles) {
		t.Errorf("git ignores only:\n%s", ignored)
	}
	// The clone was made by git add, which leaves out whatever is ignored.
	for _, name := range []string{"lobby/store/testdata/format-1/store.db", "match/replay/testdata/format-2/pong.replay"} {
		_, err := os.Stat(filepath.Join(clone, name))
		check(t, err)
	}
}

func TestDockersContextBuildsAndHasNothingPrivate(t *testing.T) {
	t.Parallel()
	clone, context := usedClone(t), t.TempDir()
	runIn(t, clone, nil, "git", "read-tree", "--empty")
	for name := range strings.Lines(runIn(t, clone, nil, "git", "ls-files", "--others", "-X", ".dockerignore")) {
		name = strings.TrimSpace(name)
		if slices.Contains(privateFiles, name) {
			t.Errorf("%s goes into the build", name)
		}
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(context, name)), 0o700))
		check(t, os.Rename(filepath.Join(clone, name), filepath.Join(context, name)))
	}
	runIn(t, context, []string{"CGO_ENABLED=0"}, "go", "build", "-trimpath", "-o", filepath.Join(clone, "built"), ".")
}

func TestTheDockerfileHasTheGoThatTheModuleNeeds(t *testing.T) {
	module, err := os.ReadFile(filepath.Join(spec.Root(), "go.mod"))
	check(t, err)
	release := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindSubmatch(module)[1]
	beforeGoRuns, _, _ := strings.Cut(deployFile(t, "Dockerfile"), "\nRUN ")
	for _, want := range []string{"\nFROM golang:" + string(release) + " ", "\nENV GOTOOLCHAIN=auto"} {
		if !strings.Contains(beforeGoRuns, want) {
			t.Errorf("the Dockerfile lacks %q before its first command", want)
		}
	}
}
