package lobby_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/protocol"
)

// reporter makes one report, once two are seated.
type reporter struct {
	*match.Runner
	report func(out match.Outbox)
}

func (g *reporter) Step(moves *match.Moves, out match.Outbox) {
	if g.report != nil && moves[1].Active {
		g.report(out)
		g.report = nil
	}
}

func TestAGamesOwnLinesReadAsTheDocsSay(t *testing.T) {
	kill, goal := config().Modes[0].LineTypes[0], pong.Mode(arenas.Builtin()).LineTypes[0]
	for _, c := range []struct {
		line           *match.LineType
		player, victim protocol.Seat
		with           string
		text, json     string
	}{
		{kill, 0, 1, "saw", "ann killed bo (saw)", `"type":"kill","name":"ann","victim":"bo","weapon":"saw"}`},
		{kill, 1, 1, "saw", "bo killed themself (saw)", `"type":"kill","name":"bo","victim":"bo","weapon":"saw"}`},
		{goal, 0, 1, "", "ann scored against bo", `"type":"goal","name":"ann","victim":"bo"}`},
		{goal, protocol.NoSeat, 1, "", "bo let the ball through", `"type":"goal","victim":"bo"}`},
	} {
		w := newWorld(t, withGame(func(g *match.Runner) match.Game {
			return &reporter{g, func(out match.Outbox) { out.Report(c.line, c.player, c.victim, c.with) }}
		}))
		room, _ := w.create(owner)
		w.join("ann", room)
		w.join("bo", room)
		w.Run(time.Second)
		e := w.eventsOf(room, owner, c.line.Name)[0]
		encoded, _ := json.Marshal(e)
		if e.String() != c.text || !strings.HasSuffix(string(encoded), c.json) || !e.OfGame() {
			t.Errorf("got %q and %s, want %q and %s", e, encoded, c.text, c.json)
		}
	}
}

func TestTypesOfLineComeFromTheModesAndMayNotBeTheLobbys(t *testing.T) {
	c := config()
	if !slices.Contains(lobby.EventTypes(c.Modes), "kill") || slices.Contains(lobby.EventTypes(c.Modes), "goal") {
		t.Errorf("the shooter alone has the types %v", lobby.EventTypes(c.Modes))
	}
	text := c.Modes[0].LineTypes[0].Text
	for want, line := range map[string]*match.LineType{"is taken": {Name: "kick", Text: text}, "a Text": {Name: "win"}} {
		c.Modes[0].LineTypes = []*match.LineType{line}
		if _, err := lobby.New(c, time.Now()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALineFromAnotherNodeIsWordedByItsGame(t *testing.T) {
	w := newWorld(t, config())
	tail, _ := w.Lobby.Tail(lobby.Actor{Operator: true})
	tail.Skip()
	w.Lobby.Member().Hear("other", []byte(`{"events":[{"type":"kill","name":"ann","victim":"bo","weapon":"saw"}]}`))
	if events, _ := tail.Events(); len(events) != 1 || events[0].String() != "ann killed bo (saw)" || !events[0].OfGame() {
		t.Errorf("got %v", events)
	}
}
