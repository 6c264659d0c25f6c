package play

import (
	"cmp"
	"slices"

	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"

	"github.com/charmbracelet/x/ansi"
)

// A menu holds the player's place in the menu. The items are made anew from what the room says, so they are never
// out of date.
type menu struct {
	page   page   // zero for the first page
	chosen string // an item's label, since items come and go; empty for the first item
	picked string // an option of the chosen item, not yet asked for
}

type item struct {
	label   string
	value   string // the option in force, or the number that was typed
	options []string
	do      func(option string)
}

// A page is one list of the menu.
type page struct {
	title, question string
	items           func() []item
}

func (s *session) menuItems() []item {
	if s.menu.page.items != nil {
		return s.menu.page.items()
	}
	return s.mainItems()
}

func (s *session) copy(link string) {
	s.screen.clipboard = ansi.SetSystemClipboard(link)
	s.notify("Copied, if your terminal allows it" + pick(s.codeHidden, ".", ": "+link))
}

// place returns the index of the chosen item.
func (m *menu) place(items []item) int {
	at := slices.IndexFunc(items, func(i item) bool { return i.label == m.chosen })
	if at < 0 {
		*m = menu{page: m.page}
	}
	return max(at, 0)
}

func (s *session) pressInMenu(key string) {
	items := s.menuItems()
	at := s.menu.place(items)
	chosen := items[at]
	option := cmp.Or(s.menu.picked, chosen.shown())
	move := func(by int) {
		s.menu = menu{page: s.menu.page, chosen: items[(at+by+len(items))%len(items)].label}
	}
	change := func(by int) {
		if n := len(chosen.options); n > 0 {
			s.menu.picked = chosen.options[(max(slices.Index(chosen.options, option), 0)+by+n)%n]
		}
	}
	switch key {
	case "up", "w", "k":
		move(-1)
	case "down", "s", "j":
		move(1)
	case "left", "a", "h":
		change(-1)
	case "right", "d", "l":
		change(1)
	case "enter":
		if len(chosen.options) == 0 || option != chosen.value {
			s.open(noOverlay) // first, since the item may open a page
			chosen.do(option)
		}
	case "esc":
		s.open(pick(s.menu.page.items != nil, menuOverlay, noOverlay))
	case "q":
		s.leaving = true
	}
}

// shown returns the option that shows before the player has picked an option.
func (i item) shown() string {
	if i.value == "" && len(i.options) > 0 {
		return i.options[0]
	}
	return i.value
}

func (s *session) menuPanel() panel {
	const labelCells = 18
	c, items := &s.canvas, s.menuItems()
	at, lines := s.menu.place(items), make([]string, 0, len(items)+2)
	for i, item := range items {
		row, option, style := "  "+item.label, item.shown(), draw.Style(draw.Unstyled)
		if i == at {
			row, option, style = "> "+item.label, cmp.Or(s.menu.picked, option), bright
		}
		if len(item.options) > 0 {
			row = draw.Fit(row, labelCells) + " < " + plain.Text(option) + " >"
		} else if option != "" {
			row = draw.Fit(row, labelCells) + "   " + plain.Text(option)
		}
		lines = append(lines, style(row))
	}
	if question := s.menu.page.question; question != "" {
		asked := append(paragraph(c, question, draw.Unstyled), "")
		lines, at = append(asked, lines...), at+len(asked)
	} else {
		lines = append(append(lines, ""), paragraph(c, s.shownInvite(), quiet)...)
	}
	return panel{cmp.Or(s.menu.page.title, "Menu"), lines[max(at+1-(c.Height-panelRows), 0):]}
}
