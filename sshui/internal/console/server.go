package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/describe"
	"sallyport/sshui/internal/draw"
)

// serverScreen is an operator's lobby: every room, under the server's totals.
type serverScreen struct {
	*console
	overview *lobby.Overview
	rooms    []lobby.RoomHealth // filtered and sorted
	chosen   int
	nodes    []lobby.Node // none on a single server
	columns  []serverColumn

	filter   query
	sortedBy int // in columns
	reversed bool
}

type health = lobby.RoomHealth

// A serverColumn is a column of the table of rooms. Its order puts first what an operator looks for.
type serverColumn struct {
	draw.Column
	cell  func(health) string
	order func(a, b health) int
}

func ascending[T cmp.Ordered](of func(health) T) func(a, b health) int {
	return func(a, b health) int { return cmp.Compare(of(a), of(b)) }
}

func textColumn(heading string, width int, of func(health) string) serverColumn {
	return serverColumn{draw.Column{Heading: heading, Width: width}, of, ascending(of)}
}

func numberColumn(heading string, width int, of func(health) int64, cell func(health) string) serverColumn {
	largestFirst := ascending(func(r health) int64 { return -of(r) })
	return serverColumn{draw.Column{Heading: heading, Width: width, Right: true}, cell, largestFirst}
}

var serverColumns = []serverColumn{
	textColumn("  CODE", 7, func(r health) string { return r.Code }),
	numberColumn("PLAYERS", 8, func(r health) int64 { return int64(people(r)*protocol.MaxSeats + len(r.Players())) },
		func(r health) string {
			if _, bots, _ := r.Count(); bots > 0 {
				return fmt.Sprint(people(r), draw.Quiet(fmt.Sprintf("+%d bot", bots)))
			}
			return fmt.Sprint(people(r))
		}),
	textColumn("MODE", 10, func(r health) string { return r.Mode }),
	textColumn("ARENA", 9, func(r health) string { return describe.Arena(r.Room) }),
	numberColumn("PING", 6, func(r health) int64 { return int64(r.WorstPingMs) }, func(r health) string {
		if people(r) == 0 || r.Relay != nil {
			return "-"
		}
		return pingStyle(r.WorstPingMs)(milliseconds(r.WorstPingMs))
	}),
	numberColumn("TICK", 7, func(r health) int64 { return int64(r.TickLag) },
		func(r health) string { return lagLabel(r.TickLag) }),
	numberColumn("AGE", 4, func(r health) int64 { return int64(r.Age) }, func(r health) string { return age(r.Age) }),
	{
		draw.Column{Heading: "STATE", Width: stateWidth}, func(r health) string { return stateLabel(r.Room) },
		ascending(func(r health) describe.State { return describe.StateOf(r.Room) }),
	},
}

func people(r health) int {
	playing, _, _ := r.Count()
	return playing
}

// lagLabel marks a tick that ended after the next was due.
func lagLabel(lag time.Duration) string {
	if lag >= protocol.TickDuration {
		return draw.Bad("!" + milliseconds(int(lag.Milliseconds())))
	}
	return fmt.Sprintf("%.1f ms", lag.Seconds()*1000)
}

// milliseconds takes six cells at most.
func milliseconds(ms int) string {
	if ms >= 1000 {
		return fmt.Sprintf("%.1f s", float64(ms)/1000)
	}
	return fmt.Sprint(ms, " ms")
}

func newServerScreen(c *console) *serverScreen {
	s := &serverScreen{console: c, columns: serverColumns, filter: query{label: "filter"}, sortedBy: 1}
	if len(c.lobby.Nodes()) > 0 {
		s.columns = s.clusterColumns()
	}
	return s
}

func (*serverScreen) title() string { return "server" }

func (s *serverScreen) focused() *draw.Field { return s.filter.editing }

func (s *serverScreen) actions() []action {
	if s.filter.editing != nil {
		return s.filter.actions()
	}
	var all []action
	if len(s.rooms) > 0 {
		all = append(s.moves("choose", func(by int) { s.chosen = within(s.chosen+by, len(s.rooms)) }),
			on(keyEnter, "open", func() { s.open(s.rooms[s.chosen].Code) }))
		all = append(all, s.gameActions(s.rooms[s.chosen].Room)...)
	}
	return slices.Concat(all, []action{
		on(keyHealth, "details[ and limits]", func() { s.push(&healthScreen{console: s.console}) }),
		on(keyFilter, "filter", s.filter.edit),
		on(keyNextColumn, "sort[ by another column]", func() { s.sortByNext(1) }).shownAs("<>"),
		on(keyLastColumn, "", func() { s.sortByNext(-1) }),
		on(keyReverse, "reverse[ the order]", func() { s.sort(s.sortedBy, !s.reversed) }).rarely(),
		on(keyTail, "tail[ every room]", func() {
			if tail, err := s.lobby.Tail(s.actor); !s.failed(err) {
				s.push(newTailScreen(s.console, tail, ""))
			}
		}),
		on(keyBans, "bans[ from the server]", func() { s.push(serverBans(s.console)) }),
		s.historyAction(),
	}, s.hostingActions(), s.operatorActions())
}

func (s *serverScreen) sortByNext(step int) {
	s.sort((s.sortedBy+step+len(s.columns))%len(s.columns), false)
}

// sort starts at the top again, where what was looked for now is.
func (s *serverScreen) sort(by int, reversed bool) {
	s.sortedBy, s.reversed, s.rooms, s.chosen = by, reversed, nil, 0
}

