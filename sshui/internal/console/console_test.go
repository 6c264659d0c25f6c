package console

import (
	"bytes"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/folder"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/sshui/internal/backend"
	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/games"
	"sallyport/sshui/internal/sshd"
	"sallyport/sshui/play"
	shooterscreen "sallyport/sshui/play/shooter"
)

// A bench is a console on a real lobby, with no terminal and no clock.
type bench struct {
	*console
	sent bytes.Buffer
	now  time.Time
}

func newBench(t *testing.T, actor lobby.Actor, adjust ...func(*lobby.Config)) *bench {
	t.Helper()
	b := &bench{now: time.Unix(0, 0)}
	config := lobby.Config{
		Modes: []match.Mode{shooter.Deathmatch(arenas.Builtin())}, Open: lobby.Settings{},
		MaxRooms: 200, RoomsPerAddress: 1, PublicURL: "http://play.example:8080",
	}
	config.Modes[0].Bot = bot.New
	for _, f := range adjust {
		f(&config)
	}
	l, err := lobby.New(config, b.now)
	if err != nil {
		t.Fatal(err)
	}
	b.console = &console{
		session: sshd.NewLocalSession(t.Context(), "", &b.sent, nil),
		lobby:   l, actor: actor, attendance: l.Attend(actor),
		backend: backend.Server{Lobby: l, Runner: &games.Runner{
			Lobby: l, Games: play.Games{shooter.Name: shooterscreen.New},
		}},
		width: 80, height: 24,
	}
	b.painter = draw.NewPainter(&b.painted)
	b.clock.now = func() time.Time { return b.now }
	b.Init()
	return b
}

var guest, operator = lobby.Actor{ID: "guest:1"}, lobby.Actor{ID: "op", Operator: true}

// typed presses a key for each character.
func (b *bench) typed(keys string) {
	for _, r := range keys {
		msg := tea.KeyPressMsg{Code: r}
		if r >= ' ' {
			msg.Text = string(r)
		}
		b.Update(msg)
	}
}

func (b *bench) poll() { b.Update(pollMsg(roomPoll)) }

func (b *bench) text() string { return ansi.Strip(strings.Join(b.draw(), "\n")) }

func (b *bench) expect(t *testing.T, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(b.text()) {
		t.Fatalf("no %s in\n%s", pattern, b.text())
	}
}

func TestNothingIsSentWhileNothingChanges(t *testing.T) {
	b := newBench(t, guest)
	b.clock.zone = time.UTC                              // or the ages of events would change
	for _, keys := range []string{"z", "nz", "v", "a"} { // the lobby, a room with no notice, its map, its arenas
		b.typed(keys)
		b.sent.Reset()
		for range 3 * protocol.TickRate {
			b.now = b.now.Add(protocol.TickDuration)
			b.lobby.Step(b.now)
			changed := b.refreshAll()
			if changed {
				t.Fatalf("%s wants to be drawn again", b.top().title())
			}
		}
		b.typed("z")
		if b.sent.Len() > 0 {
			t.Errorf("%s sent %q", b.top().title(), b.sent.String())
		}
	}
}

func TestThePollEndsWithTheSession(t *testing.T) {
	b := newBench(t, guest)
	b.session.End(sshd.ErrStopping)
	if msg := b.console.poll()(); msg != nil {
		t.Errorf("the poll has waited for its %v", msg)
	}
}

func TestEachModeHasItsOwnPreviewOfAnArena(t *testing.T) {
	b := newBench(t, guest, func(c *lobby.Config) { c.Modes = append(c.Modes, shooter.GunRace(c.Modes[0].Arenas)) })
	items := func(mode string) int {
		return strings.Count(strings.Join(b.arenaPanel(mode, b.lobby.Modes()[0].Arenas[0], 200, 100), ""), "+")
	}
	if all, onlyHealth := items("deathmatch"), items("gunrace"); onlyHealth >= all {
		t.Errorf("deathmatch shows %d items, and gunrace %d", all, onlyHealth)
	}
}

func TestAGameInJavaScriptHasNoMap(t *testing.T) {
	for _, files := range []*folder.Folder{nil, {}} {
		b := newBench(t, guest, func(c *lobby.Config) { c.Modes[0].Folder = files })
		b.width = 160
		b.typed("n")
		for _, view := range []string{"the room", "the large map"} {
			if shown := strings.Contains(b.text(), "× down"); shown != (files == nil) {
				t.Errorf("with the files %v, %s is:\n%s", files, view, b.text())
			}
			b.typed("v")
		}
	}
}

