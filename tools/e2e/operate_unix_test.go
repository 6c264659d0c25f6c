//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
)

func fetch(t *testing.T, url string) (status int, body string) {
	t.Helper()
	response, err := http.Get(url)
	check(t, err)
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(read)
}

func TestAnOfficeGetsInOnceItIsAllowed(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--conns-per-address", "1")
	room := ask[view.JSON](s.owner, "create")
	dial(t, room.Invite).await(new(protocol.Snapshot))
	_, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(room.Invite, "http"), nil)
	if err == nil || response.StatusCode != http.StatusTooManyRequests {
		t.Fatalf("the second from an address: %v", err)
	}
	response.Body.Close()
	if report := s.operator.must("server"); !regexp.MustCompile(`\nconns-per-address +1 +1 +reached`).MatchString(report) {
		t.Errorf("the server says:\n%s", report)
	}
	s.operator.must("allow 127.0.0.0/8")
	s.stop()
	s.start()
	for range 20 {
		dial(t, strings.Replace(room.Invite, "/room/", "/watch/", 1)).await(new(protocol.Snapshot))
	}
}

func TestABackupTakenDuringAMatchIsTheSameServer(t *testing.T) {
	t.Parallel()
	need(t, "tar")
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create --arena pit --frags 2 --bots 4")
	fight(t, room.Invite, "ann")
	eventually(t, "a past match", func() bool { return len(ask[[]lobby.Played](s.operator, "history")) > 0 })
	s.owner.must("set", room.Code, "frags 999")
	s.owner.must("restart", room.Code)
	s.operator.must("ban --server 203.0.113.0/24 --reason noise")
	s.operator.must("allow 198.51.100.7")
	check(t, os.WriteFile(filepath.Join(s.data, "diary.txt"), nil, 0o600))
	history, lists := s.verifiedHistory(), s.operator.must("bans --json")+s.operator.must("allow --json")
	if got := s.owner.Run("backup"); got.Status != 1 || got.Stdout != "" {
		t.Errorf("somebody who is no operator: %+v", got)
	}
	if inJSON := ask[struct{ File []byte }](s.operator, "backup"); !bytes.Contains(inJSON.File, []byte("store.db")) {
		t.Error("the JSON has no store in it")
	}

	restored := &site{t: t, data: t.TempDir(), operatorKey: s.operatorKey, ownerKey: s.ownerKey}
	unpack := exec.Command("tar", "x", "-C", restored.data)
	unpack.Stdin = strings.NewReader(s.operator.must("backup"))
	if said, err := unpack.CombinedOutput(); err != nil || len(said) > 0 {
		t.Fatalf("tar: %v, %s", err, said)
	}
	restored.args = []string{"--data", restored.data}
	restored.start()
	const hostKey = "/ssh/host_ed25519"
	files := restored.files()
	if _, stray := files[restored.data+"/diary.txt"]; stray || files[restored.data+hostKey] != s.files()[s.data+hostKey] {
		t.Error("it should have the same host key, and no file that is not the server's")
	}
	restored.owner.must("pause", room.Code)
	if got := restored.operator.must("bans --json") + restored.operator.must("allow --json"); got != lists {
		t.Errorf("its lists are %s, want %s", got, lists)
	}
	if !slices.ContainsFunc(restored.verifiedHistory(), func(p lobby.Played) bool { return p.ID == history[0].ID }) {
		t.Error("its history lacks a match")
	}
}

func TestSIGHUPAndReloadReadTheArenasAgain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := newSite(t, "--arena-dir", dir)
	check(t, os.WriteFile(filepath.Join(dir, "alley.arena"), []byte(alley), 0o600))
	check(t, s.Process.Signal(syscall.SIGHUP))
	s.output.waitMatch(t, `msg=reload .*added alley`)
	check(t, os.WriteFile(filepath.Join(dir, "alley.arena"), []byte(strings.Replace(alley, "@", "?", 1)), 0o600))
	if got := s.operator.Run("reload"); got.Status != 1 || !strings.Contains(got.Stderr, "alley.arena:3:2") {
		t.Errorf("with a bad file: %+v", got)
	}
	s.owner.must("create --arena alley")
}

func TestReadinessAndTheMetricsThatTheAlertsUse(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--metrics", "127.0.0.1:0")
	metricsURL := "http://" + s.output.waitMatch(t, `"serving metrics" address=(\S+)`)[1] + "/metrics"
	fight(t, ask[view.JSON](s.owner, "create").Invite, "ann").visit(0)
	for _, step := range []struct {
		command         string
		ready, draining int
	}{{"drain", http.StatusServiceUnavailable, 1}, {"drain --cancel", http.StatusOK, 0}} {
		s.operator.must(step.command)
		ready, _ := fetch(t, s.url+"/ready")
		health, _ := fetch(t, s.url+"/health")
		_, metrics := fetch(t, metricsURL)
		if ready != step.ready || health != http.StatusOK ||
			!strings.Contains(metrics, fmt.Sprintf("\nsallyport_draining %d\n", step.draining)) {
			t.Errorf("after %s, /ready is %d and /health %d, with\n%s", step.command, ready, health, metrics)
		}
	}

	certificate, _ := lendCertificate(t)
	secure := serve(t, "--tls-cert", certificate, "--tls-key", certificate, "--metrics", "127.0.0.1:0")
	_, metrics := fetch(t, "http://"+secure.output.waitMatch(t, `"serving metrics" address=(\S+)`)[1]+"/metrics")
	for _, name := range regexp.MustCompile(`sallyport_\w+`).FindAllString(deployFile(t, "alerts.yaml"), -1) {
		if !strings.Contains(metrics, "\n"+name+" ") {
			t.Errorf("an alert uses %s, which is no metric", name)
		}
	}
}
