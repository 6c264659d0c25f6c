package console

import (
	"cmp"
	"slices"

	"sallyport/lobby"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// bansScreen lists the bans of a room or of the server.
type bansScreen struct {
	*console
	heading string
	list    func(lobby.Actor) ([]lobby.Banned, error)
	lift    func(who string) error
	extra   []action

	bans   []lobby.Banned
	chosen int
}

func roomBans(s *roomScreen) *bansScreen {
	return &bansScreen{
		console: s.console, heading: "Bans from " + s.status.Code, list: s.room.Bans,
		lift: func(who string) error { return s.room.Do(s.actor, lobby.Action{Verb: lobby.Unban, Arg: who}) },
	}
}

func serverBans(c *console) *bansScreen {
	return &bansScreen{
		console: c, heading: "Bans from the server", list: c.lobby.Bans,
		lift:  func(who string) error { return c.lobby.Unban(c.actor, who) },
		extra: []action{on(keyBan, "ban an address", c.askAddress)},
	}
}

func (c *console) askAddress() {
	const longestAddress = 49 // IPv6, with a prefix
	address := entry("Address", "", longestAddress)
	lasts, length := lengthRow()
	c.ask("Ban from the server", "ban", func() bool {
		ban, err := c.lobby.Ban(c.actor, address.value(), length())
		return c.report(err, "Banned "+ban.Address.String()+" for "+lasts.value()+".")
	}, address, lasts).note = says("Everybody who plays from there is sent away, except from their own room.", draw.Warn)
}

func (*bansScreen) title() string { return "bans" }

func (s *bansScreen) refresh() bool {
	before := s.bans
	s.bans, _ = s.list(s.actor) // if the right is gone, so is the screen below, and this with it
	s.chosen = within(s.chosen, len(s.bans))
	return !slices.Equal(before, s.bans)
}

func (s *bansScreen) actions() []action {
	if len(s.bans) == 0 {
		return s.extra
	}
	return slices.Concat([]action{on(keyEnter, "unban", s.unban)}, s.extra,
		s.moves("choose", func(by int) { s.chosen = within(s.chosen+by, len(s.bans)) }))
}

// unban asks first, since nobody can be banned by name once they are gone.
func (s *bansScreen) unban() {
	ban := s.bans[s.chosen]
	who := ban.Name
	if ban.Address.IsValid() { // two people may have had one name
		who = ban.Address.String()
	}
	name := plain.Text(cmp.Or(ban.Name, who))
	s.confirm("Unban", "Let "+name+" in again?", func() { s.report(s.lift(who), "Unbanned "+name+".") })
}

func (s *bansScreen) view(width, height int) []string {
	var rows [][]string
	addressWidth := len("ADDRESS")
	for i, ban := range s.bans {
		address := draw.Quiet("hidden")
		if ban.Address.IsValid() {
			address = ban.Address.String()
		}
		addressWidth = max(addressWidth, draw.Width(address))
		rows = append(rows, []string{
			choice(plain.Text(cmp.Or(ban.Name, "-")), i == s.chosen), address,
			s.clock.date(ban.Until), plain.Text(s.called(ban.By)),
		})
	}
	return listPanel(s.heading, "", "Nobody is banned.", []draw.Column{
		{Heading: "  NAME", Width: draw.Widest(rows, 0, 18, width/2)}, {Heading: "ADDRESS", Width: addressWidth},
		{Heading: "ENDS", Width: 12}, {Heading: "BY", Width: 18},
	}, rows, s.chosen, width, height)
}
