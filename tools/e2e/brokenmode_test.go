//go:build unix

package e2e

import (
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/lobby/cluster"
	"sallyport/match"
	"sallyport/match/shooter"
)

// nodeWithMode runs a node in this process, as the program has no mode that panics. Its clock stands still.
func nodeWithMode(t *testing.T, b *broker, beforeNew func()) (*lobby.Lobby, *cluster.Node) {
	t.Helper()
	mode := shooter.Deathmatch(arenas.Builtin())
	plain := mode.New
	mode.New = func(arena *arenas.Arena, goal int) match.Game {
		beforeNew()
		return plain(arena, goal)
	}
	node, err := cluster.Connect(cluster.Options{NATS: b.url(), NodeURL: b.url()}, 1e6, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(node.Close)
	l, err := lobby.New(lobby.Config{
		Modes: []match.Mode{mode}, MaxRooms: 1, RoomsPerAddress: 1, Directory: node, Store: node,
	}, time.Now())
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
