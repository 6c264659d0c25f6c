package sshui_test

import (
	"io"
	"net/netip"
	"strings"
	"testing"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/terminal"
)

// deafLine is an end of a relay that listens to nothing.
type deafLine struct{}

func (deafLine) Send([]byte) *protocol.Refusal { return nil }
func (deafLine) Unsent() int                   { return 0 }
func (deafLine) Close(*protocol.Refusal)       {}

// relayWorld has a relay room with a player, who has sent 2 kB, and a watcher.
func relayWorld(t *testing.T) (w *world, code string, host lobby.RelayEnd) {
	t.Helper()
	w = newWorld(t, func(c *lobby.Config) { c.Relay, c.Open = true, nil })
	address := netip.MustParseAddr("192.0.2.7")
	host = w.lobby.HostRelay(deafLine{}, address, "")
	code = w.lobby.Rooms(lobby.Actor{Operator: true})[0].Code
	w.lobby.JoinRelay(deafLine{}, lobby.Arrival{Code: code, Address: address}).Deliver(make([]byte, 2048))
	w.lobby.JoinRelay(deafLine{}, lobby.Arrival{Code: code, Address: address, Watch: true})
	w.tick()
	return w, code, host
}

func TestARelayRoomOnTheScreens(t *testing.T) {
	for _, size := range []terminal.Options{{Width: 50, Height: 14}, {}, {Width: 160, Height: 40}} {
		w, code, host := relayWorld(t)
		screen := w.operator().Open(size)
		screen.WaitMatch(code + ` +1 +relay`)
		press(screen, "\r", "● relayed")
		if size.Height != 14 { // which has no space for the traffic
			screen.WaitFor("2.0 kB/s")
		}
		screen.WaitMatch(`1 +playing +2.0 kB +0 B`)
		press(screen, "v", "v room", "watching")
		press(screen, "vp", "The game runs on its host's machine")
		press(screen, "L", "locked")
		press(screen, "jK\r", "Kicked peer 1", "1/32")
		host.Disconnected(io.EOF)
		screen.WaitFor("no host", "24 h left")
		press(screen, "Xy", "Closed room "+code)
	}
}

func TestARelayRoomInTheCommands(t *testing.T) {
	w, code, _ := relayWorld(t)
	operator := w.operator()
	for command, wants := range map[string][]string{
		"rooms":                    {"relayed", "2/32"},
		"status " + code:           {"2.0 kB a second", "192.0.2.7", "watching"},
		"lock " + code + " --json": {`"mode":"relay"`, `"locked":true`, `"bytes_from_host":0,"address":"192.0.2.7"`},
		"pause " + code:            {"only relays it"},
	} {
		got := operator.Run(command)
		for _, want := range wants {
			if !strings.Contains(got.Stdout+got.Stderr, want) {
				t.Errorf("%s: no %q in %+v", command, want, got)
			}
		}
	}
	operator.Run("unlock " + code)
	if got := w.host().Run("status --json " + code); got.Status != 0 || strings.Contains(got.Stdout, "192.0.2.7") {
		t.Errorf("a stranger is told %+v", got)
	}
}
