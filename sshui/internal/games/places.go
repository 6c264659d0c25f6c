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

// After so long without a key or the mouse, a place goes to a newcomer who would be refused. A watcher may rightly sit
// still through a few matches.
const playerIdleTime, watcherIdleTime = 5 * time.Minute, 30 * time.Minute

const otherWaysIn = "a browser or sallyport play still gets you in"

// A place is one visitor's game, which counts against the limits.
type place struct {
	address   netip.Addr
	arrival   lobby.Arrival
	lastInput func() time.Time // in this session, which may be from before the game
	end       func(why error)
	seated    atomic.Bool // at present, whatever the visitor came for

	since time.Time // set by enter
}

func (p *place) idleSince() time.Time {
	if last := p.lastInput(); last.After(p.since) {
		return last
	}
	return p.since
}

func (p *place) idleLimit() time.Duration {
	if p.seated.Load() {
		return playerIdleTime
	}
	return watcherIdleTime
}

// Use returns how many of the places are taken, for lobby.AddLimit.
func (r *Runner) Use() lobby.Limit {
	r.mu.Lock()
	defer r.mu.Unlock()
	return lobby.Limit{Name: "terminal-players", Used: len(r.places), Most: r.Places}
}

// enter counts a new place, or says why there is none.
func (r *Runner) enter(p *place) error {
	refuse := func(reason, text, remedy string) error {
		r.Lobby.ReportRefusal(lobby.Refused{
			Address: p.address, Code: p.arrival.Code, Reason: reason, Text: "Over SSH: " + text + ".", Remedy: remedy,
		})
		return errors.New(text)
	}
	if r.Places == 0 {
		return errors.New("this server runs no games over SSH; " + otherWaysIn)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	neighbours := slices.DeleteFunc(slices.Clone(r.places), func(other *place) bool {
		return address.Key(other.address) != address.Key(p.address) || other.arrival.Watch != p.arrival.Watch
	})
	rivals, full := r.places, len(r.places) >= r.Places
	addressFull := len(neighbours) >= r.PerAddress && !r.Lobby.Allows(p.address)
	if addressFull {
		rivals, full = neighbours, true
	}
	switch idle := idlest(rivals, time.Now()); {
	case !full:
	case idle != nil:
		r.remove(idle)
		idle.end(fmt.Errorf("you pressed no key for %.0f minutes, so a newcomer got your place", idle.idleLimit().Minutes()))
	case addressFull:
		return refuse("address-limit",
			fmt.Sprintf("too many are in a game from your address (the limit is %d)", r.PerAddress), lobby.RemedyAllow)
	default:
		return refuse("terminal-limit",
			fmt.Sprintf("too many are in a game over SSH (the limit is %d); %s", r.Places, otherWaysIn),
			"An operator can raise --terminal-players.")
	}
	p.since = time.Now()
	r.places = append(r.places, p)
	return nil
}

// idlest returns the place that gives way, or nil if none has been idle for long enough. Players go before watchers.
func idlest(places []*place, now time.Time) *place {
	idle := slices.DeleteFunc(slices.Clone(places), func(p *place) bool { return now.Sub(p.idleSince()) < p.idleLimit() })
	if len(idle) == 0 {
		return nil
	}
	return slices.MinFunc(idle, func(a, b *place) int {
		return cmp.Or(cmp.Compare(a.idleLimit(), b.idleLimit()), a.idleSince().Compare(b.idleSince()))
	})
}

func (r *Runner) leave(p *place) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(p)
}

func (r *Runner) remove(p *place) {
	r.places = slices.DeleteFunc(r.places, func(other *place) bool { return other == p })
}
