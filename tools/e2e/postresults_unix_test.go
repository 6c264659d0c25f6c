//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/tools/spec"
	"sallyport/tools/terminal"
)

const webhookSecret = "/hooks/s3cret"

// A poster is post-results.sh and the chat that it posts to.
type poster struct {
	*exec.Cmd
	t    *testing.T
	said *transcript

	mu    sync.Mutex
	posts []string
}

// startPoster runs the script with some programs replaced by shell scripts. The chat answers its first requests with
// faults, and takes the rest.
func startPoster(t *testing.T, args []string, programs map[string]string, faults ...http.HandlerFunc) *poster {
	t.Helper()
	need(t, "jq", "curl")
	p := &poster{t: t, said: &transcript{grew: make(chan struct{}, 1)}}
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		if len(faults) > 0 {
			fault := faults[0]
			faults = faults[1:]
			fault(w, r)
			return
		}
		var post struct{ Text, Content string }
		if err := json.Unmarshal(body, &post); err != nil || post.Content != post.Text || r.URL.Path != webhookSecret {
			t.Errorf("it posted %s to %s", body, r.URL)
		}
		p.posts = append(p.posts, post.Text)
	}))
	t.Cleanup(chat.Close)
	bin := t.TempDir()
	for name, body := range programs {
		check(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+body), 0o700))
	}
	script := filepath.Join(spec.Root(), "docs", "examples", "post-results.sh")
	p.Cmd = exec.Command("sh", append([]string{script, chat.URL + webhookSecret}, args...)...)
	p.Env, p.Dir, p.Stderr = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "TMPDIR=" + bin}, bin, p.said
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, p.Start())
	t.Cleanup(func() {
		if p.ProcessState == nil {
			p.kill()
			_ = p.Wait() // which says that it was killed
		}
		if t.Failed() {
			t.Logf("the script said:\n%s", p.said)
		}
	})
	return p
}

func (p *poster) kill() { _ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL) }

func (p *poster) posted() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.posts)
}

// expectEnd also waits for whatever the script has started, which holds its stderr.
func (p *poster) expectEnd(status int, cause string) {
	p.t.Helper()
	timeout := time.AfterFunc(patience, p.kill)
	err := p.Wait()
	if !timeout.Stop() || p.ProcessState.ExitCode() != status || !strings.Contains(p.said.String(), cause) {
		p.t.Errorf("it ended with %v, want %d and %q", err, status, cause)
	}
}

// scriptedServer stands in for ssh and sleep. The server has no history, and runs the shell commands in tail.
func scriptedServer(tail string) map[string]string {
	return map[string]string{"sleep": "", "ssh": `case "$*" in *history*) echo '[]'; exit; esac` + "\n" + tail}
}

// endEvent returns the shell command that prints the end of a match, in which name is the winner and the arena too.
func endEvent(t *testing.T, minute int, name string) string {
	t.Helper()
	event, err := json.Marshal(map[string]any{"type": "end", "result": map[string]any{
		"ended": time.Date(2030, 1, 2, 3, minute, 0, 0, time.UTC), "winner": name, "arena": name,
		"players": []any{map[string]any{"name": name, "score": 3}}, "link": "http://play.example/replay/a",
	}})
	check(t, err)
	return fmt.Sprintf("cat <<'END'\n%s\nEND\n", event)
}

func answer(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "not today", status) }
}

var anyRoom = []string{"K7QX2", "play.example"}

func TestTheExamplePostsResultsThatMentionNobody(t *testing.T) {
	t.Parallel()
	names := [][2]string{
		{"ann", "ann"}, {"Олена 李 2", "Олена 李 2"}, {"@everyone", "＠everyone"}, {"<!channel>", "＜！channel＞"},
		{"[a](http://x.co)", "［a］（http：／／x·co）"}, {"é。co", "é·co"}, {":smile: x-d", "：smile： x‐d"},
		{"*_~`|#&", "＊＿～｀｜＃＆"}, {`$(id)"\'`, "＄（id）＂＼＇"}, {"- 1. {+=}", "‐ 1· ｛＋＝｝"},
	}
	var events, want []string
	for i, name := range names {
		events = append(events, endEvent(t, i, name[0]))
		want = append(want, fmt.Sprintf("%s won on %[1]s: %[1]s 3 http://play.example/replay/a", name[1]))
	}
	p := startPoster(t, anyRoom, scriptedServer(strings.Join(events, "")))
	p.expectEnd(0, "")
	if got := p.posted(); !slices.Equal(got, want) {
		t.Errorf("it posted\n%q, want\n%q", got, want)
	}
}

