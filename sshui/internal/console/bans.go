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
	raise   func(lobby.Banned) // to the server; nil if that cannot be done

	bans   []lobby.Banned
	chosen int
}

func roomBans(s *roomScreen) *bansScreen {
	screen := &bansScreen{
		console: s.console, heading: "Bans from " + s.status.Code, list: s.room.Bans,
		lift: func(who string) error {
			_, err := s.room.Do(s.actor, lobby.Action{Verb: lobby.Unban, Name: who})
			return err
		},
	}
	if s.actor.Operator {
		screen.raise = func(ban lobby.Banned) {
			name := plain.Text(ban.Name)
			s.confirm("Ban from the server", "Keep "+name+" out of every room?", func() {
				s.do(lobby.Action{Verb: lobby.BanEverywhere, Name: ban.Address.String()}, "Banned "+name+" from the server.")
			})
		}
	}
	return screen
}

func serverBans(c *console) *bansScreen {
	return &bansScreen{
		console: c, heading: "Bans from the server", list: c.lobby.Bans,
		lift:  func(who string) error { return c.lobby.Unban(c.actor, who) },
		extra: []action{on(keyBan, "ban an address", c.askAddress)},
	}
}

func addressRow() *row {
	const longest = 49 // IPv6, with a prefix
	return entry("Address", "", longest)
}

func reasonRow() *row { return entry("Reason", "", lobby.MaxReason) }

func (c *console) askAddress() {
	address, reason := addressRow(), reasonRow()
	lasts, length := lengthRow()
	c.ask("Ban from the server", "ban", func() bool {
		result, err := c.lobby.BanNetwork(c.actor, address.value(), length(), reason.value())
		return !c.failed(err) && c.report(nil, "Banned "+network(result.Ban.Address)+" for "+lasts.value()+".")
	}, address, lasts, reason).note = says("One address, or a network such as 203.0.113.0/24. "+
		"Everybody who plays from there is sent away, except from their own room.", draw.Warn)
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
	all := []action{on(keyEnter, "unban", s.unban)}
	if s.raise != nil {
		all = append(all, on(keyRaise, "raise to the server", func() { s.raise(s.bans[s.chosen]) }))
	}
	return slices.Concat(all, s.extra,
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
			address = network(ban.Address)
		}
		addressWidth = max(addressWidth, draw.Width(address))
		rows = append(rows, []string{
			choice(plain.Text(cmp.Or(ban.Name, "-")), i == s.chosen), address,
			s.clock.date(ban.Until), s.called(ban.By, ban.ByName), plain.Text(ban.Reason),
		})
	}
	columns := []draw.Column{
		{Heading: "  NAME", Width: draw.Widest(rows, 0, 8, width/2)}, {Heading: "ADDRESS", Width: addressWidth},
		{Heading: "ENDS", Width: draw.Widest(rows, 2, 4, 12)}, {Heading: "BY", Width: draw.Widest(rows, 3, 2, width/4)},
		{Heading: "REASON"},
	}
	columns[4].Width = max(width-draw.FrameWidth-draw.TableWidth(columns), 1)
	return listPanel(s.heading, "", "Nobody is banned.", columns, rows, s.chosen, width, height)
}