func TestNewsGoesAndWarningsStay(t *testing.T) {
	b := newBench(t, guest)
	check := func(notice string, stays bool) {
		b.expect(t, notice)
		for range successTime / roomPoll {
			b.poll()
		}
		if after := strings.Contains(b.text(), notice); after != stays {
			t.Errorf("%q shows later: %v", notice, after)
		}
	}
	b.typed("n")
	check("The room is ready", false)
	b.typed("\x1bn")
	check("as many rooms", true)
}

func TestEverySizeIsFilledExactly(t *testing.T) {
	for actor, paths := range map[lobby.Actor][]string{
		guest: {
			"", "N", "C", "?", "n", "nv", "na", "ni", "no", "noZ", "nm", "nvs", "nt/x", "nB", "nw", "n?", "nq", "nS", "*n",
		},
		operator: {"", "fx", "N", "t", "Bx", "\r", "D", "d", "E", "EA", "s"},
	} {
		for _, path := range paths {
			b := newBench(t, actor)
			b.typed(path)
			b.expectEverySizeFilled(t)
		}
	}
	b := newBench(t, guest)
	b.typed("H")
	b.expectEverySizeFilled(t)
	b.top().(*historyScreen).items = slices.Repeat([]lobby.Played{{
		Link: strings.Repeat("long", 50), Winner: "b\x1b[2J", Players: slices.Grow(lobby.Played{}.Players, 32)[:32],
	}}, 200)
	b.expectEverySizeFilled(t)
}

// manyNodes is a cluster that no small window has space for.
type manyNodes struct{ lobby.Directory }

func (manyNodes) Nodes() (nodes []lobby.Node) {
	for i := range 12 {
		nodes = append(nodes, lobby.Node{URL: fmt.Sprint("http://", strings.Repeat("node", 20), i), Here: i == 9})
	}
	return nodes
}

func TestAClusterFillsEverySizeToo(t *testing.T) {
	b := newBench(t, operator, func(c *lobby.Config) { c.Directory = manyNodes{} })
	b.lobby.Member().Run(lobby.OpenCode, nil)
	b.poll()
	b.expect(t, `(?s)Nodes.* of 12.*#12 .*this node.*OPEN .*#12`)
	b.expectEverySizeFilled(t)
}

func (b *bench) expectEverySizeFilled(t *testing.T) {
	t.Helper()
	for _, heights := range [][]int{{1, minHeight - 1, minHeight, 17, 20, 24, 100}, {minHeight, 20}} {
		for _, b.width = range []int{1, minWidth - 1, minWidth, 80, wideWidth - 1, wideWidth, 300} {
			for _, b.height = range heights {
				lines := b.draw()
				if len(lines) != b.height || slices.ContainsFunc(lines, func(l string) bool { return draw.Width(l) != b.width }) {
					t.Fatalf("%s at %dx%d:\n%s", b.top().title(), b.width, b.height, b.text())
				}
			}
		}
		b.alerts = alerts{saveTrouble: strings.Repeat("no space ", 50), drainUntil: b.now}
	}
	b.alerts = alerts{}
}

func TestScoreboardRanksAndNamesEveryState(t *testing.T) {
	watcher := view.Person{Person: protocol.Person{Seat: protocol.NoSeat}, Watching: true}
	room := &view.Room{Goal: 10, People: []view.Person{
		{
			Person: protocol.Person{ID: 1, Name: "ann", Host: true}, Score: -1, Deaths: 4,
			Pings: view.Pings{15: 24}, Away: true,
		},
		{Person: protocol.Person{ID: 2, Seat: 1, Name: "b\x1b[2J\u202e", Bot: true}, Score: 10, Deaths: 2},
		{
			Person: protocol.Person{ID: 3, Seat: 2, Name: "cy"}, Score: 10, Deaths: 1,
			Pings: view.Pings{13: 20, 14: 150, 15: 300},
		},
		{
			Person: protocol.Person{ID: 4, Seat: 3, Name: "di"}, Score: -2,
			Pings: view.Pings{14: 39, 15: 80}, LatePercent: 12.3,
		},
		watcher, watcher,
	}}
	room.Order()
	board := scoreboard{room: room, people: room.Players()}
	got := ansi.Strip(strings.Join(board.panel("Players", 90, playersHeight), "\n"))
	want := `(?s)4/8, 2 watching.*3  cy +10 +1 +300 ms +140 ms +0% +bad link +▁▄▇ +━{10} .*` +
		`2  b\?\[2J\? +10 +2 +- +- +- +bot.*1  ann +-1 +4 +24 ms +0 ms +0% +host away +▂ +·{10} .*` +
		`4  di +-2 +0 +80 ms +41 ms +12% +bad link`
	if !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}

