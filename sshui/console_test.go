package sshui_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/terminal"
)

func TestHostingFromTheConsole(t *testing.T) {
	w := newWorld(t)
	screen := w.host().Open(terminal.Options{})
	code := newRoom(screen)
	screen.WaitFor("http://play.example:8080/room/"+code, "waiting", "10:00 left", "Nobody here yet")

	ann := w.join(code, "ann", 24)
	bob := w.join(code, "<img onerror>", 250)
	screen.WaitFor("playing", "ann joined", "2/8", "9:58 left")
	screen.WaitMatch(`ann +0 +0 +24 ms.*\n.*<img onerror> +0 +0 +250 ms`)
	ann.ping(31)
	bob.gone = true
	w.tick()
	screen.WaitFor("31 ms", "<img onerror> left", "1/8")

	for _, paused := range []bool{true, false} {
		screen.Send("p")
		if paused {
			screen.WaitFor("paused by you", "p resume")
		} else {
			screen.WaitFor("resumed by you", "p pause")
		}
		if w.room(code).Status().Paused != paused {
			t.Errorf("paused is not %v", paused)
		}
	}
	screen.Send("r")
	screen.WaitFor("The scores are lost")
	screen.Send("y")
	screen.WaitFor("restarted by you", "10:00 left")

	next := w.lobby.Modes()[0].Arenas[2].Name // a room for eight starts on the second
	screen.Send("a")
	screen.WaitFor("in play", "█")
	screen.Send(terminal.Down + terminal.Enter)
	screen.WaitFor("deathmatch on " + next)
	if got := w.room(code).Status().Arena; got != next {
		t.Errorf("the arena is %s", got)
	}

	screen.Send(terminal.Escape)
	screen.WaitFor("▸ "+code, "Players in "+code, "31 ms")
	screen.Send("q")
	if status := screen.Wait(); status != 0 || !screen.Restored() {
		t.Errorf("status %d, restored %v", status, screen.Restored())
	}
}

func TestOpenMatchIsOnlyLookedAt(t *testing.T) {
	w := newWorld(t)
	screen := w.host().Open(terminal.Options{})
	screen.WaitFor("▸ OPEN", "0/8")
	w.join("OPEN", "ann", 24)
	screen.WaitFor("1/8", "ann")
	screen.Send(terminal.Enter)
	screen.WaitFor("Invite", "24 ms", "esc back")
	screen.Send("p")
	screen.WaitFor("not yours to control")
	if w.room("OPEN").Status().Paused || strings.Contains(screen.Text(), "p pause") {
		t.Errorf("the open match can be paused:\n%s", screen.Text())
	}
}

func TestGuestHostsAndLearnsTheWayBack(t *testing.T) {
	w := newWorld(t, func(c *lobby.Config) { c.Open, c.RoomsPerAddress = nil, 1 })
	screen := w.dial(nil).Open(terminal.Options{})
	screen.Send(terminal.Enter + terminal.Down) // with nothing to choose from
	code := newRoom(screen)
	screen.WaitFor("You have no key")
	token := regexp.MustCompile(`[0-9a-f]{32}`)
	if token.MatchString(screen.Raw()) {
		t.Error("the host token shows unasked")
	}
	screen.Send("o")
	ask[view.JSON](t, w.dial(nil), "pause "+code+" --token "+screen.WaitMatch(token.String())[0])
	screen.WaitFor("run ssh -p 2222 play.example, press C")
	screen.Send(terminal.Escape)
	screen.WaitFor("‖ paused")
	screen.Send("q")
	screen.WaitFor("Quit now?")
	screen.Send("n")
	screen.WaitFor("p resume")

	screen.Send(terminal.Escape)
	screen.WaitFor("n new room")
	screen.Send("n")
	screen.WaitFor("! Your address has as many rooms as it may")
}

