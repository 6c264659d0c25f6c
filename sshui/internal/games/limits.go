package games

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"sallyport/lobby"
	"sallyport/lobby/address"
)

// A game that has had no key or mouse for this long is ended if a newcomer would otherwise be refused. A spectator gets
// longer, since a spectator may sit still through a few matches.
const playerIdleTime, watcherIdleTime = 5 * time.Minute, 30 * time.Minute

// A runningGame is one visitor's game, which counts against the limits.
type runningGame struct {
	address   netip.Addr
	arrival   lobby.Arrival
	lastInput func() time.Time // in this session, which may be from before the game
	end       func(why error)
	seated    atomic.Bool // the visitor has a seat at present, even if they came to watch

	since time.Time // set by enter
}

func (game *runningGame) idleSince() time.Time {
	if last := game.lastInput(); last.After(game.since) {
		return last
	}
	return game.since
}

func (game *runningGame) idleLimit() time.Duration {
	if game.seated.Load() {
		return playerIdleTime
	}
	return watcherIdleTime
}

// Use returns how many games are running, for lobby.AddLimit.
func (r *Runner) Use() lobby.Limit {
	r.mu.Lock()
	defer r.mu.Unlock()
	return lobby.Limit{Name: "terminal-players", Used: len(r.running), Most: r.MaxGames}
}

// enter counts a new game against the limits, or says why it is refused.
func (r *Runner) enter(game *runningGame) error {
	refuse := func(reason, text, remedy string) error {
		r.Lobby.ReportRefusal(lobby.Refused{
			Address: game.address, Code: game.arrival.Code, Reason: reason, Text: "Over SSH: " + text + ".", Remedy: remedy,
		})
		return errors.New(text)
	}
	otherWaysIn := "a browser or " + r.Program + " play still gets you in"
	if r.MaxGames == 0 {
		return errors.New("this server runs no games over SSH; " + otherWaysIn)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	sameAddress := slices.DeleteFunc(slices.Clone(r.running), func(other *runningGame) bool {
		return address.Key(other.address) != address.Key(game.address) || other.arrival.Watch != game.arrival.Watch
	})
	candidates, full := r.running, len(r.running) >= r.MaxGames
	addressFull := len(sameAddress) >= r.PerAddress && !r.Lobby.Allows(game.address)
	if addressFull {
		candidates, full = sameAddress, true
	}
	switch idle := idlest(candidates, time.Now()); {
	case !full:
	case idle != nil:
		r.remove(idle)
		idle.end(fmt.Errorf("you pressed no key for %.0f minutes, so a newcomer got your place", idle.idleLimit().Minutes()))
	case addressFull:
		return refuse("address-limit",
			fmt.Sprintf("too many are in a game from your address (the limit is %d)", r.PerAddress), lobby.RemedyAllow)
	default:
		return refuse("terminal-limit",
			fmt.Sprintf("too many are in a game over SSH (the limit is %d); %s", r.MaxGames, otherWaysIn),
			"An operator can raise --terminal-players.")
	}
	game.since = time.Now()
	r.running = append(r.running, game)
	return nil
}

// idlest returns the game to end for a newcomer, or nil if no game has been idle for long enough. Players go before
// spectators.
func idlest(games []*runningGame, now time.Time) *runningGame {
	active := func(game *runningGame) bool { return now.Sub(game.idleSince()) < game.idleLimit() }
	idle := slices.DeleteFunc(slices.Clone(games), active)
	if len(idle) == 0 {
		return nil
	}
	return slices.MinFunc(idle, func(a, b *runningGame) int {
		return cmp.Or(cmp.Compare(a.idleLimit(), b.idleLimit()), a.idleSince().Compare(b.idleSince()))
	})
}

func (r *Runner) leave(game *runningGame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(game)
}

func (r *Runner) remove(game *runningGame) {
	r.running = slices.DeleteFunc(r.running, func(other *runningGame) bool { return other == game })
}