func TestMarksLandOnTheirCellsAtEveryScale(t *testing.T) {
	arena := arenas.Builtin()[1]
	marks := []match.Mark{
		{Kind: match.MarkPlayer, Seat: 4, X: arena.Width * markUnits / 2, Y: arena.Height * markUnits / 2},
		{Kind: match.MarkMissile, X: arena.Width * markUnits / 2, Y: arena.Height * markUnits / 2}, // under the player
		{Kind: match.MarkMissile, X: -9999, Y: 99999},
	}
	for _, size := range [][2]int{{24, 9}, {40, 20}, {116, 47}} {
		p := newArenaMap(arena, "", size[0], size[1])
		symbols := p.symbols(marks, 0)
		row := []rune(ansi.Strip(p.with(symbols)[1+symbols[0].y]))
		x, y := slices.Index(row, '5'), 1+symbols[0].y
		if len(row) != size[0] || max(x-size[0]/2, size[0]/2-x, y-size[1]/2, size[1]/2-y) > 1 {
			t.Errorf("at %v the middle is at %d, %d in %q", size, x, y, string(row))
		}
	}
}

func TestTwoHundredRoomsAreFilteredAndSorted(t *testing.T) {
	b := newBench(t, operator)
	var last string
	for i := range 200 {
		host := lobby.Actor{ID: fmt.Sprint(i), Address: netip.AddrFrom4([4]byte{10, 0, 0, byte(i)})}
		created, err := b.lobby.Create(host, lobby.Settings{"arena": []string{"bazaar", "warehouse"}[i/199]})
		if err != nil {
			t.Fatal(err)
		}
		last = created.Code
	}
	b.poll()
	b.expect(t, `(?s)200/200 private.* of 201`)
	b.typed("G")
	b.expect(t, `(?s)201 of 201.*▸ `)
	b.typed(">>-")
	b.expect(t, `ARENA▾.*\n│ ▸ `+last+`.*warehouse.*\n.*courtyard`)
	b.typed("f!bazaar !OPEN\r")
	b.expect(t, `1 of 1 `)
	b.typed("f q!q")
	b.expect(t, `No such rooms`)
	b.typed("\x1b")
	b.expect(t, ` of 201`)
}

func TestTailHoldsFiltersSearchesAndForgets(t *testing.T) {
	b := newBench(t, guest)
	b.typed("n")
	room, said, unlimited := b.top().(*roomScreen).room, 0, lobby.Actor{ID: guest.ID, Operator: true}
	say := func(n int) {
		for range n {
			said++
			_, err := room.Do(unlimited, lobby.Action{Verb: lobby.Say, Text: fmt.Sprint("m", said, ".")})
			if err != nil {
				t.Fatal(err)
			}
		}
		b.poll()
	}
	b.typed("t")
	say(100)
	b.expect(t, `(?s)following.*m100\.`)
	b.typed(" ")
	say(5)
	b.expect(t, `(?s)held, 5 newer.*m100\.[^\n]*\n╰`)
	b.typed("k")
	b.expect(t, `m99\..*\n╰`)
	b.typed("/m2\r")
	b.expect(t, `» .*m29\..*\n╰`)
	b.typed("[[]")
	b.expect(t, `» .*m28\..*\n╰`)
	b.typed("/\x1bGfm10 !m10.\r")
	b.expect(t, `following.*\n.*m100\..*\n.*m101\.`)
	say(200)
	b.expect(t, `… 72 events missed`)

	b.typed("f\x1bg")
	for said < maxScrollback+500 {
		say(100)
	}
	if tail := b.top().(*tailScreen); len(tail.lines) != maxScrollback || len(tail.shown) != maxScrollback {
		t.Errorf("%d lines are kept, and %d shown", len(tail.lines), len(tail.shown))
	}
	b.expect(t, fmt.Sprintf(`held.*\n.*m%d\.`, said-maxScrollback+1))
}
