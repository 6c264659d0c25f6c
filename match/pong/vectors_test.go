package pong

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/spec"
)

// The browser's tests replay this file, so its port and this package cannot drift apart.
func TestVectorsAreCurrent(t *testing.T) {
	moving := maps()[slices.IndexFunc(maps(), func(a *arenas.Arena) bool { return a.Name == "clockwork" })]
	var out bytes.Buffer
	write := func(prefix string, rows []any) {
		out.WriteString(prefix)
		for i, row := range rows {
			text, err := json.Marshal(row)
			if err != nil {
				t.Fatal(err)
			}
			out.WriteString(strings.Repeat(",", min(i, 1)) + "\n" + string(text))
		}
	}
	write(`{"rallies": [`, rallyVectors())
	write(`], "verdicts": [`, verdictVectors(moving))
	write(`], "session": [`, sessionVectors(t, moving))
	out.WriteString("]}\n")
	spec.Golden(t, "testdata/vectors.json", out.Bytes())
}

func seatedGame(arena *arenas.Arena, players int) *game {
	g, _ := startOn(arena)
	for seat := range protocol.Seat(players) {
		g.Join(seat, match.Score{})
	}
	return g
}

// rallyVectors returns each map's setup, and then for each court a state and what it is after a long rally. Any slip
// on the way would grow. Every other side is a wall, and a paddle is off the ball by an amount that goes by its time.
func rallyVectors() (rows []any) {
	const ticks = 6000
	for _, arena := range maps() {
		var states [][2]string
		for players := minPlayers; players <= protocol.MaxSeats; players++ {
			g := seatedGame(arena, players)
			for side := 1; side < players; side += 2 {
				g.state.Posts[side].Lives = 0
			}
			before, ball := hex.EncodeToString(g.state.append(nil)), &g.state.Ball
			for range ticks {
				*ball = g.table().step(*ball)
				if ball.Open {
					side, _ := ball.Touch.Side()
					paddle := g.table().court()[side].Along(ball.At) + int64(ball.Time%1600) - 800
					*ball = g.table().meet(*ball, span{paddle, paddle})
				}
			}
			states = append(states, [2]string{before, hex.EncodeToString(g.state.append(nil))})
		}
		setup := hex.EncodeToString(seatedGame(arena, 0).AppendSetup(nil))
		rows = append(rows, map[string]any{"setup": setup, "ticks": ticks, "states": states})
	}
	return rows
}

// verdictVectors returns payloads, each with whether it is taken (y) or not (n) with each byte set to each of some
// values, then cut off before each byte, and last with one byte more.
func verdictVectors(arena *arenas.Arena) (rows []any) {
	g := seatedGame(arena, 3)
	g.state.Ball.Open, g.state.Ball.Touch = true, firstSide+1
	open := g.state.append(nil)
	g.state.Ball.Open = false
	readState := func(b []byte) error { return new(State).decode(b, &g.setup) }
	values := []int{0, 1, 4, 5, 8, 13, 17, 128, 251, 255}
	for _, payload := range []struct {
		kind   string
		bytes  []byte
		decode func([]byte) error
	}{
		{"setup", g.AppendSetup(nil), new(Setup).decode},
		{"state", open, readState},
		{"state", g.state.append(nil), readState},
		{"goal", Goal{7, 1, 2}.append(nil), func(b []byte) error { return new(Predictor).Event(0, b) }},
	} {
		var verdicts []byte
		judge := func(b []byte) {
			verdicts = append(verdicts, 'y')
			if payload.decode(b) != nil {
				verdicts[len(verdicts)-1] = 'n'
			}
		}
		for at := range payload.bytes {
			for _, value := range values {
				judge(slices.Concat(payload.bytes[:at], []byte{byte(value)}, payload.bytes[at+1:]))
			}
			judge(payload.bytes[:at])
		}
		judge(append(payload.bytes, 0))
		rows = append(rows, map[string]any{
			"kind": payload.kind, "bytes": hex.EncodeToString(payload.bytes), "values": values, "verdicts": string(verdicts),
		})
	}
	return rows
}

type deafOutbox struct{ match.Outbox }

func (deafOutbox) Event([]byte)                                                 {}
func (deafOutbox) Report(*match.LineType, protocol.Seat, protocol.Seat, string) {}

// sessionVectors returns the setup, and then what the first of three players is sent and does on a slow link: a
// snapshot's tick, applied command and state, or a command's view and wish, its bytes, and the picture after it.
func sessionVectors(t *testing.T, arena *arenas.Arena) (rows []any) {
	t.Helper()
	const ticks, oneWay, viewDelay = 700, 4, 5*protocol.MomentsPerTick + 77
	g := seatedGame(arena, 3)
	g.state.Ball.Speed, g.state.Ball.Rest = tuning.topSpeed, 8 // so that a short session has many saves and misses
	g.state.Ball.Velocity = g.state.Ball.Velocity.resized(tuning.topSpeed)
	var wish int64
	p := Predictor{Steer: func(protocol.Moment) int64 { return wish }}
	if err := p.Start(&protocol.Welcome{Game: []byte(Name), Setup: g.AppendSetup(nil)}); err != nil {
		t.Fatal(err)
	}
	rows = append(rows, hex.EncodeToString(g.AppendSetup(nil)))
	var (
		sent      []protocol.Command
		snapshots []protocol.Snapshot
		dodging   bool
	)
	for tick := range protocol.Tick(ticks) {
		var moves [protocol.MaxSeats]match.Move
		applied := max(len(sent)-oneWay, 0)
		if applied > 0 {
			moves[0] = match.Move{Active: true, Command: sent[applied-1]}
		}
		for seat := 1; seat < g.state.Count; seat++ { // they follow the ball, and are a little late to say so
			move := within(g.table().court()[seat].Along(g.state.Ball.At)-g.players[seat].paddle, tuning.PaddleMove)
			seen := uint16(g.state.Ball.Time) - uint16(min(tick%4, 1))
			moves[seat] = match.Move{Active: true, Command: command{move: move, seen: seen}.pack()}
		}
		if tick == ticks/3 {
			g.state.Posts[2].Lives = 0
		}
		for seat := range protocol.Seat(protocol.MaxSeats) {
			if moves[seat].Active {
				g.Move(seat, &moves[seat], deafOutbox{})
			}
		}
		g.Step(&moves, deafOutbox{})
		snapshots = append(snapshots, protocol.Snapshot{Tick: tick, Applied: uint32(applied), State: g.state.append(nil)})
		if tick < oneWay {
			continue
		}
		if s := &snapshots[tick-oneWay]; s.Tick%2 == 0 {
			if err := p.Snapshot(s); err != nil {
				t.Fatal(err)
			}
			rows = append(rows, []any{s.Tick, s.Applied, hex.EncodeToString(s.State)})
		}
		view := max((tick-oneWay).Moment(), viewDelay) - viewDelay
		before := p.Picture(view)
		dodging = (dodging || g.scorer == 0) && !g.state.Ball.Out // it saves and misses by turns
		level := before.Court[0].Along(before.Ball.At)
		wish = level - p.Paddle()
		if dodging {
			wish = -level
		}
		packed := p.Command(uint32(len(sent)+1), view)
		sent = append(sent, packed)
		after := p.Picture(view)
		rows = append(rows, []any{view, wish, hex.EncodeToString(packed[:4]),
			after.Ball.At.X, after.Ball.At.Y, after.Posts[0].Paddle, after.Posts[1].Paddle})
	}
	return rows
}
