package console

import (
	"cmp"
	"fmt"
	"slices"

	"sallyport/lobby"
	"sallyport/sshui/internal/draw"
)

// maxScrollback is about an hour of one room's fight, and about a megabyte.
const maxScrollback = 5000

// tailScreen follows the events of a room or of the server. Lines are numbered from the first that it ever read.
type tailScreen struct {
	*console
	tail *lobby.Tail
	code string // empty for every room

	lines   []line
	dropped int   // the number of lines[0]
	shown   []int // the numbers of those that pass the filter

	held           bool
	bottom         int // the number of the last line in view, while held
	width, rows    int // of the view
	filter, search query
}

func (c *console) tailRoom(room *lobby.Room) {
	if tail, err := room.Tail(c.actor); !c.failed(err) {
		c.push(newTailScreen(c, tail, room.Status().Code))
	}
}

func newTailScreen(c *console, tail *lobby.Tail, code string) *tailScreen {
	return &tailScreen{console: c, tail: tail, code: code, filter: query{label: "filter"}, search: query{label: "search"}}
}

func (*tailScreen) title() string { return "tail" }

func (s *tailScreen) focused() *draw.Field { return cmp.Or(s.filter.editing, s.search.editing) }

func (s *tailScreen) actions() []action {
	for _, q := range []*query{&s.filter, &s.search} {
		if q.editing != nil {
			return q.actions()
		}
	}
	hold := on(keyHold, "hold", func() { s.holdAt(s.place()) })
	if s.held {
		hold = on(keyHold, "follow", func() { s.held = false })
	}
	all := []action{hold, on(keyFilter, "filter", s.filter.edit), on(keySearch, "search", s.search.edit)}
	if s.search.text != "" {
		all = append(all,
			on(keyOlder, "older", func() { s.find(s.place()-1, -1) }),
			on(keyNewer, "newer", func() { s.find(s.place()+1, 1) }))
	}
	return append(all, s.moves("scroll", s.scroll)...)
}

func (s *tailScreen) line(place int) line { return s.lines[s.shown[place]-s.dropped] }

// place returns where in shown the last line in view is.
func (s *tailScreen) place() int {
	if !s.held {
		return len(s.shown) - 1
	}
	after, _ := slices.BinarySearch(s.shown, s.bottom+1)
	return after - 1
}

func (s *tailScreen) holdAt(place int) {
	s.held, s.bottom = true, s.dropped-1
	if place >= 0 {
		s.bottom = s.shown[place]
	}
}

// scroll holds the view, unless it goes past the newest line.
func (s *tailScreen) scroll(by int) {
	if place := s.place() + by; place >= len(s.shown) {
		s.held = false
	} else {
		s.holdAt(max(place, s.firstPage()))
	}
}

// firstPage returns the place of the last line in view when the first is in view too.
func (s *tailScreen) firstPage() int {
	rows := 0
	for place := range s.shown {
		if rows += len(s.line(place).rows(&s.clock, s.width)); rows > s.rows {
			return max(place-1, 0)
		}
	}
	return len(s.shown) - 1
}

// find holds the view at the nearest line that matches the search, from a place on.
func (s *tailScreen) find(from, step int) {
	for place := from; place >= 0 && place < len(s.shown); place += step {
		if s.line(place).matches(s.search.text) {
			s.holdAt(place)
			return
		}
	}
	s.warn("No more matches.")
}

func (s *tailScreen) refresh() bool {
	events, missed := s.tail.Events()
	fresh := s.linesOf(events, missed, s.code == "")
	unfiltered := len(s.lines)
	s.lines = append(s.lines, fresh...)
	if s.filter.update() {
		s.shown, unfiltered = nil, 0
	}
	for i, l := range s.lines[unfiltered:] {
		if l.kind == "" || l.matches(s.filter.text) { // a gap may hide a match
			s.shown = append(s.shown, s.dropped+unfiltered+i)
		}
	}
	if excess := len(s.lines) - maxScrollback; excess > 0 {
		s.lines, s.dropped = s.lines[excess:], s.dropped+excess
		kept, _ := slices.BinarySearch(s.shown, s.dropped)
		s.shown = s.shown[kept:]
		if s.held && s.bottom < s.dropped { // what was held is gone
			s.holdAt(s.firstPage())
		}
	}
	if s.search.update() && s.search.text != "" {
		s.find(len(s.shown)-1, -1)
	}
	return len(fresh) > 0
}

func (s *tailScreen) view(width, height int) []string {
	queries := append(s.filter.view(width), s.search.view(width)...)
	height -= len(queries)
	s.width, s.rows = width-draw.FrameWidth-len(margin), height-draw.FrameHeight
	last := s.place()
	var lines []string
	for place := last; place >= 0 && len(lines) < s.rows; place-- {
		mark := "  "
		if s.search.text != "" && s.line(place).matches(s.search.text) {
			mark = draw.Accent("» ")
		}
		lines = append(mapped(s.line(place).rows(&s.clock, s.width), func(row string) string { return mark + row }), lines...)
	}
	lines = newest(lines, s.rows)
	if len(s.shown) == 0 {
		lines = draw.Middle([]string{draw.Quiet("No such events yet.")}, width-draw.FrameWidth, s.rows)
	}
	state := "● following"
	if s.held {
		state = fmt.Sprintf("‖ held, %d newer", len(s.shown)-1-last)
	}
	title := "Events in " + cmp.Or(s.code, "every room")
	return append(draw.Panel(title, state+" ─ "+s.clock.note(), lines, width, height), queries...)
}
