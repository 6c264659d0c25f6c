package gametest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/protocol"
)

const (
	// ticks is how long a short run lasts: the minute of its match, the result, and the start of the next match.
	ticks = 80 * protocol.TickRate
	// briefTicks end soon after the room has been empty.
	briefTicks = 35 * protocol.TickRate
)

// A run is a match and the people in it. It is the Observer of the match.
type run struct {
	trial
	random   *rand.Rand
	records  bool // frames and replays are kept
	askAgain bool // the game is asked everything once more after each tick
	match    *match.Match
	tick     int
	present  []*player
	absent   []*player
	doing    string // for the report of a panic

	game     *match.Runner
	calls    match.Calls
	lastID   uint16
	recorder *replay.Recorder
	frames   []frame
	replays  [][]byte
}

// A fault is what a run panics with when it finds something wrong in the middle of a call.
type fault struct{ error }

func fail(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

func (t trial) newRun() *run {
	return &run{trial: t, random: rand.New(rand.NewPCG(t.seed, 1)), doing: "as it was made"}
}

// play plays a short match, and keeps its frames and replays.
func (t trial) play(askAgain bool) (*run, error) {
	r := t.newRun()
	r.records, r.askAgain = true, askAgain
	return r, r.try(func() {
		for r.tick < briefTicks || r.tick < ticks && !t.brief {
			r.step()
		}
		r.endRecording()
	})
}

// playWhileGrowing finds a state that would outgrow its message, and so close its room, after the end of a short run.
// It doubles the length of the match for as long as that brings a larger state.
func (t trial) playWhileGrowing() error {
	const minute = 60 * protocol.TickRate
	t.settings.Goal, t.settings.Minutes = 999, 120 // the most that a host can set
	longest := t.settings.Minutes
	if t.isScript() {
		longest = 2
	}
	r := t.newRun()
	return r.try(func() {
		for minutes, before, largest := 1, -1, 0; largest > before; minutes = min(2*minutes, longest) {
			before = largest
			for r.tick < minutes*minute {
				r.step()
				if r.tick%protocol.TickRate != 0 {
					continue
				}
				for _, state := range r.look().states {
					largest = max(largest, len(state))
				}
			}
		}
	})
}

// try makes the match and calls play. It returns what went wrong in either.
func (r *run) try(play func()) (err error) {
	defer func() {
		switch found := recover().(type) {
		case nil:
		case fault:
			err = found.error
		case match.Oversize:
			err = found
		default:
			err = fmt.Errorf("the game panicked %s: %v\n\n%s", r.doing, found, stackFromPanic())
		}
	}()
	r.match = match.New(r.settings, r)
	r.match.Failed = func(err error) { fail("%w (%s)", err, r.doing) }
	r.match.Holds = func(seat protocol.Seat) bool { return (r.tick/protocol.TickRate+int(seat))%4 != 0 }
	if hasTeams := len(r.settings.Mode.Teams) > 0; hasTeams != (r.match.Result().Teams != nil) {
		return errors.New("a mode that has Teams needs a game with TeamScores and SetTeamScores")
	}
	play()
	return nil
}

func (r *run) step() {
	r.comeAndGo(r.tick)
	r.doing = fmt.Sprintf("in tick %d, with %d seated", r.tick, r.match.Seated())
	for _, p := range r.present {
		p.pull(r.match, r.tick)
	}
	r.match.Step()
	for _, p := range r.present {
		p.advance(r.tick)
		if r.match.Listens() && p.random.IntN(protocol.TickRate/4) == 0 {
			p.up.Send((&protocol.Message{Data: []byte(r.messages[p.random.IntN(len(r.messages))])}).Append(nil))
		}
	}
	r.tick++
}

// stackFromPanic leaves out the frames of this package, which come before and after the game's.
func stackFromPanic() string {
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(stack, "\n")[2:]
	if end := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "gametest.(*") }); end > 0 {
		lines = lines[:end]
	}
	return strings.Join(lines, "\n")
}

