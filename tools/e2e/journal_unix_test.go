//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sallyport/tools/terminal"
)

func TestTheJournalGetsNoEnrollToken(t *testing.T) {
	t.Parallel()
	read, write, err := os.Pipe()
	check(t, err)
	defer read.Close()
	defer write.Close()
	var stream syscall.Stat_t
	check(t, syscall.Fstat(int(write.Fd()), &stream))
	variable := fmt.Sprintf("JOURNAL_STREAM=%d:%d", stream.Dev, stream.Ino)

	data := t.TempDir()
	s := &server{Cmd: program(t, "--data", data), output: &transcript{grew: make(chan struct{}, 1)}}
	s.Env, s.Stdout, s.Stderr = append(s.Env, variable), write, write
	check(t, s.Start())
	defer s.kill()
	go func() { _, _ = io.Copy(s.output, read) }()
	path := s.output.waitMatch(t, `within 15 minutes:\n\n  (.+)\n`)[1]
	command, err := os.ReadFile(path)
	words := strings.Fields(string(command)) // ssh -p PORT HOST enroll TOKEN
	if path != filepath.Join(data, "enroll") || len(words) != 6 {
		t.Fatalf("%s has %q (%v)", path, command, err)
	}
	first := user{terminal.Dial(t, words[3]+":"+words[2], terminal.ClientConfig(terminal.NewKey(t))), t}
	first.must(words[4:]...)
	s.output.waitMatch(t, "msg=enroll")
	if strings.Contains(s.output.String(), words[5]) {
		t.Errorf("the journal has the token:\n%s", s.output)
	}

	// A script that a service runs inherits the variable, and reads the server's output itself.
	scripted := program(t)
	scripted.Env = append(scripted.Env, variable)
	start(t, scripted).output.waitMatch(t, `\n  ssh -p \d+ \S+ enroll \S+\n`)
}
