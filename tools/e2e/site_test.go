package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/tools/terminal"
)

// A site is a data directory and two ports, and the server that has them at present.
type site struct {
	*server
	t                     *testing.T
	data                  string
	args                  []string
	operatorKey, ownerKey ssh.Signer
	operator, owner       user
}

func newSite(t *testing.T, args ...string) *site {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs SIGTERM, which Windows lacks")
	}
	s := &site{t: t, data: t.TempDir(), operatorKey: terminal.NewKey(t), ownerKey: terminal.NewKey(t)}
	arenas, err := filepath.Abs("testdata/arenas")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(s.data, "operators"), ssh.MarshalAuthorizedKey(s.operatorKey.PublicKey()), 0o600))
	s.args = slices.Concat(ownPorts(t),
		[]string{"--data", s.data, "--arena-dir", arenas, "--rooms-per-address", "9"}, args)
	s.start()
	return s
}

func (s *site) start() {
	s.t.Helper()
	s.server = serve(s.t, s.args...)
	s.operator, s.owner = s.signIn(s.operatorKey), s.signIn(s.ownerKey)
}

func (s *site) stop() {
	s.t.Helper()
	check(s.t, s.Process.Signal(syscall.SIGTERM))
	s.exitsCleanly()
}

func (s *site) exitsCleanly() {
	s.t.Helper()
	process := s.Process
	defer time.AfterFunc(patience, func() { _ = process.Kill() }).Stop()
	check(s.t, s.Wait())
}

// files returns all that is in the data directory, by path.
func (s *site) files() map[string]string {
	files := map[string]string{}
	check(s.t, filepath.WalkDir(s.data, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	}))
	return files
}

// A user is a connection over SSH.
type user struct {
	*terminal.Client
	t *testing.T
}

func (s *site) signIn(key ssh.Signer) user {
	s.t.Helper()
	return user{terminal.Dial(s.t, s.ssh, terminal.ClientConfig(key)), s.t}
}

// must runs a command that has to succeed, and returns its output.
func (u user) must(words ...string) string {
	u.t.Helper()
	got := u.Run(strings.Join(words, " "))
	if got.Status != 0 {
		u.t.Fatalf("%s: %+v", words, got)
	}
	return got.Stdout
}

func ask[T any](u user, words ...string) (answer T) {
	u.t.Helper()
	check(u.t, json.Unmarshal([]byte(u.must(append(words, "--json")...)), &answer))
	return answer
}

func (u user) status(code string) view.JSON {
	u.t.Helper()
	return ask[view.JSON](u, "status", code)
}

// verify returns the exit status of sallyport replay verify, and what it said.
func verify(t *testing.T, replay string) (int, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "match.replay")
	check(t, os.WriteFile(path, []byte(replay), 0o600))
	cmd := program(t, "replay", "verify", path)
	said, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(said)
}

// verifiedHistory returns the operator's history, having fetched and verified each of its replays.
func (s *site) verifiedHistory() []lobby.Played {
	s.t.Helper()
	history := ask[[]lobby.Played](s.operator, "history")
	for _, played := range history {
		status, said := verify(s.t, s.operator.must("replay", played.ID))
		if status != 0 || strings.Contains(said, "cut short") != played.CutShort {
			s.t.Errorf("%+v: status %d, %s", played, status, said)
		}
	}
	return history
}
