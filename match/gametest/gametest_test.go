package gametest_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/match/game"
	"sallyport/match/gametest"
	"sallyport/match/pong"
	pongbot "sallyport/match/pong/bot"
	"sallyport/match/shooter"
	shooterbot "sallyport/match/shooter/bot"
)

func TestOurGamesPass(t *testing.T) {
	all := arenas.Builtin()
	for _, mode := range []match.Mode{shooter.Deathmatch(all), shooter.GunRace(all), shooter.Teams(all), pong.Mode(all)} {
		mode.Bot = shooterbot.New
		if mode.Game == pong.Name {
			mode.Bot = pongbot.New
		}
		if err := gametest.TestMode(mode); err != nil {
			t.Error(err)
		}
	}
}

// faulty is a counter with whichever of its methods are set.
type faulty struct {
	counter
	join  func(g *faulty, seat game.Seat, score game.Score)
	step  func(g *faulty, moves *game.Moves, out game.Outbox)
	state func(g *faulty, dst []byte) []byte
	kept  [game.MaxSeats]int
}

func (g *faulty) Join(seat game.Seat, score game.Score) {
	g.counter.Join(seat, score)
	if g.join != nil {
		g.join(g, seat, score)
	}
}

func (g *faulty) Step(moves *game.Moves, out game.Outbox) {
	g.counter.Step(moves, out)
	if g.step != nil {
		g.step(g, moves, out)
	}
}

func (g *faulty) AppendState(dst []byte, viewer game.Seat) []byte {
	if g.state != nil {
		return g.state(g, dst)
	}
	return g.counter.AppendState(dst, viewer)
}

func TestEachFaultIsNamedInTheAuthorsTerms(t *testing.T) {
	global := 0
	for want, broken := range map[string]faulty{
		"byte 0 of the state for .*global variable": {step: func(g *faulty, _ *game.Moves, _ game.Outbox) {
			global++
			g.ticks += global % 7
		}},
		"the order of a map": {state: func(_ *faulty, dst []byte) []byte {
			for b := range map[byte]bool{1: true, 2: true, 3: true} {
				dst = append(dst, b)
			}
			return dst
		}},
		"must change nothing": {state: func(g *faulty, dst []byte) []byte {
			g.kept[0]++
			return append(dst, byte(g.kept[0]))
		}},
		"must append":              {state: func(*faulty, []byte) []byte { return []byte{1} }},
		"Join must keep the score": {join: func(g *faulty, seat game.Seat, _ game.Score) { g.scores[seat] = game.Score{} }},
		"not among Mode.LineTypes": {step: func(_ *faulty, _ *game.Moves, out game.Outbox) {
			out.Report(&match.LineType{Name: "win"}, 0, game.NoSeat, "")
		}},
		"an event of 256 bytes": {step: func(_ *faulty, _ *game.Moves, out game.Outbox) { out.Event(make([]byte, 256)) }},
		"format does not fit":   {step: func(_ *faulty, _ *game.Moves, out game.Outbox) { out.Feed("%d", game.Seat(0)) }},
		"Points must lie":       {step: func(g *faulty, _ *game.Moves, _ game.Outbox) { g.scores[1].Points = -1 << 20 }},
		"panicked in tick .*index out of range(?s).*gametest_test.go": {
			step: func(g *faulty, moves *game.Moves, _ game.Outbox) { g.kept[moves[0].Command[3]]++ },
		},
	} {
		err := gametest.TestMode(game.Mode("broken", func(game.Params) game.Game { return new(broken) }))
		if !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAReplayThatDiffersFromItsMatchIsFound(t *testing.T) {
	mode := shooter.Deathmatch(arenas.Builtin()[:1])
	live := mode.Make
	mode.Make = func(p match.Params) match.Game {
		if p.Setup != nil {
			return shooter.GunRace(nil).Make(p)
		}
		return live(p)
	}
	if err := gametest.TestMode(mode); !strings.Contains(fmt.Sprint(err), "its replay does not play") {
		t.Errorf("got %v", err)
	}
}

func TestManyEventsInATickAreSentInSeveralMessages(t *testing.T) {
	loud := faulty{step: func(g *faulty, _ *game.Moves, out game.Outbox) {
		for i := 0; i < 200 && g.ticks%600 == 0; i++ {
			out.Event(make([]byte, 255))
		}
	}}
	if err := gametest.TestMode(game.Mode("loud", func(game.Params) game.Game { return new(loud) })); err != nil {
		t.Error(err)
	}
}

func TestASettingThatIsMisspeltOrMisreadIsNamed(t *testing.T) {
	for name, want := range map[string]string{"sped": `"sped": Mode.Settings has ["pace"]`, "pace": "with Get"} {
		mode := game.Mode("broken", func(p game.Params) game.Game { return &counter{ticks: p.Settings.Int(name)} })
		mode.Settings = []game.Setting{{Name: "pace", Choices: []string{"slow", "fast"}}}
		if err := gametest.TestMode(mode); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestABotThatIsNotDeterministicIsBlamed(t *testing.T) {
	mode, global := game.Mode("counter", func(game.Params) game.Game { return new(counter) }), 0
	mode.Bot = game.Bot(func(*game.View) game.Command {
		global++
		return game.Command{byte(global % 251)}
	})
	if err := gametest.TestMode(mode); !strings.Contains(fmt.Sprint(err), "a bot chose another command") {
		t.Errorf("got %v", err)
	}
}

// trail sends all that has ever happened, a byte for every few ticks. Nobody scores, so only the clock ends it.
type trail struct {
	counter
	most int
}

func (g *trail) Step(*game.Moves, game.Outbox) { g.ticks++ }

func (g *trail) AppendState(dst []byte, _ game.Seat) []byte {
	return append(dst, make([]byte, min(g.ticks/2, g.most))...)
}

func TestAStateThatGrowsIsFollowedUntilItIsTooLargeOrStops(t *testing.T) {
	for most, want := range map[int]string{20_000: "the game made a state of 16374 bytes", 5000: "<nil>"} {
		err := gametest.TestMode(game.Mode("trail", func(game.Params) game.Game { return &trail{most: most} }))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with up to %d bytes: got %v, want %s", most, err, want)
		}
	}
}
