package console

import (
	"slices"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/sshui/internal/draw"
)

// matchKeys control a match.
var matchKeys = []key{keyPause, keyRestart, keyArena, keySettings, keyBots, keySay}

func (s *roomScreen) actions() []action {
	share := []action{
		on(keyCopy, "copy[ the invite link]", func() { s.copy("invite link", s.status.Invite) }),
		on(keyQR, "QR[ code of the invite]", func() {
			s.push(&linkScreen{console: s.console, name: "invite", link: func() string { return s.status.Invite }})
		}),
	}
	game := s.gameActions(s.status)
	standings := on(keyStandings, "standings", func() { s.push(&standingsScreen{console: s.console, room: s}) })
	switch {
	case s.control == nil:
		if s.status.Relay == nil {
			share = append(share, game[0], game[1], standings)
		}
		return append(share, s.refuse("You can look at this room, but it is not yours to control.",
			slices.Concat(matchKeys, personKeys, []key{keyLock, keyClose})...)...)
	case s.status.Relay != nil:
		return slices.Concat(s.cursorActions(), share, s.relayActions())
	}
	all := slices.Concat(s.cursorActions(), []action{s.pauseAction()}, s.spreadActions(), share, []action{
		game[0],
		s.mapAction(),
		on(keyRestart, "restart[ the match]", func() {
			s.confirmDo("Restart", "Start the match again? The scores are lost.", lobby.Restart, "Started again.")
		}),
		on(keyArena, "arena[, with a preview]", func() { s.push(newArenaScreen(s)) }),
		on(keySettings, "mode[ and settings]", s.askRules),
		s.botsAction(),
		on(keySay, "say[ something to all]", func() {
			s.askMessage("Say to everybody", func(text string) bool {
				return s.do(lobby.Action{Verb: lobby.Say, Text: text}, "Sent.")
			})
		}),
		standings,
		s.lockAction(),
	})
	if private(s.status) {
		all = append(all,
			on(keyMove, "move[ people to another room]", s.askMoveFromHere),
			on(keyClose, "close[ the room]", s.askClose),
			on(keyHostLink, "host link[ and token]", s.showSecrets))
	}
	return slices.Concat(all, s.linkActions([]*lobby.Room{s.room}), s.listActions(), game[1:])
}

// listActions open the lists that a room of any kind has.
func (s *roomScreen) listActions() []action {
	return []action{
		on(keyTail, "tail[ the events]", func() { s.showTail(s.room.Tail, s.status.Code) }),
		on(keyWho, "who is here[, or has left]", func() { s.push(&peopleScreen{room: s}) }),
		on(keyBans, "bans[, to lift one]", s.showBans),
	}
}

func (s *roomScreen) mapAction() action {
	if !s.hasMap() {
		return s.refuse("This game has no map.", keyView)[0]
	}
	return s.viewAction("map[ with the scores]")
}

func (s *roomScreen) viewAction(other string) action {
	if s.largeMap {
		other = "room[ again]"
	}
	return on(keyView, other, func() { s.largeMap = !s.largeMap })
}

func (s *roomScreen) pauseAction() action {
	switch {
	case s.status.Paused:
		return s.verbAction(keyPause, "resume", lobby.Resume, "Resumed.")
	case s.status.Gathering:
		return s.verbAction(keyPause, "start[, ready or not]", lobby.Resume,
			"The match starts after a countdown, once it has enough players.")
	}
	return s.verbAction(keyPause, "pause", lobby.Pause, "Paused for everyone.")
}

func (s *roomScreen) lockAction() action {
	if s.status.Locked {
		return s.verbAction(keyLock, "unlock", lobby.Unlock, "Unlocked.")
	}
	return s.verbAction(keyLock, "lock[ newcomers out]", lobby.Lock, "Locked. Nobody new can join, or take a seat.")
}

func (s *roomScreen) verbAction(k key, does string, verb lobby.Verb, done string) action {
	return on(k, does, func() { s.do(lobby.Action{Verb: verb}, done) })
}

func (s *roomScreen) do(action lobby.Action, done string) bool {
	_, err := s.room.Do(s.actor, action)
	return s.report(err, done)
}

func (s *roomScreen) confirmDo(heading, question string, verb lobby.Verb, done string) {
	s.confirm(heading, question, func() { s.do(lobby.Action{Verb: verb}, done) })
}

func (s *roomScreen) askClose() {
	s.confirm("Close", "Close room "+s.status.Code+" for good? Everybody in it is sent away.", func() {
		closed := s.do(lobby.Action{Verb: lobby.Close}, "Closed room "+s.status.Code+".")
		if closed {
			s.leave(s)
		}
	})
}

func (c *console) askMessage(heading string, send func(text string) bool) {
	text := &row{label: "Message", field: draw.NewField("", protocol.MaxChat, protocol.MaxChatBytes)}
	c.ask(heading, "send", func() bool { return send(text.value()) }, text)
}
