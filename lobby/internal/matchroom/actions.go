package matchroom

import (
	"cmp"

	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
)

// The actions that only a match can do. The lobby has checked that they are permitted. Each calls record with the
// details of its event, if it has one, before the events that follow from it.

// Pause stops the match.
func (r *Room) Pause(_ string, record func(room.Event)) *protocol.Refusal {
	if !r.match.Paused() {
		r.match.SetPaused(true)
		record(room.Event{})
	}
	return nil
}

// Resume ends a pause or, if there is none, the gathering.
func (r *Room) Resume(_ string, record func(room.Event)) *protocol.Refusal {
	switch {
	case r.match.Paused():
		r.match.SetPaused(false)
		record(room.Event{})
	case !r.match.Waiting():
	case r.Shell.Draining() != nil:
		return r.Shell.Draining()
	default:
		r.begin()
	}
	return nil
}

// Restart starts again, on the arena with a name or else on this one.
func (r *Room) Restart(name string, record func(room.Event)) *protocol.Refusal {
	next := onOffer(r.match.Settings())
	arena, unknown := settings.ChooseArena(cmp.Or(name, next.Arena.Name), next.Mode.Arenas)
	if refusal := cmp.Or(unknown, r.Shell.Draining()); refusal != nil {
		return refusal
	}
	record(room.Event{Arena: arena.Name})
	next.Arena = arena
	r.startOn(next, arena.Name != r.match.Settings().Arena.Name)
	return nil
}

// startOn starts a match of the same mode. In a room that waits for its host to begin, a change of the settings is only
// a choice of what to play, and it goes on waiting.
func (r *Room) startOn(next match.Settings, changed bool) {
	switch {
	case r.match.Over():
		r.prepare(next)
		if !r.match.Settings().Warmup {
			r.match.Begin()
		}
	case changed && r.match.Waiting():
		r.prepare(next)
	default:
		r.match.Start(next)
	}
}

// Set changes one setting, given as a key, a space and a value.
func (r *Room) Set(argument string, record func(room.Event)) *protocol.Refusal {
	row, value, refusal := settings.Parse(argument, r.Modes)
	if refusal != nil {
		return refusal
	}
	asked, playing, before := r.asked, r.match.Settings(), r.inForce()
	asked.Mode, asked.Arena = before.Mode, ""
	row.Set(&asked, value)
	if mode, refusal := settings.ChooseMode(asked, r.Modes); refusal == nil && mode.Game != playing.Mode.Game {
		asked.Rotation = nil // those are another game's arenas
	}
	next, refusal := settings.Resolve(asked, r.Modes)
	if row.Restarts {
		refusal = cmp.Or(refusal, r.Shell.Draining())
	}
	if refusal == nil && next.Values.Mode != before.Mode {
		refusal = r.Shell.ChooseMode(next.Values.Mode)
	}
	if refusal != nil {
		return refusal
	}

	record(room.Event{Key: row.Name, Value: value})
	if next.Match.Mode.Game != playing.Mode.Game || next.Skill != r.resolved.Skill {
		r.dismissBots()
	}
	if asked.Arena == "" {
		next.Match.Arena = cmp.Or(next.Match.Mode.Arena(before.Arena), next.Match.Arena)
	}
	r.asked, r.resolved = asked, next
	r.changes++
	switch {
	case next.Values.Mode != before.Mode:
		r.prepare(next.Match)
	case row.Restarts && row.HeededBy(playing.Mode) && row.Get(next.Values) != row.Get(before),
		asked.Arena != "" && r.match.Over(): // even the same arena is a choice then, and overrides the vote
		r.startOn(next.Match, true)
	default:
		r.match.SetLimits(next.Match.Goal, next.Match.Minutes)
		if row.Name == settings.Warmup.Name {
			r.followWarmup()
		}
	}
	r.fillWithBots()
	return nil
}
