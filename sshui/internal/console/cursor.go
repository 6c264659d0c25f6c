package console

import (
	"slices"

	"sallyport/lobby"
	"sallyport/sshui/internal/plain"
)

// personKeys act on whoever is picked.
var personKeys = []key{keyKick, keyBan, keyMute, keyTeam}

// listed returns the names that the cursor can be on, from the top of the scoreboard.
func (s *roomScreen) listed() []string {
	if relay := s.status.Relay; relay != nil {
		return mapped(relay.Peers, func(p lobby.RelayPeer) string { return p.Peer.String() })
	}
	return append(
		mapped(byTeam(s.status), func(p lobby.Player) string { return p.Name }),
		mapped(s.watchers, func(v lobby.Visitor) string { return v.Name })...)
}

// step returns the name some places from another. From none, down leads to the first and up to the last.
func step(listed []string, from string, by int) string {
	at := slices.Index(listed, from)
	switch {
	case len(listed) == 0:
		return ""
	case at < 0 && by < 0:
		at = len(listed)
	}
	return listed[within(at+by, len(listed))]
}

func (s *roomScreen) player(name string) (p lobby.Player, seated bool) {
	if i := slices.IndexFunc(s.status.Players, func(p lobby.Player) bool { return p.Name == name }); i >= 0 {
		return s.status.Players[i], true
	}
	return p, false
}

// cursorActions move the cursor, and act on whoever it is on.
func (s *roomScreen) cursorActions() []action {
	all := s.moves("pick[ somebody, to act on]", func(by int) { s.picked = step(s.listed(), s.picked, by) })
	if s.picked != "" || s.mapFirst { // back undoes one thing at a time
		all = append(all, on(keyBack, "", func() { s.picked, s.mapFirst = "", s.mapFirst && s.picked != "" }))
	}
	p, _ := s.player(s.picked)
	switch {
	case s.picked == "":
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
	mutedWatcher := func(v lobby.Visitor) bool { return v.Name == s.picked && v.Muted }
	return append(all, s.personActions(s.picked, p.Muted || slices.ContainsFunc(s.watchers, mutedWatcher))...)
}
