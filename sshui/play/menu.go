package play

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"sallyport/sshui/play/canvas"
)

// A menu is the player's place in it. Its items are made anew from what the room says, so they are never out of date.
type menu struct {
	page   *page  // nil for the first
	chosen string // an item's label, since items come and go with the right to them; empty for the first
	picked string // one of its options, not yet asked for
}

type item struct {
	label   string
	value   string // the option in force, if one is
	options []string
	do      func(option string)
	opens   *page // in place of do
}

// A page is one list of the menu.
type page struct {
	title string
	items func(*session) []item
}

func (s *session) page() *page {
	if s.menu.page != nil {
		return s.menu.page
	}
	return &page{title: "Menu", items: (*session).mainItems}
}

func labels[T any](things []T, nameOf func(T) string) (all []string) {
	for _, thing := range things {
		all = append(all, nameOf(thing))
	}
	return all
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
	items := s.page().items(s)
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
		if chosen.opens != nil {
			s.menu = menu{page: chosen.opens}
		} else if chosen.options == nil || option != chosen.value {
			chosen.do(option)
			s.open(noOverlay)
		}
	case "esc":
		s.open(pick(s.menu.page != nil, menuOverlay, noOverlay))
	case "q":
		s.leaving = true
	}
}

// shown returns the option that shows before any is picked.
func (i item) shown() string {
	if i.value == "" && len(i.options) > 0 {
		return i.options[0]
	}
	return i.value
}

func (s *session) menuPanel() panel {
	const labelCells = 18
	items, p := s.page().items(s), panel{title: s.page().title}
	at := s.menu.place(items)
	for i, item := range items {
		row, option := normal("  "+item.label), item.shown()
		if i == at {
			row, option = bright("> "+item.label), cmp.Or(s.menu.picked, option)
		}
		if item.options != nil {
			row.text = fmt.Sprintf("%s < %s >", padded(row.text, labelCells), safe([]byte(option)))
		}
		p.lines = append(p.lines, line{row})
	}
	p.lines = append(append(p.lines, nil), paragraph(&s.canvas, s.shownInvite(), canvas.Quiet)...)
	p.lines = p.lines[max(at+1-(s.canvas.Height-panelRows), 0):]
	return p
}