func TestRoomScreenLetsGoHoweverItEnds(t *testing.T) {
	for name, end := range map[string]func(*terminal.Client, *terminal.Screen){
		"back":              func(_ *terminal.Client, s *terminal.Screen) { s.Send(terminal.Escape) },
		"quit":              func(_ *terminal.Client, s *terminal.Screen) { s.Send("a" + terminal.CtrlC) },
		"channel closed":    func(_ *terminal.Client, s *terminal.Screen) { s.HangUp() },
		"connection closed": func(c *terminal.Client, _ *terminal.Screen) { c.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			client := w.host()
			screen := client.Open(terminal.Options{})
			code := newRoom(screen)
			w.join(code, "ann", 24)
			annHosts := func() bool { return w.room(code).Status().JSON().Players[0].Host }
			if annHosts() {
				t.Fatal("a player hosts while the owner has the room open")
			}
			end(client, screen)
			for deadline := time.Now().Add(30 * time.Second); !annHosts(); time.Sleep(5 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("the console still holds the room")
				}
			}
		})
	}
}

func TestClosedRoomReturnsToTheLobby(t *testing.T) {
	w := newWorld(t)
	screen := w.host().Open(terminal.Options{})
	code := newRoom(screen)
	screen.Send("a")
	screen.WaitFor("in play")
	w.operator().Run("close " + code)
	screen.WaitFor("Room "+code+" has closed", "▸ OPEN", "to host a room of your own")
}

// framed reports whether the screen's panels reach its right edge, with its keys on the last row.
func framed(screen string, width, height int) bool {
	rows := strings.Split(screen, "\n")
	if len(rows) != height || !strings.Contains(rows[height-1], "q quit") {
		return false
	}
	for _, row := range rows {
		cells := []rune(strings.TrimRight(row, " "))
		if strings.ContainsAny(row, "╭│├╰") && (len(cells) != width || !strings.ContainsRune("╮│┤╯", cells[width-1])) {
			return false
		}
	}
	return true
}

func TestEveryScreenFitsEverySizeWithoutColour(t *testing.T) {
	w := newWorld(t)
	screen := w.host().Open(terminal.Options{Env: map[string]string{"NO_COLOR": "1"}})
	code := newRoom(screen)
	for i := range protocol.MaxSeats {
		w.join(code, fmt.Sprint("a long nickname", i), 999)
	}
	for _, step := range []struct{ key, shows string }{{"p", "‖ paused"}, {"a", "in play"}} {
		screen.Send(step.key)
		for _, size := range [][2]int{{200, 50}, {50, 14}, {130, 20}, {80, 24}} {
			screen.Resize(size[0], size[1])
			screen.WaitUntil(fmt.Sprint(step.shows, " framed at ", size), func(text string) bool {
				return strings.Contains(text, step.shows) && framed(text, size[0], size[1])
			})
		}
	}
	screen.Send(terminal.Escape)
	screen.WaitFor("nickname0", "nickname7", "paused by you", "/room/"+code)
	screen.Resize(20, 5)
	screen.WaitFor("too small")
	if colour := regexp.MustCompile(`\x1b\[(\d+;)*(3[0-8]|9[0-7])[;\d]*m`).FindString(screen.Raw()); colour != "" {
		t.Errorf("got the colour %q", colour)
	}
}

func TestLongInviteIsNeverCut(t *testing.T) {
	url := "https://" + strings.Repeat("w", 90) + ".example"
	screen := newWorld(t, func(c *lobby.Config) { c.PublicURL = url }).host().Open(terminal.Options{})
	code := newRoom(screen)
	screen.WaitUntil("the whole link", func(text string) bool {
		return strings.Contains(strings.NewReplacer(" ", "", "│", "", "\n", "").Replace(text), "Invite"+url+"/room/"+code)
	})
}

func TestOpenSSHHostsAndIsToldOfTheStop(t *testing.T) {
	for who, user := range map[string]func(testing.TB, string) *terminal.OpenSSH{
		"host SHA256:": terminal.NewOpenSSH, "guest, no key": terminal.NewKeylessOpenSSH,
	} {
		w := newWorld(t)
		ssh := user(t, w.addr)
		if out, err := ssh.Command().Output(); err != nil || !strings.Contains(string(out), "Commands:") {
			t.Errorf("without a terminal: %q, %v", out, err)
		}
		screen := ssh.Open(80, 24)
		newRoom(screen)
		screen.WaitFor(who)
		screen.Resize(100, 30)
		screen.WaitUntil("the new size", func(text string) bool { return framed(text, 100, 30) })
		w.must(w.server.Shutdown(t.Context()))
		screen.WaitFor("the server is stopping")
		if status := screen.Wait(); status != 1 || !screen.Restored() {
			t.Errorf("status %d, restored %v", status, screen.Restored())
		}
	}
}
