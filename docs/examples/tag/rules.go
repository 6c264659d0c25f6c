package main

import (
	"math/rand/v2"

	"sallyport/match/game"
	"sallyport/protocol/wire"
)

// Lengths are whole numbers, so that the page's copy of Move comes to exactly the same.
const (
	width, height = 1600, 1000
	radius        = 30
	headStart     = game.TickRate // for which whoever has just been tagged can tag nobody
)

type place struct{ x, y int }

type player struct {
	place
	seated bool
	score  game.Score // a point for each second of not being it; Deaths counts how often they were tagged
}

type tag struct {
	rules   int
	speed   int
	random  *rand.Rand
	players [game.MaxSeats]player
	past    game.Past[[game.MaxSeats]player]
	it      game.Seat
	wait    int // ticks until it can tag
	ticks   int
}

func newTag(p game.Params) game.Game {
	return &tag{rules: p.Rules, speed: p.Settings.Int("speed"), random: rand.New(rand.NewPCG(p.Seed, 0)), it: game.NoSeat}
}

func (t *tag) Join(seat game.Seat, score game.Score) {
	at := place{radius + t.random.IntN(width-2*radius), radius + t.random.IntN(height-2*radius)}
	t.players[seat] = player{at, true, score}
}

func (t *tag) Leave(seat game.Seat) {
	t.players[seat] = player{}
	if t.it == seat {
		t.it = game.NoSeat
	}
}

// A leaver is a player who may be back.
type leaver struct {
	player
	wasIt bool
}

func (t *tag) Keep(seat game.Seat) any { return leaver{t.players[seat], seat == t.it} }

// Return puts a player back as they were, so that a reload is no way to get rid of being it.
func (t *tag) Return(seat game.Seat, kept any) {
	left := kept.(leaver)
	if t.rules == 0 { // in replays of the first rules, whoever comes back starts afresh
		t.Join(seat, left.score)
		return
	}
	t.players[seat] = left.player
	if left.wasIt {
		t.it, t.wait = seat, headStart
	}
}

func (t *tag) Score(seat game.Seat) game.Score { return t.players[seat].score }

func (t *tag) Step(moves *game.Moves, out game.Outbox) {
	t.ticks++
	t.wait = max(t.wait-1, 0)
	for seat := range game.Seat(game.MaxSeats) {
		p := &t.players[seat]
		if !p.seated {
			continue
		}
		if t.it == game.NoSeat {
			t.it, t.wait = seat, headStart
		}
		if seat != t.it && t.ticks%game.TickRate == 0 {
			p.score.Points++
		}
	}
	t.past.Record(t.players)
	if t.it != game.NoSeat && t.wait == 0 {
		t.chase(t.past.Seen(&moves[t.it]), out)
	}
}

// Move is the part that the page predicts. A command is a step across and one down, each -1, 0 or 1.
func (t *tag) Move(seat game.Seat, move *game.Move, _ game.Outbox) {
	p, command, speed := &t.players[seat], move.Command, t.speed
	if seat == t.it {
		speed++
	}
	p.x = clamp(p.x+speed*clamp(int(int8(command[0])), -1, 1), radius, width-radius)
	p.y = clamp(p.y+speed*clamp(int(int8(command[1])), -1, 1), radius, height-radius)
}

func clamp(n, least, most int) int { return min(max(n, least), most) }

// chase goes by where the others were on the chaser's screen, so that a touch counts whatever their ping.
func (t *tag) chase(seen [game.MaxSeats]player, out game.Outbox) {
	chaser := t.players[t.it]
	for seat := range game.Seat(game.MaxSeats) {
		dx, dy := seen[seat].x-chaser.x, seen[seat].y-chaser.y
		if seat != t.it && seen[seat].seated && t.players[seat].seated && dx*dx+dy*dy < 4*radius*radius {
			out.Feed("%v tagged %v", t.it, seat)
			t.it, t.wait = seat, headStart
			t.players[seat].score.Deaths++
			return
		}
	}
}

func (t *tag) AppendSetup(dst []byte) []byte {
	return wire.Writer(dst).U16(width).U16(height).U8(radius).U8(uint8(t.speed))
}

func (t *tag) AppendState(dst []byte, _ game.Seat) []byte {
	w := wire.Writer(dst).U8(uint8(t.it)).Bool(t.wait > 0)
	for _, p := range t.players {
		w = w.Bool(p.seated).U16(uint16(p.x)).U16(uint16(p.y))
	}
	return w
}
