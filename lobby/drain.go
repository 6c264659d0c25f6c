package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sallyport/lobby/internal/matchroom"
	"sallyport/protocol"
)

const (
	// DefaultDrainTime outlasts a match of the usual length.
	DefaultDrainTime = 15 * time.Minute
	maxDrainTime     = 24 * time.Hour
	// minDrainTime is the least that a drain takes, so that whoever asked for it gets an answer.
	minDrainTime = time.Second
)

var errDraining = protocol.Refuse(protocol.ReasonStopping,
	"The server is about to restart, and starts nothing new. Try again in a few minutes.")

type drain struct{ from, until time.Time }

// Drain starts no more rooms or matches, and tells the players. Run returns when the running matches have ended, or
// after within (by default DefaultDrainTime), but not while saves fail. Calling it again sets another deadline, which
// it returns.
func (l *Lobby) Drain(by Actor, within time.Duration) (time.Time, error) {
	switch {
	case !by.Operator:
		return time.Time{}, errNotOperator
	case within < 0 || within > maxDrainTime:
		return time.Time{}, protocol.Refuse(protocol.ReasonSettings,
			"A drain lasts for more than no time, and at most a day.")
	}
	l.saveAll()
	if trouble := l.SaveTrouble(); trouble != "" {
		return time.Time{}, protocol.Refuse(protocol.ReasonUnavailable,
			"Stopping would lose the latest changes, since nothing is being saved: %s. Mend that first.", trouble)
	}
	within = cmp.Or(within, DefaultDrainTime)
	now := l.now.get()
	d := &drain{now, now.Add(within)}
	l.drain.Store(d)
	l.recordBy(by, Event{Type: "drain", Until: d.until})
	text := fmt.Sprintf("The server restarts when the running matches are over, within %v. You will be brought back.",
		within.Round(time.Second))
	if _, elsewhere := l.betterPlace(); elsewhere {
		text = "This machine is about to stop. Your room moves to another, and you with it."
	}
	l.setDraining(true, text)
	return d.until, nil
}

// CancelDrain calls the drain off, and reports whether the server was draining.
func (l *Lobby) CancelDrain(by Actor) (bool, error) {
	if !by.Operator {
		return false, errNotOperator
	}
	cancelled := l.drain.Swap(nil)
	if cancelled == nil {
		return false, nil
	}
	l.recordBy(by, Event{Type: "undrain"})
	l.setDraining(false, "The restart has been called off.")
	return true, l.saveNow() // saveNow fails if the server has stopped already
}

func (l *Lobby) setDraining(draining bool, notice string) {
	for _, r := range l.list() {
		ifKind(r, func(m *matchroom.Room) { m.SetDraining(draining, notice) }) // a relay has no way to speak to its guests
	}
}

// Draining returns the deadline of the drain, or the zero time if the server is not draining.
func (l *Lobby) Draining() time.Time {
	if d := l.drain.Load(); d != nil {
		return d.until
	}
	return time.Time{}
}

func (l *Lobby) drained(now time.Time) bool {
	d := l.drain.Load()
	return d != nil && now.Sub(d.from) >= minDrainTime && l.SaveTrouble() == "" &&
		(!now.Before(d.until) || !slices.ContainsFunc(l.list(), func(r *Room) bool {
			return !r.onOtherNode() && r.Status().Running()
		}))
}

// whileDraining refuses what would start something new.
func (l *Lobby) whileDraining() *protocol.Refusal {
	if l.drain.Load() != nil {
		return errDraining
	}
	return nil
}
