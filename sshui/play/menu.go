package play

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"sallyport/match"
	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

// A menu is the player's place in it. Its items are made anew from what the room says, so they are never out of date.
type menu struct {
	chosen string // an item's label, since items come and go with the right to them; empty for the first
	picked string // one of its options, not yet asked for
}

type item struct {
	label   string
	value   string // the option in force
	options []string
	do      func(option string)
}

func (s *session) items() []item {
	v := &s.visit
	room := &v.client.Room
	asks := func(label string, action protocol.Action) item {
		return item{label: label, do: func(string) { v.control(action, "") }}
	}
	sets := func(label, key, value string, options []string) item {
		return item{label, value, options, func(option string) { v.control(protocol.ActionSet, key+" "+option) }}
	}
	items := []item{
		{label: "Back to the game", do: func(string) {}},
		{label: "Copy the invite link", do: func(string) { s.copy(s.invite) }},
		asks("Take a seat", protocol.ActionPlay),
	}
	if v.seated() {
		items[2] = asks("Watch", protocol.ActionWatch)
	}
	if v.hosts() {
		pause := item{label: "Pause", do: func(string) { s.togglePause() }}
		if room.Paused {
			pause.label = "Resume"
		} else if s.stage.gathering() {
			pause.label = "Start the round"
		}
		arenas := labels(room.Offers[:room.Count], func(offer protocol.Offer) string { return string(offer.Name) })
		items = append(items, pause, asks("Start again", protocol.ActionRestart),
			item{"Arena", string(room.Arena), arenas, func(arena string) { v.control(protocol.ActionRestart, arena) }})
	}
	if v.owns() {
		counts := []string{"0"} // filling up to one player is the same as having no bots
		for n := 2; n <= protocol.MaxSeats; n++ {
			counts = append(counts, strconv.Itoa(n))
		}
		modes := labels(room.Modes[:room.ModeCount], func(mode []byte) string { return string(mode) })
		items = append(items,
			item{label: "Copy the host link", do: func(string) { s.copy(fmt.Sprintf("%s#host=%x", s.invite, v.hostToken)) }},
			sets("Mode", "mode", string(room.Mode), modes),
			sets("Bots fill to", "bots", strconv.Itoa(int(room.Bots)), counts),
			sets("Their skill", "skill", string(room.Skill), labels(match.Skills(), match.Skill.String)))
	}
	return append(items, item{label: "Leave", do: func(string) { s.leaving = true }})
}

func labels[T any](things []T, nameOf func(T) string) (all []string) {
	for _, thing := range things {
		all = append(all, nameOf(thing))
	}
	return all
}

func (s *session) copy(link string) {
	s.screen.aside = ansi.SetSystemClipboard(link)
	s.notify("Copied, if your terminal allows it: " + link)
}

// place returns the index of the chosen item.
func (m *menu) place(items []item) int {
	at := slices.IndexFunc(items, func(i item) bool { return i.label == m.chosen })
	if at < 0 {
		*m = menu{}
	}
	return max(at, 0)
}

func (s *session) pressInMenu(key string) {
	items := s.items()
	at := s.menu.place(items)
	chosen := items[at]
	option := cmp.Or(s.menu.picked, chosen.value)
	by := 1
	if key == "up" || key == "w" || key == "k" || key == "left" || key == "a" || key == "h" {
		by = -1
	}
	switch key {
	case "up", "w", "k", "down", "s", "j":
		s.menu = menu{chosen: items[(at+by+len(items))%len(items)].label}
	case "left", "a", "h", "right", "d", "l":
		if n := len(chosen.options); n > 0 {
			s.menu.picked = chosen.options[(max(slices.Index(chosen.options, option), 0)+by+n)%n]
		}
	case "enter":
		if chosen.options == nil || option != chosen.value {
			chosen.do(option)
			s.open(noOverlay)
		}
	case "esc":
		s.open(noOverlay)
	case "q":
		s.leaving = true
	}
}

func (s *session) menuPanel() panel {
	items, p := s.items(), panel{title: "Menu"}
	at := s.menu.place(items)
	for i, item := range items {
		row, option := normal("  "+item.label), item.value
		if i == at {
			row, option = bright("> "+item.label), cmp.Or(s.menu.picked, option)
		}
		if item.options != nil {
			row.text = fmt.Sprintf("%-16s< %s >", row.text, safe([]byte(option)))
		}
		p.lines = append(p.lines, line{row})
	}
	p.lines = append(append(p.lines, nil), paragraph(&s.canvas, s.invite, canvas.Quiet)...)
	p.lines = p.lines[max(at+1-(s.canvas.Height-panelRows), 0):]
	return p
}
