package sshui_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/lobby/store"
	"sallyport/match/view"
	"sallyport/tools/simnet"
	"sallyport/tools/terminal"
)

// pastWorld has one past match, in a room of the owner's.
func pastWorld(t *testing.T) (w *world, owner *terminal.Client, played lobby.Played) {
	kept, err := store.Open(t.TempDir(), 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.must(kept.Close()) })
	w = newWorld(t, func(c *lobby.Config) { c.Store = kept })
	owner = w.host()
	code := ask[view.JSON](t, owner, "create").Code
	w.join(code, "ann", 20)
	w.play(3 * time.Second)
	owner.Run("close " + code)
	w.tick()
	return w, owner, ask[[]lobby.Played](t, owner, "history")[0]
}

func TestAReplayIsFetchedWholeOrWatched(t *testing.T) {
	w, owner, played := pastWorld(t)
	want, err := w.lobby.Replay(lobby.Actor{Operator: true}, played.ID)
	w.must(err)
	if got := owner.Run("replay " + played.Link); got.Stdout != string(want) || got.Status != 0 || got.Stderr != "" {
		t.Errorf("the file came as %+v", got)
	}
	if got := ask[struct{ File []byte }](t, owner, "replay "+played.ID); !bytes.Equal(got.File, want) {
		t.Errorf("in JSON the file came as %q", got.File)
	}
	dumb := owner.Open(terminal.Options{Term: "dumb", Width: 130, Height: 16, Command: "replay " + played.ID})
	expectRefusal(t, dumb, "would damage the file")

	screen := enter(owner, "replay "+played.ID)
	screen.WaitFor("Joining")
	w.flow()
	screen.WaitFor("Replay  deathmatch", "watching ann")
	screen.Send("q")
	if screen.Wait() != 0 {
		t.Errorf("it did not end well:\n%s", screen.Text())
	}
}

func TestTheHistoryScreenLeadsToAReplayAndBack(t *testing.T) {
	w, owner, played := pastWorld(t)
	stranger := w.host().Open(terminal.Options{})
	stranger.WaitFor("H history")
	press(stranger, "H", "None has been played")

	screen := owner.Open(terminal.Options{})
	screen.WaitFor("H history")
	press(screen, "H", played.Room, "cut short", "ann", played.Link, "replay "+played.ID+" > ")
	press(screen, "c", "Copied")
	if !strings.Contains(screen.Raw(), base64.StdEncoding.EncodeToString([]byte(played.Link))) {
		t.Error("the link was not copied")
	}
	w.flow()
	press(screen, "\r", "Replay  deathmatch", "watching ann")
	press(screen, "q", "Past matches")
}

func TestEverybodyIsToldThatNothingIsSaved(t *testing.T) {
	w := newWorld(t, func(c *lobby.Config) { c.Store = &simnet.Store{Err: errors.New("the disk is full")} })
	const warning = "Nothing is being saved: the disk is full."
	owner := w.host()
	screen := owner.Open(terminal.Options{})
	code := newRoom(screen)
	screen.WaitFor(warning)
	for command, warns := range map[string]bool{
		"create": true, "lock " + code: true, "status " + code: false,
		"standings --reset " + code: true, "standings " + code: false,
	} {
		if got := owner.Run(command); got.Status != 0 || strings.Contains(got.Stderr, warning) != warns {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestAnOperatorDrainsFromTheConsole(t *testing.T) {
	w := newWorld(t)
	w.join(lobby.OpenCode, "ann", 20)
	inUTC := terminal.Options{Env: map[string]string{"TZ": "UTC"}}
	operator, other := w.operator().Open(inUTC), w.host().Open(terminal.Options{})
	operator.WaitFor("Server")
	press(operator, "D", "Stop the server?", "in OPEN.")
	if !w.lobby.Draining().IsZero() {
		t.Error("it did not wait for an answer")
	}
	press(operator, "y", "Draining: the server stops by 15:19:06 UTC.")
	other.WaitFor("Draining: the server stops within")
}
