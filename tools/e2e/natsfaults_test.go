//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func TestNATSComesBackWithOlderData(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	const lifted, imposed = "192.0.2.7", "192.0.2.8"
	kept, closed, closedLater := f.b.create().Code, f.c.create().Code, f.a.create().Code
	f.b.owner.must("pause", kept) // so that nothing makes its node write it again
	f.a.operator.must("ban --server", lifted)
	f.nats.stop()
	backup := t.TempDir()
	check(t, os.CopyFS(backup, os.DirFS(f.nats.data)))
	f.nats.start()

	for _, node := range []*site{f.a, f.b, f.c} {
		node.output.waitMatch(t, "NATS is back")
	}
	f.c.owner.must("close", closed)
	made := f.c.create().Code
	f.a.operator.must("unban --server", lifted)
	f.a.operator.must("ban --server", imposed)
	for frags := range 20 {
		f.b.owner.must("set", kept, fmt.Sprint("frags ", 100+frags))
	}
	f.b.owner.must("lock", kept)
	f.b.operator.shows("bans --server", imposed)

	t.Log("one node returns late, when the others have written past the revisions that it knew")
	f.b.signal(syscall.SIGSTOP)
	f.nats.stop()
	f.nats.data = backup
	f.nats.start()
	rooms := f.nats.bucket("rooms")
	f.nats.awaitRoom(made, `"record"`)
	f.a.owner.must("close", closedLater)
	for range 100 {
		check(t, rooms.Delete(t.Context(), "OTHER"))
	}
	f.b.signal(syscall.SIGCONT)
	f.nats.awaitRoom(kept, `"locked":true`)
	homeOf(kept, f.a, f.b, f.c).owner.must("set", kept, "frags 777")
	f.nats.awaitRoom(kept, `"frags":777`)

	for _, node := range []*site{f.a, f.b, f.c, f.a.another()} {
		eventually(t, node.url+" to have the rooms and bans as they were last", func() bool {
			rooms, bans := node.operator.must("rooms"), node.operator.must("bans --server")
			return strings.Contains(rooms, kept) && strings.Contains(rooms, made) && strings.Contains(bans, imposed) &&
				!strings.Contains(rooms, closed) && !strings.Contains(rooms, closedLater) && !strings.Contains(bans, lifted)
		})
	}
}

// A node that was behind may put back a record that is not the latest.
func TestNATSIsGivenARoomsLatestRecordAgain(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	s := newSite(t, "--nats", b.url())
	code, rooms := s.create().Code, b.bucket("rooms")
	s.owner.must("pause", code)
	older, err := rooms.Get(t.Context(), code)
	check(t, err)
	s.owner.must("lock", code)
	_, err = rooms.Put(t.Context(), code, older.Value())
	check(t, err)
	b.awaitRoom(code, `"locked":true`)
}

func TestNATSHoldsMoreThanItSendsAtOnce(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	s := newSite(t, "--nats", b.url())
	bans := b.bucket("bans")
	for i := range 100 {
		_, err := bans.Put(t.Context(), fmt.Sprint("filler", i), make([]byte, 200<<10))
		check(t, err)
	}
	s.operator.must("ban --server 192.0.2.7")
	if got := newSite(t, "--nats", b.url()).operator.must("bans --server"); !strings.Contains(got, "192.0.2.7") {
		t.Errorf("a new node has these bans: %s", got)
	}
}

// newBrokers starts three NATS servers as one, and returns them by name.
func newBrokers(t *testing.T) map[string]*broker {
	t.Helper()
	var routes []string
	for range 3 {
		routes = append(routes, "nats://"+onLoopback(freePort(t)))
	}
	brokers := map[string]*broker{}
	for i, route := range routes {
		name := fmt.Sprint("n", i)
		brokers[name] = newBroker(t, "-n", name, "--cluster_name", "c", "--cluster", route,
			"--routes", strings.Join(routes, ","))
	}
	return brokers
}

func TestNATSLosesOneServerOfThree(t *testing.T) {
	t.Parallel()
	brokers := newBrokers(t)
	var urls []string
	for _, b := range brokers {
		urls = append(urls, b.url())
	}
	args := []string{
		"--nats", strings.Join(urls, ","), "--nats-replicas", "3", "--rooms-per-address", "99", "--no-open-match",
	}

	t.Log("nodes that start together with it, for the first time")
	var starting []*transcript
	for range 3 {
		starting = append(starting, launch(t, program(t, args...)))
	}
	for _, node := range starting {
		if node.waitMatch(t, `Sallyport is running|sallyport: .*\n`)[0] != "Sallyport is running" {
			t.Fatalf("a node did not start: %s", node)
		}
	}
	s := newSite(t, args...)
	s.owner.shows("create --bots 0", "/room/")

	t.Log("the server that feeds the latest watch of the rooms dies")
	stream, err := brokers["n0"].jetStream().Stream(t.Context(), "KV_sallyport_rooms")
	check(t, err)
	var latest *jetstream.ConsumerInfo
	for info := range stream.ListConsumers(t.Context()).Info() {
		if info.PushBound && (latest == nil || info.Created.After(latest.Created)) {
			latest = info
		}
	}
	check(t, brokers[latest.Cluster.Leader].Process.Kill())
	killed := time.Now()
	delete(brokers, latest.Cluster.Leader)
	var js jetstream.JetStream
	for _, b := range brokers {
		js = b.jetStream()
	}
	// NATS's elections take 4 to 9 s, and twice that after a split vote. Only what a node adds is held to a time.
	eventually(t, "NATS to have its leaders", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 250*time.Millisecond)
		defer cancel()
		_, err := js.AccountInfo(ctx)
		for _, name := range []string{"KV_sallyport_rooms", "KV_sallyport_nodes"} {
			if err == nil {
				stream, err = js.Stream(ctx, name)
			}
			if err != nil || brokers[stream.CachedInfo().Cluster.Leader] == nil {
				return false
			}
		}
		return true
	})
	elected := time.Now()
	s.owner.shows("create --bots 0", "/room/")
	t.Logf("NATS had leaders after %v, and a room was made after %v", elected.Sub(killed), time.Since(killed))
	if took := time.Since(elected); took > 8*time.Second {
		t.Errorf("no room could be made for %v after NATS had recovered", took)
	}
}
