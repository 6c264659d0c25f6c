package lobby

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"

	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/watchdog"
	"sallyport/protocol"
)

// maxHungGames is how many of a mode's games may hang before the mode starts no more. Each hung game may keep a core
// busy for as long as the process lives.
const maxHungGames = 4

var errHung = protocol.Refuse(protocol.ReasonClosed, "The room was closed because its game had stopped answering.")

// A TroubledGame is a game that is slow, or that hangs.
type TroubledGame struct {
	Room   string `json:"room"`
	Mode   string `json:"mode"`
	SlowMs int    `json:"slow_ms,omitempty"`
	Hung   bool   `json:"hung,omitempty"` // its room is closed
}

// TroubledGames returns the slow and hung games on this node, to an operator.
func (l *Lobby) TroubledGames(by Actor) (games []TroubledGame) {
	if !by.Operator {
		return nil
	}
	games = l.hungGames()
	for _, r := range l.list() {
		if s := r.Status(); s.SlowMs > 0 && s.Node == "" && !s.Closed {
			games = append(games, TroubledGame{Room: s.Code, Mode: s.Mode, SlowMs: s.SlowMs})
		}
	}
	return games
}

// hungGames returns the games whose code has not returned, by room.
func (l *Lobby) hungGames() (games []TroubledGame) {
	for game := range l.hung.Range {
		games = append(games, *game.(*TroubledGame))
	}
	slices.SortFunc(games, func(a, b TroubledGame) int { return cmp.Compare(a.Room, b.Room) })
	return games
}

// checkMode refuses a mode of which too many games hang.
func (l *Lobby) checkMode(mode string) *protocol.Refusal {
	count := len(slices.DeleteFunc(l.hungGames(), func(game TroubledGame) bool { return game.Mode != mode }))
	if count < maxHungGames {
		return nil
	}
	return protocol.Refuse(protocol.ReasonSettings,
		"%d games of %s have stopped answering, so no more are started until the server restarts.", count, mode)
}

// connections are the people in a room, for whoever must reach them without the room's lock.
type connections struct {
	mu    sync.Mutex
	peers []*peer.Shared
}

func (c *connections) add(p *peer.Shared) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.peers = append(slices.DeleteFunc(c.peers, (*peer.Shared).Closed), p)
}

func (c *connections) hangUp(why *protocol.Refusal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.peers {
		_ = peer.Conn{Peer: p}.HangUp(why) // HangUp only returns its argument
	}
	c.peers = nil
}

// closeHung closes the room without its lock, which a game has kept for too long. It may touch nothing that the lock
// guards, since the game may return at any moment.
func (r *Room) closeHung(returned <-chan struct{}) {
	l, game := r.lobby, &TroubledGame{Room: r.code, Hung: true}
	if mode := r.mode.Load(); mode != nil {
		game.Mode = *mode
	}
	l.hung.Store(game, nil)
	removeThread := addThread()
	go func() {
		<-returned
		l.hung.Delete(game)
		removeThread()
	}()
	l.log.Log(l.now.get(), slog.LevelError, "a room's game hangs, so the room is closed",
		"room", r.code, "mode", game.Mode, "limit", watchdog.Limit, "stack", watchdog.Holders())
	e := Event{Type: string(Close), Reason: errHung.Text, Time: l.now.get(), Room: r.code}
	first := r.publishEnd(e)
	if first {
		l.record(e)
	}
	r.reviseHistory()
	r.recorder.Abandon()
	r.connections.hangUp(errHung)
}
