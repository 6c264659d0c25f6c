//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sallyport/match/view"
	"sallyport/tools/spec"
	"sallyport/tools/terminal"
)

// documented returns the first part of docs/deploy.md that matches a pattern.
func documented(t *testing.T, pattern string) string {
	t.Helper()
	doc, err := os.ReadFile(filepath.Join(spec.Root(), "docs", "deploy.md"))
	check(t, err)
	found := regexp.MustCompile(pattern).Find(doc)
	if found == nil {
		t.Fatalf("the page lacks %q", pattern)
	}
	return string(found)
}

// shell runs a script in a directory, with the program on its PATH and the usual umask.
func shell(t *testing.T, dir, script string) (said string, err error) {
	t.Helper()
	bin := t.TempDir()
	check(t, os.Symlink(program(t).Path, filepath.Join(bin, "sallyport")))
	cmd := exec.Command("sh", "-c", "umask 022; "+script)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + bin + ":" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func mustShell(t *testing.T, dir, script string) string {
	t.Helper()
	said, err := shell(t, dir, script)
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, said)
	}
	return said
}

// elsewhere returns a site with the same people on another directory. It has yet to start.
func (s *site) elsewhere(data string) *site {
	return &site{t: s.t, data: data, args: []string{"--data", data}, operatorKey: s.operatorKey, ownerKey: s.ownerKey}
}

func (s *site) hostKey() string { return s.files()[filepath.Join(s.data, "ssh", "host_ed25519")] }

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	return info.Mode().Perm()
}

func TestTheDocumentedBackupIsPrivateAndSparesThePreviousOne(t *testing.T) {
	t.Parallel()
	s, home := newSite(t), t.TempDir()
	room := ask[view.JSON](s.owner, "create")
	recipe := documented(t, "(?s)new=\\$\\(mktemp.*?\n```")
	take := func(ssh string) (string, error) {
		return shell(t, home, strings.Replace(strings.TrimSuffix(recipe, "```"), "ssh -p 2222 play.example.com", ssh, 1))
	}
	operator, stranger := terminal.NewOpenSSH(t, s.ssh).Command().Args, terminal.NewOpenSSH(t, s.ssh).Command().Args
	key := operator[slices.Index(operator, "-i")+1]
	mustShell(t, s.data, "ssh-keygen -y -f "+key+" >> operators")
	eventually(t, "a backup", func() bool {
		_, err := take(strings.Join(operator, " "))
		return err == nil
	})
	file := filepath.Join(home, "sallyport.tar")
	first, err := os.ReadFile(file)
	check(t, err)
	cutShort := filepath.Join(t.TempDir(), "ssh")
	check(t, os.WriteFile(cutShort, []byte("head -c 4096 sallyport.tar"), 0o600))
	for ssh, cause := range map[string]string{strings.Join(stranger, " "): "operator", "sh " + cutShort: "cut short"} {
		said, err := take(ssh)
		now, _ := os.ReadFile(file)
		left, _ := os.ReadDir(home)
		if err == nil || !strings.Contains(said, cause) || !bytes.Equal(now, first) || len(left) != 1 {
			t.Errorf("%v and %q, with the files %v", err, said, left)
		}
	}
	if modeOf(t, file) != 0o600 {
		t.Errorf("its mode is %v", modeOf(t, file))
	}

	// The service has started once, and so has a store and a host key of its own.
	service := s.elsewhere(t.TempDir())
	service.start()
	command := documented(t, `sallyport restore --data \S+ --move-aside .*`)
	command = strings.Replace(command, "/var/lib/sallyport", service.data, 1)
	said, err := shell(t, home, command)
	if err == nil || !strings.Contains(said, "a server is using") {
		t.Errorf("while it runs: %v, %q", err, said)
	}
	service.stop()
	mustShell(t, home, command)
	service.start()
	service.operator.must("pause", room.Code)
	if service.hostKey() != s.hostKey() {
		t.Error("it has another host key")
	}
}

func TestAServerThatWasRunByHandMovesUnderSystemdWhole(t *testing.T) {
	t.Parallel()
	s, home := newSite(t), t.TempDir()
	room := ask[view.JSON](s.owner, "create")
	s.stop()
	mustShell(t, s.data, "mkdir tls && echo certificate > tls/play.example.com.pem")
	mustShell(t, home, "mkdir -p .local/state && cp -R "+s.data+" .local/state/sallyport")
	service := s.elsewhere(filepath.Join(t.TempDir(), "sallyport"))
	mustShell(t, home, strings.Replace(documented(t, `sallyport restore .*~.*`), "/var/lib/sallyport", service.data, 1))
	service.start()
	service.operator.must("pause", room.Code)
	if service.hostKey() != s.hostKey() || service.files()[service.data+"/tls/play.example.com.pem"] != "certificate\n" {
		t.Error("it lacks the host key or the certificate")
	}
}