func TestTheExampleWaitsForAChatThatIsBusyOrAway(t *testing.T) {
	t.Parallel()
	var allowedAt time.Time
	p := startPoster(t, anyRoom, scriptedServer(endEvent(t, 1, "ann")+endEvent(t, 2, "bo")),
		func(w http.ResponseWriter, r *http.Request) {
			allowedAt = time.Now().Add(2 * time.Second)
			w.Header().Set("Retry-After", "2")
			answer(http.StatusTooManyRequests)(w, r)
		},
		func(http.ResponseWriter, *http.Request) {
			if time.Now().Before(allowedAt) {
				t.Error("it did not heed Retry-After")
			}
			panic(http.ErrAbortHandler)
		},
		answer(http.StatusServiceUnavailable), answer(http.StatusInsufficientStorage))
	p.expectEnd(0, "")
	if got := p.posted(); len(got) != 2 || !strings.HasPrefix(got[0], "ann") || !strings.HasPrefix(got[1], "bo") {
		t.Errorf("it posted %q", got)
	}
}

func TestTheExampleFailsWithTheCause(t *testing.T) {
	t.Parallel()
	stillFollowing := endEvent(t, 1, "ann") + "exec tail -f /dev/null"
	startPoster(t, anyRoom, scriptedServer(stillFollowing), answer(http.StatusNotFound)).expectEnd(1, "404: not today")
	startPoster(t, anyRoom, scriptedServer("echo error: not yours >&2; exit 1")).expectEnd(1, "not yours")
	startPoster(t, anyRoom, map[string]string{"ssh": "echo no such host >&2; exit 255"}).expectEnd(1, "no such host")
	startPoster(t, anyRoom[:1], nil).expectEnd(1, "usage")
	gone := map[string]string{"sleep": "", "ssh": "[ -e asked ] && exit 255; touch asked; echo '[]'"}
	startPoster(t, anyRoom, gone).expectEnd(1, "out of reach")

	p := startPoster(t, anyRoom, scriptedServer(stillFollowing))
	eventually(t, "a post", func() bool { return len(p.posted()) > 0 })
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.expectEnd(1, "signal")
}

func TestTheExamplePostsEachResultOnceAcrossARestart(t *testing.T) {
	t.Parallel()
	need(t, "ps")
	s := newSite(t)
	room := ask[view.JSON](s.owner, "create --arena pit --frags 1 --bots 5")
	fight(t, room.Invite, "ann")
	var results []string // their links, oldest first
	playOneMore := func() {
		before := len(results)
		s.owner.must("restart", room.Code)
		eventually(t, "a result", func() bool { return s.owner.status(room.Code).Over })
		s.owner.must("restart", room.Code)
		s.owner.must("pause", room.Code)
		results = nil
		for _, played := range slices.Backward(ask[[]lobby.Played](s.operator, "history")) {
			if !played.CutShort {
				results = append(results, played.Link)
			}
		}
		if len(results) == before {
			t.Fatal("the match is not in the history")
		}
	}
	playOneMore()
	old := len(results)

	// The script sleeps until the test lets it go on, and ssh notes each time that it follows the room.
	client := terminal.NewOpenSSH(t, s.ssh).Command()
	p := startPoster(t, append([]string{room.HostLink}, client.Args[1:]...), map[string]string{
		"sleep": "echo asleep >&2; read -r word < wake",
		"ssh":   `case "$*" in *" tail "*) echo following >&2; esac; exec ` + client.Path + ` "$@"`,
	})
	wake := filepath.Join(p.Dir, "wake")
	check(t, syscall.Mkfifo(wake, 0o600))
	caughtUp := func() {
		eventually(t, "the posts", func() bool { return len(p.posted()) >= len(results)-old })
	}
	p.said.waitMatch(t, "following")
	playOneMore()
	caughtUp()
	processes, err := exec.Command("ps", "-Aww", "-o", "pgid=,args=").Output()
	check(t, err)
	for line := range strings.Lines(string(processes)) {
		if strings.HasPrefix(strings.TrimSpace(line), fmt.Sprint(p.Process.Pid, " ")) &&
			(strings.Contains(line, webhookSecret) || strings.Contains(line, room.HostToken)) {
			t.Errorf("ps shows %s", line)
		}
	}

	s.stop()
	p.said.waitMatch(t, "asleep")
	s.start()
	playOneMore()
	s.stop() // so that only the history has that result
	s.start()
	playOneMore() // which a tail's recent events have too
	check(t, os.WriteFile(wake, []byte("up\n"), 0o600))
	caughtUp()
	playOneMore()
	caughtUp()
	s.owner.must("close", room.Code)
	p.expectEnd(0, "")
	if !slices.EqualFunc(p.posted(), results[old:], strings.HasSuffix) {
		t.Errorf("it posted %q, want the results %q", p.posted(), results[old:])
	}
}
