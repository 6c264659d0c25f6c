package sshui_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"

	"sallyport/match/view"
	"sallyport/tools/terminal"
)

func TestCtrlCEndsATailOnAnyTerminal(t *testing.T) {
	w := newWorld(t)
	w.join("OPEN", "ann", 24)
	for _, term := range []string{"xterm-256color", "dumb"} {
		screen := w.operator().Open(terminal.Options{Command: "tail", Term: term})
		screen.WaitFor("ann joined")
		screen.Send(terminal.CtrlC)
		if status := screen.Wait(); status != 0 || strings.Contains(screen.Raw(), "\x1b") {
			t.Errorf("%s: status %d after %q", term, status, screen.Raw())
		}
	}
}

func TestTakingOutAKeyEndsItsConsoleAndTail(t *testing.T) {
	w := newWorld(t)
	w.join("OPEN", "ann", 24)
	operator := w.operator()
	console, tail := operator.Open(terminal.Options{}), operator.Open(terminal.Options{Command: "tail"})
	console.WaitFor("OPEN")
	tail.WaitFor("ann joined")
	w.dismissOperators()
	for _, screen := range []*terminal.Screen{console, tail} {
		screen.WaitFor("your key was taken out of the operators file")
		if status := screen.Wait(); status != 1 || !screen.Restored() {
			t.Errorf("status %d after %q", status, screen.Raw())
		}
	}
}

func TestWrongEnrollTokensCountAsGuesses(t *testing.T) {
	w := newWorld(t)
	code, guesser := ask[view.JSON](t, w.host(), "create").Code, w.host()
	for range 11 {
		guesser.Run("enroll WRONG")
	}
	if got := guesser.Run("status " + code); got.Status != 1 || !strings.Contains(got.Stderr, "Too many wrong") {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyOneOfManyEnrolls(t *testing.T) {
	w := newWorld(t)
	_, token, _ := strings.Cut(w.server.EnrollCommand(), " enroll ")
	statuses := make(chan int)
	const rivals = 6
	for range rivals {
		client := w.host()
		go func() { statuses <- client.Run("enroll " + token).Status }()
	}
	refused := 0
	for range rivals {
		refused += <-statuses
	}
	if refused != rivals-1 || w.server.EnrollCommand() != "" {
		t.Errorf("%d of %d were refused, and the command is %q", refused, rivals, w.server.EnrollCommand())
	}
}

func TestPingsKicksAndArenaChangesAtOnce(t *testing.T) {
	w := newWorld(t)
	owner := w.host()
	code := ask[view.JSON](t, owner, "create").Code
	tail := w.operator().Open(terminal.Options{Command: "tail " + code})
	stayer := w.join(code, "ann", 24)
	const rounds = 6
	for i := range rounds {
		w.join(code, fmt.Sprint("p", i), 24)
	}
	var commands sync.WaitGroup
	for _, command := range []func(int) string{
		func(i int) string { return fmt.Sprint("kick ", code, " p", i) },
		func(i int) string { return "arena " + code + []string{" bazaar", " warehouse"}[i%2] },
	} {
		commands.Go(func() {
			for i := range rounds {
				if got := owner.Run(command(i)); got.Status != 0 {
					t.Errorf("%s: %+v", command(i), got)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { commands.Wait(); close(done) }()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
			stayer.ping(24)
			w.lobby.Step(w.now) // time stands still, so that nobody times out however slow the commands are
		}
	}
	tail.WaitFor(fmt.Sprint("p", rounds-1, " kicked"))
	if status := w.room(code).Status(); len(status.JSON().Players) != 1 || status.Arena != "warehouse" {
		t.Errorf("the room is %+v", status)
	}
}

func TestSessionsCutOffAtRandomLeaveNothingBehind(t *testing.T) {
	w, key := newWorld(t), terminal.NewKey(t)
	code := ask[view.JSON](t, w.dial(key), "create").Code
	w.join(code, "ann", 24)
	annHosts := func() bool { return w.room(code).Status().JSON().Players[0].Host }
	baseline := goleak.IgnoreCurrent()

	const visits, atOnce = 200, 4
	var visitors sync.WaitGroup
	for seed := range uint64(atOnce) {
		visitors.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range visits / atOnce {
				if err := visitAndVanish(w.addr, key, code, random); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	visitors.Wait()

	for deadline := time.Now().Add(time.Minute); ; {
		err := goleak.Find(baseline) // which waits a little itself
		if err == nil {
			break
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
	if !annHosts() {
		t.Error("a console still holds the room")
	}
}

// visitAndVanish opens the lobby, the room's screen or its tail, and cuts the connection without a goodbye.
func visitAndVanish(addr string, key ssh.Signer, code string, random *rand.Rand) error {
	client, err := ssh.Dial("tcp", addr, terminal.ClientConfig(key))
	if err != nil {
		return err
	}
	defer client.Close()
	defer time.AfterFunc(time.Minute, func() { client.Close() }).Stop()
	session, err := client.NewSession()
	if err != nil {
		return err
	}
	keys, _ := session.StdinPipe() // these fail only after the start
	output, _ := session.StdoutPipe()
	if err := session.RequestPty("xterm-256color", 24, 80, nil); err != nil {
		return err
	}
	switch random.IntN(4) {
	case 0:
		err = session.Start("tail " + code)
	case 1: // surely on the room's screen, whose feed tells of ann
		err = session.Shell()
		if err == nil {
			err = readUpTo(output, code)
		}
		if err == nil {
			_, _ = io.WriteString(keys, "j\r")
			err = readUpTo(output, "joined")
		}
	default:
		err = session.Shell()
		_, _ = io.WriteString(keys, "j\ra"[:random.IntN(4)])
	}
	time.Sleep(time.Duration(random.IntN(10_000)) * time.Microsecond)
	return err
}

func readUpTo(r io.Reader, text string) error {
	var seen strings.Builder
	for !strings.Contains(seen.String(), text) {
		if _, err := io.CopyN(&seen, r, 1); err != nil {
			return fmt.Errorf("waiting for %q in %q: %w", text, seen.String(), err)
		}
	}
	return nil
}
