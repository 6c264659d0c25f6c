package console

import (
	"slices"

	"sallyport/match/view"
	"sallyport/sshui/internal/plain"
)

// personKeys act on whoever is picked.
var personKeys = []key{keyKick, keyBan, keyMute, keyTeam}

// listed returns whom the cursor can be on, from the top of the scoreboard. Only the room's owner sees who watches.
func (s *roomScreen) listed() []view.Person {
	if s.attending == nil {
		return s.status.Players()
	}
	return s.status.People
}

func ids(people []view.Person) []uint16 {
	return mapped(people, func(p view.Person) uint16 { return p.ID })
}

func withID(people []view.Person, id uint16) (p view.Person, found bool) {
	if i := slices.Index(ids(people), id); i >= 0 {
		return people[i], true
	}
	return p, false
}

// step returns the ID of the person some places from another. From nobody, down leads to the first and up to the last.
func step(listed []view.Person, from uint16, by int) uint16 {
	at := slices.Index(ids(listed), from)
	switch {
	case len(listed) == 0:
		return 0
	case at < 0 && by < 0:
		at = len(listed)
	}
	return listed[within(at+by, len(listed))].ID
}

// cursorActions move the cursor, and act on whoever it is on.
func (s *roomScreen) cursorActions() []action {
	all := s.moves("pick[ somebody, to act on]", func(by int) { s.picked = step(s.listed(), s.picked, by) })
	if s.picked != 0 || s.mapFirst { // back undoes one thing at a time
		all = append(all, on(keyBack, "", func() { s.picked, s.mapFirst = 0, s.mapFirst && s.picked != 0 }))
	}
	p, picked := withID(s.listed(), s.picked)
	switch {
	case !picked:
		first := func() { s.warn("Pick somebody first, with ↑ or ↓. For those who have left, press w.") }
		all = append(all, on(keyKick, "kick[ whoever is picked]", first).rarely(), on(keyBan, "ban[ them]", first).rarely())
		if s.status.Relay != nil {
			return all
		}
		return append(all,
			on(keyMute, "mute[ them, or unmute]", first).rarely(),
			on(keyTeam, "move[ them to another team]", first).rarely())
	case p.Bot:
		return append(all, s.refuse(plain.Text(p.Name)+" is a bot. For fewer bots, press b.", personKeys...)...)
	}
	return append(all, s.personActions(p)...)
}