func TestAServerNamesWhatWasUnpackedTooDeep(t *testing.T) {
	t.Parallel()
	need(t, "tar")
	s := newSite(t)
	s.output.waitMatch(t, "a new store has been made")
	room := ask[view.JSON](s.owner, "create")
	mistaken := s.elsewhere(filepath.Join(t.TempDir(), "my data"))
	check(t, os.Mkdir(mistaken.data, 0o700))
	check(t, os.WriteFile(filepath.Join(mistaken.data, "old.tar"), []byte(s.operator.must("backup")), 0o600))
	mustShell(t, mistaken.data, "mkdir deep && tar xf old.tar -C deep")
	var remedy string
	for _, says := range []string{"a new store has been made", "the store is empty"} {
		mistaken.start()
		mistaken.output.waitMatch(t, says+`(?s).*found=".*/old.tar"`)
		remedy = mistaken.output.waitMatch(t, `found=".*/deep" .*and run: (.*)"`)[1]
		mistaken.stop()
	}
	mustShell(t, t.TempDir(), remedy)
	mistaken.start()
	mistaken.operator.must("pause", room.Code)
	if strings.Contains(mistaken.output.String(), "not in use") {
		t.Error("it still warns")
	}
}

func TestAServerKeepsOthersOutOfWhatTarHasLeftOpen(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.stop()
	mustShell(t, s.data, "mkdir tls arenas && chmod -R go+rX .")
	s.start()
	for name, want := range map[string]fs.FileMode{
		"store.db": 0o600, "replays": 0o700, "ssh": 0o700, "tls": 0o700, "arenas": 0o755, ".": 0o755,
	} {
		if got := modeOf(t, filepath.Join(s.data, name)); got != want {
			t.Errorf("%s has the mode %v", name, got)
		}
	}
}

func TestRootRestoresForAServiceUser(t *testing.T) {
	t.Parallel()
	need(t, "tar")
	if os.Geteuid() != 0 {
		t.Skip("needs root, to give files to another user")
	}
	const id = 54321
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create")
	top, err := os.MkdirTemp("", "service") //nolint:usetesting // only root can enter the test's own directories
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(top) })
	check(t, os.WriteFile(filepath.Join(top, "backup.tar"), []byte(s.operator.must("backup")), 0o600))
	mustShell(t, top, fmt.Sprintf("chmod 755 . && cp %s program && mkdir own home untarred mended && "+
		"chown %d:%[2]d */ && tar xf backup.tar -C untarred && tar xf backup.tar -C mended", program(t).Path, id))
	asUser := func(data string) *exec.Cmd {
		cmd := program(t, "--data", filepath.Join(top, data))
		cmd.Path, cmd.Dir = filepath.Join(top, "program"), top
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: id, Gid: id}}
		return cmd
	}

	remedy := launch(t, asUser("untarred")).waitMatch(t, `belongs to the user root, .* run: (chown .*)\n`)[1]
	mustShell(t, top, remedy)
	mustShell(t, top, "sallyport restore --data own backup.tar && sallyport restore --data mended backup.tar && "+
		"gzip < backup.tar | sallyport restore --data home/state/sallyport -")
	if others := mustShell(t, top, fmt.Sprint("find */ ! -user ", id, " -o ! -group ", id)); others != "" {
		t.Errorf("these are not the user's: %s", others)
	}
	for _, data := range []string{"untarred", "own", "mended", "home/state/sallyport"} {
		restored := &site{t: t, server: start(t, asUser(data))}
		restored.signIn(s.operatorKey).must("pause", room.Code)
	}
}

func TestAnInterruptedRestoreLeavesNothing(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	cmd := program(t, "restore", "--data", data, "-")
	_, err := cmd.StdinPipe()
	check(t, err)
	output := launch(t, cmd)
	eventually(t, "the restore to begin", func() bool {
		begun, _ := os.ReadDir(data)
		return len(begun) > 0
	})
	check(t, cmd.Process.Signal(syscall.SIGTERM))
	output.waitMatch(t, "is not restored: the command was interrupted")
	if left, _ := os.ReadDir(filepath.Dir(data)); len(left) > 0 {
		t.Errorf("it has left %v", left)
	}
}

func TestEachProgramHasItsOwnDataDirectory(t *testing.T) {
	t.Parallel()
	s, state, binary := newSite(t), t.TempDir(), filepath.Join(t.TempDir(), "renamed")
	runIn(t, spec.Root(), nil, "go", "build", "-o", binary, "./docs/examples/ownserver")
	own := exec.Command(binary, ownPorts(t)...)
	restore := program(t, "restore", "-")
	restore.Stdin = strings.NewReader(s.operator.must("backup"))
	own.Env = []string{"XDG_STATE_HOME=" + state}
	restore.Env = own.Env
	start(t, own)
	check(t, restore.Run())
	stores, _ := fs.Glob(os.DirFS(state), "*/store.db")
	if got := strings.Join(stores, " "); got != "ownserver/store.db sallyport/store.db" {
		t.Errorf("the stores are %s", got)
	}
}