// comeAndGo begins with one player, fills the room, lets people come and go, and for a moment leaves it empty.
func (r *run) comeAndGo(tick int) {
	switch second := tick / protocol.TickRate; {
	case tick%(protocol.TickRate/2) != 0:
	case second == 0:
		r.enter(r.match.Seated() > 0)
	case second <= 4:
		r.enter(false)
	case second == 5:
		r.doing = "when it was told to begin"
		r.match.Begin()
	case second == 30:
		for len(r.present) > 0 {
			r.leave(0)
		}
	case second > 10 && r.random.IntN(4) == 0 && len(r.present) > 0:
		r.leave(r.random.IntN(len(r.present)))
	case second > 10 && r.random.IntN(2) == 0:
		r.enter(false)
	}
}

func (r *run) leave(i int) {
	p := r.present[i]
	r.doing = fmt.Sprintf("when the player in seat %d left", p.Seat())
	p.score, p.matchNumber = r.match.Score(&p.Member), r.match.Number()
	r.match.Leave(&p.Member)
	r.present, r.absent = slices.Delete(r.present, i, i+1), append(r.absent, p)
}

// enter brings in somebody new, or somebody who has left: as the same person, or with only their score, as after
// a restart that had no replay to go on from.
func (r *run) enter(watch bool) {
	seat := protocol.NoSeat
	for _, free := range r.random.Perm(protocol.MaxSeats) {
		if r.match.Player(protocol.Seat(free)) == nil && !watch {
			seat = protocol.Seat(free)
		}
	}
	if seat == protocol.NoSeat && !watch {
		return
	}
	p := r.newPlayer()
	r.lastID++
	p.ID = r.lastID
	if len(r.absent) > 0 && r.random.IntN(3) > 0 {
		before, samePerson := r.absent[0], r.random.IntN(3) > 0
		r.absent = r.absent[1:]
		if before.matchNumber == r.match.Number() {
			p.score = before.score
		}
		if samePerson {
			p.ID = before.ID
		} else {
			r.calls.Amend(p.ID, match.Player{ID: p.ID, Name: p.Name, Score: p.score})
		}
	}
	r.doing = fmt.Sprintf("when a player joined in seat %d, with %d seated", seat, r.match.Seated())
	r.match.Join(&p.Member, seat)
	r.present = append(r.present, p)
	if err := r.match.Sheet().Game.Err(); err != nil {
		r.match.Failed(err)
	}
	mustKeep := p.score != (match.Score{}) && !r.settings.Mode.Rounds && !r.isScript()
	if has := r.match.Score(&p.Member); mustKeep && has != p.score {
		fail("a player who had the score %+v came back in seat %d, and has %+v. Join must keep the score that it is given",
			p.score, seat, has)
	}
}

func (r *run) Seed() uint64 { return r.random.Uint64() }

func (r *run) Started(settings match.Settings, sheet *match.Scoresheet) match.Calls {
	r.game = sheet.Game
	if !r.records {
		r.calls = sheet
		return sheet
	}
	r.endRecording()
	r.recorder = replay.Record(sheet, settings, r, time.Time{})
	r.calls = r.recorder
	if !r.isScript() {
		r.calls = frameRecorder{r.recorder, r}
	}
	return r.calls
}

func (r *run) Ended(result *match.Result) {
	if named, over := r.game.Result(); over && named != result.Winner && named != match.MostPoints && !r.isScript() {
		fail("the game says that seat %d has won, where nobody sits", named)
	}
	if r.records {
		r.recorder.End(result)
	}
}

func (r *run) endRecording() {
	if r.recorder != nil {
		var packer replay.Packer
		r.replays = append(r.replays, packer.End(packer.Append(nil, r.recorder.Take(nil))))
	}
}

func (r *run) Fed(line match.Line) {
	if line.Type != nil && !slices.Contains(r.match.Settings().Mode.LineTypes, line.Type) {
		fail("the game reports a line of the type %q, which is not among Mode.LineTypes", line.Type.Name)
	}
	if len(line.Text) > protocol.MaxChat || strings.Contains(line.Text, "%!") {
		fail("this line for the feed is over %d bytes, or its format does not fit its arguments: %.300q",
			protocol.MaxChat, line.Text)
	}
}

func (r *run) SecondsLeft() int { return r.match.SecondsLeft() }
