package lobby

import (
	"errors"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"sallyport/arenas"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/saving"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
)

// Reloaded names the arenas that a Reload has found to differ.
type Reloaded struct {
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Removed []string `json:"removed"`
}

// String returns it as a few words.
func (r Reloaded) String() string {
	var parts []string
	for i, names := range [][]string{r.Added, r.Changed, r.Removed} {
		if len(names) > 0 {
			parts = append(parts, []string{"added ", "changed ", "removed "}[i]+strings.Join(names, ", "))
		}
	}
	if parts == nil {
		return "no change"
	}
	return strings.Join(parts, "; ")
}

// Reload reads the arenas again. If any arena cannot be used, nothing changes. A match in play keeps its arena.
func (l *Lobby) Reload(by Actor) (Reloaded, error) {
	switch {
	case !by.Operator:
		return Reloaded{}, errNotOperator
	case l.config.LoadModes == nil:
		return Reloaded{}, protocol.Refuse(protocol.ReasonSettings,
			"This server has no folder of arenas to read. Name one with --arena-dir when it starts.")
	}
	modes, err := saving.Read(l.reloads, l.config.LoadModes)
	if err == nil {
		modes, err = settings.Complete(modes)
	}
	if open := l.config.Open; err == nil && open != nil {
		if _, refusal := settings.Resolve(open, modes); refusal != nil {
			err = errors.New("the flags of the open match name an arena that has gone. " + refusal.Text)
		}
	}
	if err != nil {
		l.log.Log(l.now.get(), slog.LevelWarn, "the arenas stay as they were", "by", by.name(), "error", err)
		return Reloaded{}, protocol.Refuse(protocol.ReasonSettings, "Nothing has changed: %v", err)
	}
	found := compareArenas(*l.modes.Swap(&modes), modes)
	for _, r := range l.list() {
		r.followModes()
	}
	l.recordBy(by, Event{Type: "reload", Text: found.String()})
	return found, nil
}

// followModes gives the room the modes that the lobby has now.
func (r *Room) followModes() { ifKind(r, func(m *matchroom.Room) { m.SetModes(r.lobby.Modes()) }) }

func compareArenas(before, after []match.Mode) Reloaded {
	byName := func(modes []match.Mode) map[string]*arenas.Arena {
		all := map[string]*arenas.Arena{}
		for _, mode := range modes {
			for _, arena := range mode.Arenas {
				all[arena.Name] = arena
			}
		}
		return all
	}
	found, earlier, later := Reloaded{[]string{}, []string{}, []string{}}, byName(before), byName(after)
	for _, name := range slices.Sorted(maps.Keys(later)) {
		if earlier[name] == nil {
			found.Added = append(found.Added, name)
		} else if earlier[name].Source != later[name].Source {
			found.Changed = append(found.Changed, name)
		}
		delete(earlier, name)
	}
	found.Removed = append(found.Removed, slices.Sorted(maps.Keys(earlier))...)
	return found
}

// SayAll shows an operator's message in every room. It returns the codes of the rooms that were told, and of the rooms
// that could not be, such as relay rooms.
func (l *Lobby) SayAll(by Actor, text string) (told, missed []string, err error) {
	if !by.Operator {
		return nil, nil, errNotOperator
	}
	if _, refusal := matchroom.CheckMessage(text); refusal != nil {
		return nil, nil, refusal
	}
	for _, r := range l.list() {
		if _, err := r.Do(by, Action{Verb: announce, Text: text}); err == nil {
			told = append(told, r.code)
		} else if !r.Status().Closed {
			missed = append(missed, r.code)
		}
	}
	return told, missed, nil
}

// Backup writes all that the server must keep to w, for an operator, while the rooms play on.
func (l *Lobby) Backup(by Actor, w io.Writer) error {
	switch {
	case !by.Operator:
		return errNotOperator
	case l.config.Directory != nil:
		return protocol.Refuse(protocol.ReasonForbidden,
			"A cluster keeps its rooms, bans and history in NATS. Back that up instead, with: nats account backup DIR")
	case l.config.Backup == nil:
		return protocol.Refuse(protocol.ReasonForbidden, "This server has no data directory to back up.")
	}
	l.saveAll()
	if trouble := l.SaveTrouble(); trouble != "" {
		return protocol.Refuse(protocol.ReasonUnavailable,
			"A backup would lack the latest changes, since nothing is being saved: %s.", trouble)
	}
	if err := l.config.Backup(w); err != nil {
		return protocol.Refuse(protocol.ReasonUnavailable, "The backup is incomplete: %v.", err)
	}
	l.recordBy(by, Event{Type: "backup"})
	return nil
}
