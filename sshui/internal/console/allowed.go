package console

import (
	"slices"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/internal/draw"
)

// allowedScreen lists the networks whose limits are lifted.
type allowedScreen struct {
	*console
	list   []lobby.Allowance
	chosen int
}

func (*allowedScreen) title() string { return "allowed" }

func (s *allowedScreen) refresh() bool {
	before := s.list
	s.list, _ = s.lobby.Allowances(s.actor) // only an operator gets here
	s.chosen = within(s.chosen, len(s.list))
	return !slices.Equal(before, s.list)
}

func (s *allowedScreen) actions() []action {
	add := on(keyAllow, "allow a network", s.askAllow)
	if len(s.list) == 0 {
		return []action{add}
	}
	return append([]action{on(keyEnter, "disallow", s.disallow), add},
		s.moves("choose", func(by int) { s.chosen = within(s.chosen+by, len(s.list)) })...)
}

func (s *allowedScreen) askAllow() {
	const day = 24 * time.Hour
	address, lasts := addressRow(), pick("For", []string{"4 hours", "1 day", "1 week", "ever"}, "1 day")
	if crowded := s.alerts.crowded.Address; crowded.IsValid() {
		address.field.Paste(network(crowded))
	}
	s.ask("Allow a network", "allow", func() bool {
		length := []time.Duration{4 * time.Hour, day, 7 * day, 0}[lasts.chosen]
		allowed, err := s.lobby.Allow(s.actor, address.value(), length)
		return s.report(err, "The limits are lifted for "+network(allowed.Address)+" for "+lasts.value()+".")
	}, address, lasts).note = says("One address, or a network such as 203.0.113.0/24. Bans still hold there.", draw.Quiet)
}

func (s *allowedScreen) disallow() {
	chosen := network(s.list[s.chosen].Address)
	s.confirm("Disallow", "Put the limits back for "+chosen+"? Those who are connected stay.", func() {
		s.report(s.lobby.Disallow(s.actor, chosen), "The limits hold again for "+chosen+".")
	})
}

func (s *allowedScreen) view(width, height int) []string {
	var rows [][]string
	for i, a := range s.list {
		ends := "never"
		if !a.Until.IsZero() {
			ends = s.clock.date(a.Until)
		}
		rows = append(rows, []string{choice(network(a.Address), i == s.chosen), ends, s.called(a.By, a.ByName)})
	}
	return listPanel("Limits lifted for", "", "The limits by address hold everywhere.", []draw.Column{
		{Heading: "  NETWORK", Width: draw.Widest(rows, 0, 18, width/2)}, {Heading: "ENDS", Width: 12},
		{Heading: "BY", Width: draw.Widest(rows, 2, 2, width/2)},
	}, rows, s.chosen, width, height)
}
