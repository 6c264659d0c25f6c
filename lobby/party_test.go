package lobby_test

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/pong"
	"sallyport/match/replay"
	"sallyport/match/shooter"
	shooterbot "sallyport/match/shooter/bot"
	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// A party is one private room on a machine. Its arenas are bare halls, in which everybody can shoot everybody.
type party struct {
	*machine
	code    string
	console *lobby.Console // an operator's, which leaves the hosting to the players
}

// newParty takes the room's settings as the query of /create.
func newParty(t *testing.T, query string) *party {
	t.Helper()
	const hall = "###########\n#@..@...@.#\n#.........#\n#@.......@#\n#.........#\n#.@...@..@#\n###########\n"
	m := newMachine(t)
	var halls []*arenas.Arena
	for _, name := range []string{"one", "two", "three"} {
		arena, err := arenas.Parse(name+".arena", []byte(hall))
		m.must(err)
		halls = append(halls, arena)
	}
	m.config.Modes = []match.Mode{shooter.Deathmatch(halls), shooter.Teams(halls), m.config.Modes[1]}
	m.config.Modes[0].Bot, m.config.Modes[1].Bot = shooterbot.New, shooterbot.New
	m.crash()
	values, err := url.ParseQuery(query)
	m.must(err)
	y := &party{machine: m, code: m.open(m.Lobby.SettingsFromQuery(values)).Code}
	y.console = m.openConsole(y.room(), operator)
	return y
}

func (y *party) room() *lobby.Room  { return y.find(y.code) }
func (y *party) status() *view.JSON { return y.room().Status().JSON() }

func totals(standings []protocol.Standing) (rows [][]any) {
	for _, s := range standings {
		rows = append(rows, []any{s.Name, s.Matches, s.Wins, s.Score, s.Deaths})
	}
	return rows
}

// do acts as the owner, and lets that reach everybody.
func (y *party) do(verb lobby.Verb, arg string) {
	y.t.Helper()
	y.act(y.code, verb, arg)
	y.settle()
}

// restart kills the server, once it has had the time to save, and starts another.
func (y *party) restart() {
	y.Run(3 * time.Second)
	y.crash()
	y.console = y.openConsole(y.room(), operator)
}

// events returns the new ones of some types, as they read.
func (y *party) events(types ...string) string {
	events, _ := y.console.Events()
	var lines []string
	for _, e := range events {
		if slices.Contains(types, e.Type) {
			lines = append(lines, e.String())
		}
	}
	return strings.Join(lines, "; ")
}

// A guest stands still, unless they have a target.
type guest struct {
	*simnet.Player
	party   *party
	game    shooter.Predictor
	target  *guest
	chat    []string
	notices []string
}

func (y *party) arrive(name string, arrival lobby.Arrival, token []byte) *guest {
	y.t.Helper()
	g := &guest{party: y}
	g.game.Steer = g.steer
	visit := simnet.Visit{Arrival: arrival, Name: name, Token: token, Game: &g.game}
	if arrival.Code == y.code && y.status().Mode == pong.Name {
		visit.Game = new(pong.Predictor)
	}
	g.Player = y.Connect(visit)
	g.Heard = g.hear
	y.Until(name+" is answered", time.Second, func() bool { return g.Err != nil || g.View() > 0 })
	y.settle()
	return g
}

func (y *party) seat(name string) *guest {
	y.t.Helper()
	g := y.arrive(name, lobby.Arrival{Code: y.code}, nil)
	y.must(g.Err)
	return g
}

func (y *party) seatAll(names ...string) (guests []*guest) {
	y.t.Helper()
	for _, name := range names {
		guests = append(guests, y.seat(name))
	}
	return guests
}

func (y *party) spectator(name string) *guest {
	y.t.Helper()
	g := y.arrive(name, lobby.Arrival{Code: y.code, Watch: true}, nil)
	y.must(g.Err)
	return g
}

// back brings a guest back with their token.
func (y *party) back(g *guest) *guest {
	y.t.Helper()
	g = y.arrive("x", lobby.Arrival{Code: y.code, Watch: g.Welcome.Seat == protocol.NoSeat}, g.Welcome.Token[:])
	y.must(g.Err)
	return g
}

