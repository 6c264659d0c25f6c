package cluster

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"sallyport/lobby"
	"sallyport/lobby/internal/record"
)

func connect(t *testing.T, address string, limit int64) (*Node, error) {
	n, err := Connect(Options{NATS: address, NodeURL: "http://node.example"}, limit, slog.New(slog.DiscardHandler))
	if err == nil {
		t.Cleanup(n.conn.Close)
	}
	return n, err
}

// oldCluster returns a NATS whose records are in a format, with four matches of format 1, and a way into it.
func oldCluster(t *testing.T, format string) (address string, n *Node) {
	address = startNATS(t)
	n, err := connect(t, address, 1e6)
	must(t, err)
	for i, from := range []string{"192.0.2.1/32", "", "192.0.2.2/32", "192.0.2.1/32"} {
		id := fmt.Sprint("m", i)
		must(t, n.Save(&lobby.Changes{Matches: lobby.Records{id: fmt.Appendf(nil,
			`{"id":%q,"ended":"2030-01-01T00:00:0%dZ","winner":"ann","started_from":%q}`, id, i, from)}}))
	}
	_, err = n.buckets.Load().shared.PutString(t.Context(), formatKey, format)
	must(t, err)
	return address, n
}

func formatOf(t *testing.T, n *Node) string {
	format, err := readFormat(t.Context(), n.buckets.Load())
	must(t, err)
	return string(format.Value())
}

func wantUpgraded(t *testing.T, n *Node) (shares []string) {
	t.Helper()
	entries, err := n.matchEntries(t.Context(), jetstream.IgnoreDeletes())
	must(t, err)
	for i, entry := range entries {
		var m record.Match
		must(t, json.Unmarshal(entry.Value(), &m))
		if m.ID != fmt.Sprint("m", i) || m.Winner != "ann" || (m.Share == "") != (i == 1) ||
			strings.Contains(string(entry.Value()), "192.0.2") {
			t.Errorf("match %d is %s", i, entry.Value())
		}
		shares = append(shares, m.Share)
	}
	if len(entries) != 4 || formatOf(t, n) != ownFormat {
		t.Fatalf("%d matches in format %s", len(entries), formatOf(t, n))
	}
	return shares
}

func TestAnUpgradeThatWasInterruptedIsFinished(t *testing.T) {
	t.Parallel()
	address, _ := oldCluster(t, upgrading)
	n, err := connect(t, address, 1e6)
	must(t, err)
	shares := wantUpgraded(t, n)
	if shares[0] != shares[3] || shares[0] == shares[2] {
		t.Errorf("the shares are %q", shares)
	}
}

func TestNodesUpgradeOnlyWhenNoOlderNodeIsAlive(t *testing.T) {
	t.Parallel()
	address, old := oldCluster(t, oldFormat)
	old.every(t.Context(), renewEvery/4, func() {
		if old.connected.Load() {
			_, _ = old.buckets.Load().nodes.PutString(t.Context(), old.id, "{}") // a failure shows as an upgrade
		}
	})
	t.Cleanup(old.running.Wait)
	_, err := connect(t, address, 1e6)
	if err == nil || !strings.Contains(err.Error(), "stop all nodes once") || formatOf(t, old) != oldFormat {
		t.Fatalf("beside an older node: %v, and the format is %s", err, formatOf(t, old))
	}

	old.connected.Store(false) // as if it were killed: its key stays until the lease runs out
	var starts errgroup.Group
	for range 3 {
		starts.Go(func() error {
			_, err := connect(t, address, 1e6)
			return err
		})
	}
	must(t, starts.Wait())
	n, err := connect(t, address, 1e6)
	must(t, err)
	matches, err := n.Matches()
	if len(matches) != 4 || strings.Contains(fmt.Sprintf("%s", matches), "192.0.2") || formatOf(t, n) != ownFormat {
		t.Errorf("format %s has %s (%v)", formatOf(t, n), matches, err)
	}
}

func TestARunningNodeUpgradesOlderDataThatNATSIsGivenBack(t *testing.T) {
	t.Parallel()
	_, n := oldCluster(t, oldFormat)
	_, err := n.buckets.Load().nodes.PutString(t.Context(), n.id, "{}")
	must(t, err)
	must(t, n.openBuckets(t.Context()))
	wantUpgraded(t, n)
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	t.Parallel()
	address, n := oldCluster(t, "99")
	_, err := connect(t, address, 1e6)
	if err == nil || !strings.Contains(err.Error(), "have format 99") || formatOf(t, n) != "99" {
		t.Errorf("got %v", err)
	}
}

func TestOneNodesLimitDoesNotShrinkTheHistory(t *testing.T) {
	t.Parallel()
	const size = 100_000
	address := startNATS(t)
	first, err := connect(t, address, 50*size)
	must(t, err)
	for i := range 20 {
		id := fmt.Sprint("m", i)
		must(t, first.Save(&lobby.Changes{
			Matches: lobby.Records{id: record.Encode(record.Match{Ended: time.Now(), ReplayBytes: size})},
			Parts:   []lobby.Part{{ID: id, Data: make([]byte, size)}},
		}))
	}
	second, err := connect(t, address, 5*size)
	must(t, err)
	want := func(limit int64, count int) {
		t.Helper()
		for _, n := range []*Node{second, first} {
			must(t, n.openBuckets(t.Context())) // as after NATS was away
			n.tidy(t.Context())
			matches, _ := n.Matches()
			newest, _ := n.Replay("m19")
			if _, inForce := n.HistorySize(); inForce != limit || len(matches) != count || len(newest) != size {
				t.Errorf("the limit is %d, with %d matches, and the newest has %d bytes", inForce, len(matches), len(newest))
			}
		}
	}
	want(50*size, 20)
	must(t, second.LimitHistory(5*size))
	want(5*size, 4)
}
