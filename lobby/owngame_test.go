package lobby_test

import (
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/game"
	"sallyport/match/replay"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// raffle gives a point a second to seat 0, and shows its Params as its state.
type raffle struct {
	game.Params
	ticks, points int
}

func (*raffle) Join(game.Seat, game.Score)   {}
func (*raffle) Leave(game.Seat)              {}
func (r *raffle) Score(game.Seat) game.Score { return game.Score{Points: r.points} }

func (r *raffle) Step(_ *game.Moves, out game.Outbox) {
	r.ticks++
	if r.ticks%game.TickRate == 0 {
		r.points++
		out.Feed("%v wins a\x1b[2J %s", game.Seat(0), r.Settings.Get("prize"))
		out.Event(make([]byte, r.Settings.Int("noise")))
	}
}

func (r *raffle) AppendState(dst []byte, _ game.Seat) []byte {
	return fmt.Append(dst, r.Seed, r.Settings)
}

func raffleMode(started *[]game.Params) match.Mode {
	mode := game.Mode("raffle", func(p game.Params) game.Game {
		*started = append(*started, p)
		return &raffle{Params: p}
	})
	mode.Settings = []game.Setting{
		{Name: "prize", Choices: []string{"goat", "car"}}, {Name: "noise", Most: 300, Default: "1"},
	}
	return mode
}

// blind is a client of any game, which does nothing.
func blind() client.Game {
	return game.Bot(func(*game.View) game.Command { return game.Command{} })(match.Normal, 0, nil)
}

func (w world) joinBlind(code string) *simnet.Player {
	return w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: code}, Name: "ann", Game: blind()})
}

func TestAGameOfFiveMethodsHasSettingsASeedAFeedAndReplays(t *testing.T) {
	var started []game.Params
	c := config()
	c.Modes, c.Store = append(c.Modes, raffleMode(&started)), new(simnet.Store)
	w := newWorld(t, c)
	asked := w.Lobby.SettingsFromQuery(url.Values{"mode": {"raffle"}, "prize": {"CAR"}, "frags": {"3"}, "bots": {"4"}})
	created, err := w.Lobby.Create(owner, asked)
	w.must(err)
	room := w.find(created.Code)
	console := w.openConsole(room, owner)
	w.joinBlind(created.Code)
	w.Until("the end", time.Minute, func() bool { return room.Status().Over })
	if s := room.Status(); s.JSON().Winner != "ann" || s.JSON().Bots != 0 || s.JSON().Settings["prize"] != "car" ||
		console.Sketch().Ground == nil {
		t.Errorf("the room is %+v", s)
	}
	if line := w.eventsOf(room, owner, "game")[0]; line.String() != "ann wins a [2J car" || line.Name != "ann" {
		t.Errorf("its line is %+v", line)
	}

	file, err := w.Lobby.Replay(owner, w.eventsOf(room, owner, "end")[0].Result.ID)
	w.must(err)
	_, err = replay.Open(file, c.Modes)
	w.must(err)
	if started[1].Seed != started[0].Seed || started[1].Settings != "noise=1&prize=car" {
		t.Errorf("the match started from %+v, and its replay from %+v", started[0], started[1])
	}

	err = simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Set, Key: "prize", Value: "cow"}))
	wantRefusal(t, "another prize", err, protocol.ReasonSettings)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Set, Key: "noise", Value: "0"})))
	w.settle()
	newWorld(t, c)
	if next, restored := started[2], started[3]; next.Seed == started[0].Seed || restored.Settings != "noise=0&prize=car" {
		t.Errorf("the next match started from %+v, and after a restart from %+v", next, restored)
	}
}

func TestAnEventThatIsTooLongClosesItsRoomAndIsLogged(t *testing.T) {
	var log strings.Builder
	c := config()
	c.Modes, c.Log = []match.Mode{raffleMode(new([]game.Params))}, slog.New(slog.NewTextHandler(&log, nil))
	w := newWorld(t, c)
	created, err := w.Lobby.Create(owner, lobby.Settings{"noise": "256"})
	w.must(err)
	ann := w.joinBlind(created.Code)
	w.Run(2 * time.Second)
	wantRefusal(t, "its player", ann.Err, protocol.ReasonClosed)
	if !strings.Contains(log.String(), "an event of 256 bytes") {
		t.Errorf("the log has:\n%s", &log)
	}
}

func TestAModeOfTheLargeInterfaceNeedsNoReplayAndNoArenasOfItsOwn(t *testing.T) {
	for _, offered := range [][]*arenas.Arena{nil, arenas.Builtin()[:1]} {
		c := config()
		c.Modes = []match.Mode{{Name: "third", Game: "third", Arenas: offered, Make: shooter.Deathmatch(nil).Make}}
		c.Store = new(simnet.Store)
		w := newWorld(t, c)
		room, _ := w.create(owner)
		w.joinBlind(room.Status().Code)
		w.Run(2 * time.Second)
		id := room.Status().MatchID
		w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Restart})))
		file, err := w.Lobby.Replay(owner, id)
		w.must(err)
		_, err = replay.Open(file, c.Modes)
		w.must(err)
	}
}

func TestAModeThatCannotWorkIsRefusedAtTheStart(t *testing.T) {
	for want, setting := range map[string]game.Setting{
		"name is taken": {Name: "minutes", Most: 5}, "small letters": {Name: "Top Speed", Most: 5},
		"needs Choices": {Name: "speed"}, "does not allow": {Name: "speed", Most: 5, Default: "6"},
	} {
		c := config()
		c.Modes = []match.Mode{raffleMode(new([]game.Params))}
		c.Modes[0].Settings = []game.Setting{setting}
		if _, err := lobby.New(c, time.Time{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
