package play

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"sallyport/lobby"
)

func TestEscapeNeedsNoPauseAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, keyboard := io.Pipe()
		defer keyboard.Close()
		events := make(chan uv.Event, 16)
		go func() { _ = NewReader(input, "xterm").StreamEvents(t.Context(), events) }()
		for _, typed := range []string{"\x1b", "\x1b[A\x1b\x1b[<35;2;2M", "\x1bw"} {
			_, _ = io.WriteString(keyboard, typed)
		}
		synctest.Wait() // no time passes
		var got []string
		for len(events) > 0 {
			got = append(got, fmt.Sprint(<-events))
		}
		if strings.Join(got, " ") != "esc up esc motion esc w" {
			t.Errorf("%q", got)
		}
	})
}

func TestAPlayerWhoseTerminalHasStalledIsAway(t *testing.T) {
	simulate(t, func(r *rig) {
		away := func() bool { return r.lobby.Rooms(lobby.Actor{})[0].JSON().Players[0].Away }
		r.pass(time.Second)
		r.mute = true
		r.pass(10 * time.Second)
		if !away() {
			t.Error("they play on unseen")
		}
		r.mute = false
		r.pass(3 * time.Second)
		if away() {
			t.Error("they stay away")
		}
	})
}