func (s *serverScreen) choose(code string) {
	if i := slices.IndexFunc(s.rooms, func(r health) bool { return r.Code == code }); i >= 0 {
		s.chosen = i
	}
	s.chosen = within(s.chosen, len(s.rooms))
}

// refresh always reports a change, since some room's tick has always taken another time.
func (s *serverScreen) refresh() bool {
	if s.page() != screen(s) {
		return false
	}
	overview, err := s.lobby.Overview(s.actor)
	if s.failed(err) {
		return true
	}
	code := ""
	if len(s.rooms) > 0 {
		code = s.rooms[s.chosen].Code
	}
	s.filter.update()
	s.nodes = describe.Nodes(overview.Nodes)
	s.overview, s.rooms = overview, slices.DeleteFunc(slices.Clone(overview.Rooms), s.filteredOut)
	slices.SortStableFunc(s.rooms, s.columns[s.sortedBy].order)
	if s.reversed {
		slices.Reverse(s.rooms)
	}
	s.choose(code)
	return true
}

func (s *serverScreen) filteredOut(r health) bool {
	if s.filter.text == "" {
		return false
	}
	words := append(mapped(r.Players(), func(p view.Person) string { return p.Name }),
		r.Code, r.Mode, r.Arena, string(describe.StateOf(r.Room)), describe.NodeOf(r.Room, s.nodes))
	words = append(words, s.ownerLabel(*r.Owner))
	if r.Locked {
		words = append(words, "locked")
	}
	return !line{folded: strings.ToLower(strings.Join(words, " "))}.matches(s.filter.text)
}

func (s *serverScreen) view(width, height int) []string {
	totals, filter := s.totalsPanel(width), s.filter.view(width)
	totals = append(totals, s.nodesPanel(width, (height-len(totals))/2)...)
	height -= len(totals) + len(filter)
	const columnGap = 2
	left := width
	if width >= wideWidth && len(s.rooms) > 0 {
		left = draw.FrameWidth - columnGap
		for _, c := range s.columns {
			left += c.Width + columnGap
		}
		left = max(width/2, left)
	}
	table := s.roomsPanel(left, height)
	if left < width {
		room, players := s.rooms[s.chosen].Room, min(playersHeight, height)
		table = draw.Beside(table, slices.Concat(
			s.playersGlance(room, width-left, players),
			s.arenaGlance(room, width-left, height-players)))
	}
	return slices.Concat(totals, table, filter)
}

func (s *serverScreen) totalsPanel(width int) []string {
	o, privateRooms, worst := s.overview, 0, time.Duration(0)
	for _, r := range o.Rooms {
		worst = max(worst, r.TickLag)
		if private(r.Room) {
			privateRooms++
		}
	}
	total := func(value any, what string) string {
		return draw.Strong(fmt.Sprint(value)) + draw.Quiet(" "+what+"   ")
	}
	bots := "bots"
	if o.Bots == 1 {
		bots = "bot"
	}
	totals := total(fmt.Sprintf("%d/%d", privateRooms, o.MaxRooms), "private") + total(o.Players, "playing") +
		total(o.Bots, bots) + total(o.Spectators, "watching") + draw.Quiet("tick ") + lagLabel(worst)
	note := fmt.Sprintf("up %s, %d ticks skipped", age(o.Uptime), o.SkippedTicks)
	lines := []string{totals}
	if len(o.Refusals) > 0 {
		lines = append(lines, refusalsLine(o.Refusals, width-draw.FrameWidth))
	}
	return draw.Panel("Server", note, lines, width, len(lines)+draw.FrameHeight)
}

// refusalsLine lists the commonest reasons first, and sums up those that do not fit.
func refusalsLine(counts map[string]int, width int) string {
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	count := func(n int, reason string) string { return "  " + draw.Strong(fmt.Sprint(n)) + draw.Quiet(" "+reason) }
	for shown, others := len(reasons), 0; ; shown-- {
		listed := mapped(reasons[:shown], func(reason string) string { return count(counts[reason], reason) })
		text := draw.Quiet("refused") + strings.Join(listed, "")
		if others > 0 {
			text += count(others, "other")
		}
		if shown == 0 || draw.Width(text) <= width {
			return text
		}
		others += counts[reasons[shown-1]]
	}
}

func (s *serverScreen) roomsPanel(width, height int) []string {
	var columns []draw.Column
	for _, c := range s.columns {
		columns = append(columns, c.Column)
	}
	arrow := "▴"
	if columns[s.sortedBy].Right != s.reversed {
		arrow = "▾"
	}
	columns[s.sortedBy].Heading += arrow

	// Only the rows in view are put into words.
	inView := draw.Scroll(s.rooms, s.chosen, height-draw.FrameHeight-1)
	var rows [][]string
	for _, r := range inView {
		cells := mapped(s.columns, func(c serverColumn) string { return c.cell(r) })
		cells[0] = choice(cells[0], r.Code == s.rooms[s.chosen].Code)
		rows = append(rows, cells)
	}
	note := fmt.Sprintf("%d of %d", min(s.chosen+1, len(s.rooms)), len(s.rooms))
	if len(s.rooms) > 0 && private(s.rooms[s.chosen].Room) {
		note = "owned by " + s.ownerLabel(*s.rooms[s.chosen].Owner) + " ─ " + note
	}
	return listPanel("Rooms", note, "No such rooms.", columns, rows, 0, width, height)
}
