package console

import "sallyport/lobby"

func (s *roomScreen) actions() []action {
	all := []action{
		on("c", "copy[ the invite link]", func() { s.copy("invite link", s.status.Invite) }),
		on("i", "QR[ code of the invite]", func() { s.push(&inviteScreen{console: s.console, link: s.status.Invite}) }),
	}
	if s.status.Relay == nil {
		game := s.gameActions(s.status.Code, false)
		game[1].rare = s.attending != nil // a host's keys fill both lines of a window of 80 columns
		all = append(all, game...)
	}
	if s.attending == nil {
		return append(all, on("p space r a m b s k x l", "", func() {
			s.warn("You can look at this room, but it is not yours to control.")
		}))
	}
	if s.status.Relay != nil {
		return append(all, s.relayActions()...)
	}
	layout := on("v", "map[ with the scores]", func() { s.mapFirst = !s.mapFirst })
	if s.mapFirst {
		layout.SetHelp("v", "room")
	}
	pause := s.direct("p space", "pause", lobby.Pause, "Paused for everyone.")
	if s.status.Paused {
		pause = s.direct("p space", "resume", lobby.Resume, "Resumed.")
	} else if s.status.Gathering {
		pause = s.direct("p space", "start[ the round]", lobby.Resume, "The round starts as soon as it has its players.")
	}
	all = append(all, layout, pause,
		on("r", "restart[ the match]", func() {
			s.confirmDo("Restart", "Start the match again? The scores are lost.", lobby.Restart, "Started again.")
		}),
		on("a", "arena[, with a preview]", func() { s.push(newArenaScreen(s)) }),
		on("m", "mode[, frags and minutes]", s.askRules),
		on("b", "bots[ and their skill]", s.askBots),
		on("s", "say[ something to all]", s.askMessage),
		on("k", "kick[ somebody]", s.askKick),
		on("x", "ban[ somebody]", s.askBan),
		s.lockAction(),
		on("t", "tail[ the events]", func() { s.tailRoom(s.room) }),
	)
	if private(s.status) {
		all = append(all,
			on("X", "close[ the room]", s.askClose),
			on("h", "host link[ and token]", s.showSecrets))
	}
	return append(all,
		on("u", "bans[, to lift one]", func() { s.push(roomBans(s)) }),
		on("w", "who is here", s.showPeople))
}

func (s *roomScreen) lockAction() action {
	if s.status.Locked {
		return s.direct("l", "unlock", lobby.Unlock, "Unlocked.")
	}
	return s.direct("l", "lock[ newcomers out]", lobby.Lock, "Locked. Nobody new can join.")
}

func (s *roomScreen) direct(keys, does string, verb lobby.Verb, done string) action {
	return on(keys, does, func() { s.do(lobby.Action{Verb: verb}, done) })
}

func (s *roomScreen) do(action lobby.Action, done string) bool {
	return s.report(s.room.Do(s.actor, action), done)
}

func (s *roomScreen) confirmDo(heading, question string, verb lobby.Verb, done string) {
	s.confirm(heading, question, func() { s.do(lobby.Action{Verb: verb}, done) })
}

func (s *roomScreen) askClose() {
	s.confirm("Close", "Close room "+s.status.Code+" for good? Everybody in it is sent away.", func() {
		if s.do(lobby.Action{Verb: lobby.Close}, "Closed room "+s.status.Code+".") {
			s.leave(s)
		}
	})
}

func (s *roomScreen) askMessage() {
	const longest = 200 // the lobby's limit, in bytes
	text := entry("Message", "", longest)
	s.ask("Say to everybody", "send", func() bool {
		return s.do(lobby.Action{Verb: lobby.Say, Arg: text.value()}, "Sent.")
	}, text)
}
