//go:build unix

package e2e

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/cluster"
	"sallyport/match"
	"sallyport/match/shooter"
)

// nodeWithMode runs a node in this process, as the program has no mode that panics. Its clock is the test's to run.
func nodeWithMode(
	t *testing.T, b *broker, beforeNew func(), changes ...func(*lobby.Config),
) (*lobby.Lobby, *cluster.Node) {
	t.Helper()
	mode := shooter.Deathmatch(arenas.Builtin())
	plain := mode
	mode.Make = func(p match.Params) match.Game {
		beforeNew()
		return plain.Start(p)
	}
	node, err := cluster.Connect(cluster.Options{NATS: b.url(), NodeURL: b.url()}, 1e6, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(node.Close)
	config := lobby.Config{Modes: []match.Mode{mode}, MaxRooms: 1, RoomsPerAddress: 1, Directory: node, Store: node}
	for _, change := range changes {
		change(&config)
	}
	l, err := lobby.New(config, time.Now())
	check(t, err)
	check(t, node.Join(l))
	return l, node
}

func TestANodeWhoseModePanicsHoldsOnToNothing(t *testing.T) {
	t.Parallel()
	b, maker := newBroker(t), lobby.Actor{ID: "ann"}
	var panics atomic.Int32
	broken, _ := nodeWithMode(t, b, func() {
		panics.Add(1)
		panic("a bug in the mode")
	})
	if _, err := broken.Create(maker, lobby.Settings{}); err == nil {
		t.Fatal("the mode did not panic")
	}
	sound, node := nodeWithMode(t, b, func() {})
	room, err := sound.Create(maker, lobby.Settings{}) // in the only place that there is
	check(t, err)

	node.Close()
	eventually(t, "the room to be taken over", func() bool { return panics.Load() == 2 })
	b.awaitRoom(room.Code, `"node":""`)
	mended, _ := nodeWithMode(t, b, func() {})
	eventually(t, "a node with a mended mode to run the room", func() bool { return mended.Member().Load().Rooms == 1 })
	if panics.Load() != 2 {
		t.Errorf("the mode was tried %d times", panics.Load())
	}
}

func TestANodeLeavesARoomWhoseModeItLacksToAnother(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	first, node := nodeWithMode(t, b, func() {})
	room, err := first.Create(lobby.Actor{ID: "ann"}, lobby.Settings{"frags": "7"})
	check(t, err)
	node.Close()
	other, _ := nodeWithMode(t, b, func() {}, func(c *lobby.Config) { c.Modes[0].Name = "other" })
	if rooms := other.Member().Load().Rooms; rooms != 0 { // joining adopts what it can
		t.Errorf("it runs %d rooms", rooms)
	}
	last, _ := nodeWithMode(t, b, func() {})
	found, err := last.Find(lobby.Actor{}, room.Code)
	check(t, err)
	if status := found.Status(); status.Node != "" || status.Mode != "deathmatch" || status.JSON().Frags != 7 {
		t.Errorf("the room is %+v", status)
	}
}

func TestAnEmptyRoomGivesWayToOneOnAnotherNode(t *testing.T) {
	t.Parallel()
	b, operator := newBroker(t), lobby.Actor{Operator: true}
	far, _ := nodeWithMode(t, b, func() {})
	near, _ := nodeWithMode(t, b, func() {})
	_, err := far.Create(operator, lobby.Settings{})
	check(t, err)
	eventually(t, "news of the empty room", func() bool {
		rooms := near.Rooms(operator)
		return len(rooms) == 1 && !rooms[0].EmptySince.IsZero()
	})
	later := time.Now().Add(2 * time.Minute)
	near.Step(later) // only the clock of the room's own node counts
	if _, err := near.Create(operator, lobby.Settings{}); err == nil {
		t.Fatal("it gave way in its first minute")
	}
	far.Step(later)
	_, err = near.Create(operator, lobby.Settings{})
	if check(t, err); far.Member().Load().Rooms != 0 {
		t.Error("there are two rooms")
	}
}

func TestANodeWhoseClockStandsStillLosesItsRooms(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	stalled, _ := nodeWithMode(t, b, func() {}, func(c *lobby.Config) {
		c.OnTick = func(_, _ time.Duration) { <-t.Context().Done() }
	})
	_, err := stalled.Create(lobby.Actor{ID: "ann"}, lobby.Settings{})
	check(t, err)
	var running sync.WaitGroup
	running.Go(func() { _ = stalled.Run(t.Context()) })
	t.Cleanup(running.Wait)
	other, _ := nodeWithMode(t, b, func() {})
	eventually(t, "the other node to run the room", func() bool { return other.Member().Load().Rooms == 1 })
}
