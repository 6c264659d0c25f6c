package sshd

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"go.uber.org/goleak"
	gossh "golang.org/x/crypto/ssh"

	"sallyport/tools/terminal"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is how long a test waits for what should happen at once.
const patience = 30 * time.Second

type testServer struct {
	*Server
	t     *testing.T
	addr  string
	ended chan error // gets the cause of each session's context, when its handler returns

	logMu  sync.Mutex
	logged bytes.Buffer
}

func (s *testServer) Write(p []byte) (int, error) {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	return s.logged.Write(p)
}

func (s *testServer) log() string {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	return s.logged.String()
}

func serve(t *testing.T, handle func(*Session) int, adjust ...func(*Config)) *testServer {
	t.Helper()
	s := &testServer{t: t, ended: make(chan error, 1000)}
	cfg := Config{
		KeyDir: filepath.Join(t.TempDir(), "ssh"),
		Handle: func(session *Session) int {
			defer func() { s.ended <- context.Cause(session.Context()) }()
			return handle(session)
		},
		Limits: DefaultLimits(),
		Log:    slog.New(slog.NewTextHandler(s, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	for _, f := range adjust {
		f(&cfg)
	}
	var err error
	s.Server, err = New(cfg)
	must(t, err)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s.addr = l.Addr().String()
	served := make(chan error, 1)
	go func() { served <- s.Serve(l) }()
	t.Cleanup(func() {
		must(t, s.Shutdown(context.Background()))
		must(t, receive(t, served))
	})
	return s
}

func (s *testServer) dial() *terminal.Client {
	s.t.Helper()
	return terminal.Dial(s.t, s.addr, terminal.ClientConfig(nil))
}

// rawShell starts a shell on a terminal of any size, whose output nobody reads yet.
func (s *testServer) rawShell(width, height int) (*gossh.Session, *bufio.Reader) {
	s.t.Helper()
	session := s.dial().Session()
	must(s.t, session.RequestPty("xterm", height, width, nil))
	out, err := session.StdoutPipe()
	must(s.t, err)
	must(s.t, session.Shell())
	return session, bufio.NewReader(out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func receive[T any](t *testing.T, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return v
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !ok(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// probe is a program that shows what it has been told. It quits on q and panics on !.
type probe struct {
	name, keys string
	pasted     int
	size       tea.WindowSizeMsg
}

func (probe) Init() tea.Cmd { return nil }

func (p probe) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.size = msg
	case tea.PasteMsg:
		p.pasted += len(msg.Content)
	case tea.KeyPressMsg:
		switch msg.Text {
		case "q":
			return p, tea.Quit
		case "!":
			panic("asked to")
		}
		p.keys += msg.Text
	}
	return p, nil
}

func (p probe) View() tea.View {
	name := lipgloss.NewStyle().Foreground(lipgloss.Color("#d7875a")).Render(p.name)
	v := tea.NewView(fmt.Sprintf("%s size=%dx%d pasted=%d keys=%s.", name, p.size.Width, p.size.Height, p.pasted, p.keys))
	v.AltScreen = true
	return v
}

// programs returns a handler that runs a probe of each name in turn.
func programs(names ...string) func(*Session) int {
	return func(s *Session) int {
		for _, name := range names {
			if err := s.Terminal.Run(probe{name: name}); err != nil {
				s.Fail(err)
				return 1
			}
		}
		return 0
	}
}

func untilGone(s *Session) int {
	fmt.Fprintln(s.Stdout, "here")
	<-s.Context().Done()
	return 0
}

func flood(s *Session) int {
	for chunk := make([]byte, 32<<10); ; {
		if _, err := s.Stdout.Write(chunk); err != nil {
			return 1
		}
	}
}

func printFingerprint(s *Session) int {
	fmt.Fprint(s.Stdout, s.Fingerprint)
	return 0
}
