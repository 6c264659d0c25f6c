package gametest

import (
	"bytes"
	"math"

	"sallyport/match"
	"sallyport/protocol"
)

// A witness stands before a game, and keeps a frame of each tick.
type witness struct {
	match.Game
	run    *run
	out    match.Outbox
	events []byte
}

// witnessOutbox is a witness as its game sees it.
type witnessOutbox witness

func (o *witnessOutbox) Event(event []byte) {
	o.events = append(o.events, event...)
	o.out.Event(event)
}

func (o *witnessOutbox) Feed(format string, args ...any) { o.out.(match.Feeder).Feed(format, args...) }

func (o *witnessOutbox) Kill(killer, victim protocol.Seat, weapon string) {
	o.out.Kill(killer, victim, weapon)
}
func (o *witnessOutbox) Concede(scorer, victim protocol.Seat) { o.out.Concede(scorer, victim) }

func (w *witness) Step(moves *[protocol.MaxSeats]match.Move, out match.Outbox) {
	w.out, w.events = out, nil
	w.Game.Step(moves, (*witnessOutbox)(w))
	if w.run.inquisitive {
		w.look()
		w.Ground()
		w.AppendMarks(nil)
		w.AppendSetup(nil)
	}
	f := w.look()
	for seat := range moves {
		f.commands[seat] = moves[seat].Command
	}
	w.run.frames = append(w.run.frames, f)
}

func (w *witness) look() frame {
	f := frame{events: w.events}
	f.states[protocol.MaxSeats] = w.state(protocol.NoSeat)
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if w.run.match.Player(seat) == nil {
			continue
		}
		score := w.Score(seat)
		if score.Points != int(int16(score.Points)) || score.Deaths != int(uint16(score.Deaths)) {
			fail("seat %d has the score %+v. Points must lie from %d to %d, and Deaths from 0 to %d",
				seat, score, math.MinInt16, math.MaxInt16, math.MaxUint16)
		}
		f.states[seat], f.scores[seat] = w.state(seat), score
	}
	return f
}

func (w *witness) state(viewer protocol.Seat) []byte {
	const head = "header"
	state, kept := bytes.CutPrefix(w.AppendState([]byte(head), viewer), []byte(head))
	if !kept {
		fail("AppendState must append to the bytes that it is given, and return those too")
	}
	return state
}
