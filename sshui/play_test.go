package sshui_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/terminal"
)

// flow lets the world's time pass by itself until the test ends, since a game keeps a clock of its own.
func (w *world) flow() *world {
	var flowing sync.WaitGroup
	flowing.Go(func() {
		for ticks := time.Tick(protocol.TickDuration); w.t.Context().Err() == nil; <-ticks {
			w.play(protocol.TickDuration)
		}
	})
	w.t.Cleanup(flowing.Wait)
	return w
}

func enter(client *terminal.Client, command string) *terminal.Screen {
	return client.Open(terminal.Options{Width: 130, Height: 16, Command: command})
}

const guestHint = `You are (Guest-\d{6})\. Press ctrl\+n`

func expectRefusal(t *testing.T, screen *terminal.Screen, text string) {
	t.Helper()
	screen.WaitFor(text)
	if screen.Wait() != 1 || !screen.Restored() {
		t.Errorf("it did not end cleanly after %q:\n%s", text, screen.Text())
	}
}

func TestPlayingNeedsATerminalAndAName(t *testing.T) {
	visitor := newWorld(t).host()
	if got := visitor.Run("play"); got.Status != 1 || !strings.Contains(got.Stderr, "add -t") || got.Stdout != "" {
		t.Errorf("without a terminal: %+v", got)
	}
	if got := visitor.Run("watch --name seventeen-letters"); got.Status != 2 || !strings.Contains(got.Stderr, "16") {
		t.Errorf("with a bad name: %+v", got)
	}
}

func TestATerminalPlayerMeetsTheRoomsRules(t *testing.T) {
	w := newWorld(t).flow()
	owner, guest := w.host(), w.host()
	room := ask[view.JSON](t, owner, "create")
	expectRefusal(t, enter(guest, "play WRONG"), "No room has the code")
	expectRefusal(t, enter(guest, "play "+room.Code+" --token 00"), "not the host token")

	screen := enter(guest, "play "+strings.ToLower(room.Code))
	press(screen, "", room.Code, " ms")
	name := screen.WaitMatch(guestHint)[1]
	owner.Run("lock " + room.Code)
	owner.Run("kick " + room.Code + " " + name)
	expectRefusal(t, screen, "error:")
	expectRefusal(t, enter(guest, "watch "+room.Code), "locked")

	for _, screen := range []*terminal.Screen{
		enter(owner, "play "+room.Code), enter(guest, "watch "+room.Code+" --token "+room.HostToken),
	} {
		screen.WaitFor(room.Code)
		press(screen, terminal.Escape, "The room…")
	}
}

func TestAVisitorComesBackUnderTheSameName(t *testing.T) {
	w, key := newWorld(t).flow(), terminal.NewKey(t)
	code := ask[view.JSON](t, w.host(), "create").Code
	leave := func(screen *terminal.Screen, code string) {
		screen.Send(terminal.CtrlC)
		screen.Wait()
		for deadline := time.Now().Add(time.Minute); len(w.room(code).Status().JSON().Players) > 0; {
			if time.Now().After(deadline) {
				t.Fatal("the player has not left")
			}
			time.Sleep(protocol.TickDuration)
		}
	}
	screen := enter(w.dial(key), "play "+code)
	guest := screen.WaitMatch(guestHint)[1]
	press(screen, "\x0e", "tab use tester")
	press(screen, "\t\r", "You are tester.")
	leave(screen, code)

	screen = enter(w.dial(key), "play "+code)
	screen.WaitFor(code, " ms")
	press(screen, "\t", "tester")
	enter(w.dial(key), "watch").WaitFor("You are " + guest + ".")
	w.must(w.server.Shutdown(context.Background()))
	expectRefusal(t, screen, "with your name as --name")
}

func TestTerminalPlayersAreLimited(t *testing.T) {
	w := newWorld(t).flow()
	first := enter(w.host(), "play")
	first.WaitFor("OPEN")
	enter(w.host(), "play").WaitFor("OPEN")
	expectRefusal(t, enter(w.host(), "play"), "from your address (the limit is 2)")
	enter(w.host(), "watch").WaitFor("watching")
	expectRefusal(t, enter(w.host(), "watch"), "over SSH (the limit is 3)")

	first.Send(terminal.CtrlC)
	first.Wait()
	enter(w.host(), "play").WaitFor("OPEN")
}

func TestTheConsoleLendsItsTerminalToTheGame(t *testing.T) {
	w := newWorld(t).flow()
	screen := w.host().Open(terminal.Options{})
	screen.WaitFor("W watch")
	press(screen, "W", "OPEN  deathmatch", "take a seat")
	press(screen, terminal.CtrlC, "n new room")

	code := newRoom(screen)
	press(screen, "P", code+"  deathmatch", "host")
	press(screen, "p", "Paused")
	press(screen, terminal.Escape, "Leave")
	press(screen, "q", "p resume")
	screen.WaitMatch(`Guest-\d+ left`)

	press(screen, "P", "Paused")
	w.must(w.server.Shutdown(context.Background()))
	screen.WaitMatch(`(?s)stopping; once it is back, run: ssh -p 2222 play.example -t.*` + code[3:])
	expectRefusal(t, screen, "stopping")
}

func TestARelayRoomIsPlayedFromElsewhere(t *testing.T) {
	w, code, _ := relayWorld(t)
	expectRefusal(t, enter(w.host(), "play "+code), "pongd play http://play.example:8080/room/"+code)
}

func TestAGameWithNoTerminalViewSendsPeopleToItsLink(t *testing.T) {
	w := newWorld(t, func(c *lobby.Config) { c.Modes[0].Game, c.Modes[0].ScoreName = "coins", "Treasure" })
	expectRefusal(t, enter(w.host(), "play"), "open this in a browser: http://play.example:8080/")

	w.join(lobby.OpenCode, "ann", 20)
	screen := w.host().Open(terminal.Options{})
	screen.WaitFor("OPEN")
	press(screen, "\r", "TREASURE")
	if strings.Contains(screen.Text(), "P play") {
		t.Errorf("it is offered:\n%s", screen.Text())
	}
	press(screen, "P", "only in a browser")
}