// hear keeps what is said. It also holds every test to what clients from before People demand: names in ASCII.
func (g *guest) hear(kind protocol.Type) {
	var named [][]byte
	switch kind {
	case protocol.TypeChat:
		g.chat = append(g.chat, fmt.Sprintf("%s: %s", g.Chat.Name, g.Chat.Text))
	case protocol.TypeNotice:
		g.notices = append(g.notices, string(g.Notice.Text))
	case protocol.TypeWelcome:
		named = append(named, g.Welcome.Name)
	case protocol.TypeScores:
		for _, row := range g.Scores.Rows[:g.Scores.Count] {
			named = append(named, row.Name)
		}
		if g.Scores.Winner != protocol.NoSeat {
			named = append(named, g.Scores.WinnerName)
		}
	}
	for _, name := range named {
		if !protocol.ValidName(name) {
			g.party.t.Fatalf("a message of type %d has the name %q, which older clients refuse", kind, name)
		}
	}
}

// rowOf returns what g has been told of another guest.
func (g *guest) rowOf(other *guest) protocol.Person {
	return g.People.Rows[slices.IndexFunc(g.People.Rows, func(p protocol.Person) bool { return p.ID == other.People.You })]
}

func (g *guest) steer(view protocol.Moment) shooter.Command {
	if g.target == nil || g.target.Welcome.Seat == protocol.NoSeat {
		return shooter.Command{}
	}
	me, other := g.game.Predicted(), g.game.Figures(view)[g.target.Welcome.Seat]
	turn := math.Atan2(float64(other.Y-me.Y), float64(other.X-me.X))
	return shooter.Command{Yaw: shooter.Angle(int(turn / (2 * math.Pi) * (1 << 16))), Buttons: shooter.Trigger}
}

// ask sends a Control, and returns its refusal, if any.
func (g *guest) ask(action protocol.Action, argument string) (refusal string) {
	g.Notice = protocol.Notice{}
	g.Control(action, argument)
	g.party.settle()
	if g.Notice.Kind == protocol.NoticeRefused {
		return string(g.Notice.Text)
	}
	return ""
}

func (g *guest) may(action protocol.Action, argument string) {
	g.party.t.Helper()
	if refusal := g.ask(action, argument); refusal != "" {
		g.party.t.Fatalf("Control %d with %q was refused: %s", action, argument, refusal)
	}
}

func (g *guest) mayNot(action protocol.Action, argument, why string) {
	g.party.t.Helper()
	if refusal := g.ask(action, argument); !strings.Contains(refusal, why) {
		g.party.t.Errorf("Control %d with %q: got %q, want a refusal with %q", action, argument, refusal, why)
	}
}

func (g *guest) wasTold(part string) bool {
	return slices.ContainsFunc(g.notices, func(text string) bool { return strings.Contains(text, part) })
}

// shoots has g fire at a victim until something has come about.
func (g *guest) shoots(victim *guest, what string, done func() bool) {
	g.party.t.Helper()
	g.target = victim
	g.party.Until(what, time.Minute, done)
	g.target = nil
	g.party.settle()
}

func (g *guest) beats(victim *guest) {
	g.party.t.Helper()
	g.shoots(victim, "the match is won", func() bool { return g.party.status().Over })
}

func (y *party) awaitNext() {
	y.t.Helper()
	y.Until("the result has been shown", 11*time.Second, func() bool { return !y.status().Over })
	y.settle()
}

// lastReplay returns the newest match that has a result, or else the newest, and its replay, which must verify.
func (y *party) lastReplay() (lobby.Played, *replay.Replay) {
	y.t.Helper()
	history := y.history(owner)
	played := history[max(slices.IndexFunc(history, func(p lobby.Played) bool { return !p.CutShort }), 0)]
	file, err := y.Lobby.Replay(owner, played.ID)
	y.must(err)
	again, err := replay.Open(file, y.config.Modes)
	y.must(err)
	return played, again
}

// watch returns somebody who has watched a replay to its result.
func (y *party) watch(name string, again *replay.Replay) *guest {
	y.t.Helper()
	g := &guest{party: y, Player: new(simnet.Player)}
	g.Client = client.New(protocol.Hello{}, &g.game, func([]byte) {})
	var newest protocol.Snapshot
	show := again.Show(name, func(msg []byte) {
		y.must(g.Receive(0, msg))
		if protocol.TypeOf(msg) == protocol.TypeSnapshot {
			y.must(newest.Decode(msg))
		}
		g.hear(protocol.TypeOf(msg))
	})
	y.Until("the replay ends", time.Minute, func() bool {
		show.Step()
		show.Acknowledge(uint16(newest.Tick))
		return g.Scores.Over
	})
	return g
}

// expect compares how something prints.
func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %q, want %q", what, fmt.Sprint(got), want)
	}
}
