package cluster

import (
	"bufio"
	"fmt"
	"log/slog"
	"os/exec"
	"strings"
	"testing"

	"sallyport/lobby"
)

func startNATS(t *testing.T) (address string) {
	path, err := exec.LookPath("nats-server")
	if err != nil {
		t.Skip("needs nats-server, which is not on PATH")
	}
	cmd := exec.Command(path, "-js", "-a", "127.0.0.1", "-p", "-1", "-sd", t.TempDir())
	log, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("nats-server does not start", err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "Listening for client connections on ")
	}
	return address
}

func TestAFullHistoryTakesFromTheAddressThatHasTooMuch(t *testing.T) {
	const size = 100_000
	n, err := Connect(Options{NATS: startNATS(t), NodeURL: "http://node.example"}, 21*size, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer n.conn.Close()
	for i := range 40 {
		id := fmt.Sprint("m", i)
		err := n.Save(&lobby.Changes{
			Matches: lobby.Records{
				id: fmt.Appendf(nil, `{"share": "%d", "replay_bytes": %d}`, min(i, 3), size),
			},
			Parts: []lobby.Part{{ID: id, Data: make([]byte, size)}},
		})
		n.tidy(t.Context())
		if err != nil {
			t.Fatal(err)
		}
	}
	matches, err := n.Matches()
	first, _ := n.Replay("m0")
	if gone, _ := n.Replay("m3"); len(matches) != 18 || matches["m39"] == nil || len(first) != size || gone != nil {
		t.Errorf("%d matches are left (%v); the first has %d bytes, and the fourth %d",
			len(matches), err, len(first), len(gone))
	}
}
