package sshui

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/server"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/sshui/internal/sshd"
	"sallyport/tools/terminal"
)

func startIn(t *testing.T, data string) *Server {
	t.Helper()
	l, err := lobby.New(lobby.Config{Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}}, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(&Flags{PublicSSH: "play.example:2222"}, &server.Server{Lobby: l, DataDir: data})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// greetTheJournal checks the greeting and its file, and returns the token.
func greetTheJournal(t *testing.T, s *Server) string {
	t.Helper()
	greeting, path := s.enrollGreeting(true), s.enrollPath()
	written, err := os.ReadFile(path)
	token, found := strings.CutPrefix(strings.TrimSpace(string(written)), "ssh -p 2222 play.example enroll ")
	if !found || strings.Contains(greeting, token) || !strings.HasSuffix(greeting, "15 minutes:\n\n  "+path) {
		t.Fatalf("the greeting is %q, and the file has %q (%v)", greeting, written, err)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("its mode is %v", info.Mode())
	}
	return token
}

func expectNoEnrollFile(t *testing.T, s *Server, when string) {
	t.Helper()
	if _, err := os.Stat(s.enrollPath()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file is there %s (%v)", when, err)
	}
}

func TestTheEnrollTokenLastsFifteenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		data, session := t.TempDir(), &sshd.Session{Key: terminal.NewKey(t).PublicKey()}
		s := startIn(t, data)
		token := greetTheJournal(t, s)
		time.Sleep(15 * time.Minute)
		synctest.Wait()
		expectNoEnrollFile(t, s, "after 15 minutes")
		err := s.enroll(session, token)
		if !errors.Is(err, errEnrollExpired) || !s.operators.Unused() || s.EnrollCommand() != "" {
			t.Errorf("too late: %v, and the command is %q", err, s.EnrollCommand())
		}

		s = startIn(t, data)
		if s.enroll(session, token) == nil {
			t.Error("a restart revived the token")
		}
		token = greetTheJournal(t, s)
		time.Sleep(15*time.Minute - time.Second)
		if err := s.enroll(session, token); err != nil || s.operators.Unused() {
			t.Errorf("just in time: %v", err)
		}
		expectNoEnrollFile(t, s, "once used")
	})
}

func TestTheEnrollFileDoesNotOutlastItsServer(t *testing.T) {
	data := t.TempDir()
	greetTheJournal(t, startIn(t, data))
	s := startIn(t, data)
	expectNoEnrollFile(t, s, "after a crash")
	if greeting := s.enrollGreeting(false); !strings.HasSuffix(greeting, "15 minutes:\n\n  "+s.EnrollCommand()) {
		t.Errorf("outside the journal the greeting is %q", greeting)
	}
	expectNoEnrollFile(t, s, "though the command was printed")
	greetTheJournal(t, s)
	if err := s.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	expectNoEnrollFile(t, s, "after a stop")
}
