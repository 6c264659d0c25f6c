package replay

import (
	"time"

	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/wire"
)

// A Match is what a Recorder needs to know beyond its game.
type Match interface {
	Player(seat protocol.Seat) *match.Member
	SecondsLeft() int
}

// A Recorder stands between a match and its game, and notes every call that changes the game. It only fills a buffer.
type Recorder struct {
	table   table
	match   Match
	records wire.Writer // since the last Take
	taken   int
	leavers int
	checked bool // nothing has been recorded since the last check
	closed  bool // nothing more will be
}

// A leaver is what a Recorder's Keep returns.
type leaver struct {
	number int
	player any
	score  match.Score
}

// Record returns a stand-in for game, which is new and was made from settings.
func Record(game *match.Runner, settings match.Settings, of Match, now time.Time) *Recorder {
	header := Header{
		Mode: settings.Mode.Name, Arena: settings.Arena.Name, Started: now, rules: settings.Mode.Rules,
		goal: settings.Goal, source: []byte(settings.Arena.Source), setup: game.AppendSetup(nil),
		seed: settings.Seed, own: settings.Own,
	}
	return &Recorder{table: table{game: game}, match: of, records: header.append(nil)}
}

// Take appends the records since the last call to dst, for a Packer. The recording may end after any Take.
func (r *Recorder) Take(dst []byte) []byte {
	r.check()
	dst = append(dst, r.records...)
	r.records, r.taken = r.records[:0], r.taken+len(r.records)
	return dst
}

// Close ends the recording where it stands. The game goes on.
func (r *Recorder) Close() { r.closed = true }

// Played returns for how long the game has been played, not counting its gathering.
func (r *Recorder) Played() time.Duration {
	return time.Duration(r.table.played) * time.Second / protocol.TickRate
}

// Standings returns the seated players.
func (r *Recorder) Standings() []Player { return r.table.standings() }

// End records the result, and is the last that is recorded. winner is NoSeat for a draw.
func (r *Recorder) End(winner protocol.Seat) {
	r.check()
	if r.open() {
		players := r.Standings()
		r.records = r.records.U8(kindEnd).U8(uint8(winner)).U8(uint8(len(players)))
		for _, p := range players {
			r.records = p.append(r.records)
		}
	}
	r.closed = true
}

// open reports whether a record may be added. A recording that is too long ends where it stands.
func (r *Recorder) open() bool {
	const margin = 1 << 20 // for the last records, and the blocks' frames
	r.closed = r.closed || r.table.ticks >= maxTicks || r.table.changes > maxChanges ||
		r.taken+len(r.records) >= MaxBytes-margin
	r.checked = false
	return !r.closed
}

// change counts a call other than a step, and reports whether it may be recorded.
func (r *Recorder) change() bool {
	r.table.changes++
	return r.open()
}

func (r *Recorder) check() {
	if !r.checked && r.open() {
		r.records = r.records.U8(kindCheck).U32(r.table.hash()).U16(uint16(r.match.SecondsLeft()))
	}
	r.checked = true
}

func (r *Recorder) seat(kind uint8, seat protocol.Seat, score match.Score) (recorded bool) {
	member := r.match.Player(seat)
	r.table.seats[seat] = Player{
		Seat: seat, Name: member.Name, Score: score.Points, Deaths: score.Deaths, Bot: member.Bot,
	}
	recorded = r.change()
	if recorded {
		r.records = r.table.seats[seat].append(r.records.U8(kind))
	}
	return recorded
}

// Rename records that the player in a seat has another name.
func (r *Recorder) Rename(seat protocol.Seat, name string) {
	r.table.seats[seat].Name = name
	if r.change() {
		r.records = r.records.U8(kindName).U8(uint8(seat)).Str([]byte(name))
	}
}

// Join implements match.Calls.
func (r *Recorder) Join(seat protocol.Seat, score match.Score) {
	r.seat(kindJoin, seat, score)
	r.table.game.Join(seat, score)
}

// Keep implements match.Calls.
func (r *Recorder) Keep(seat protocol.Seat) any {
	return leaver{r.leavers + 1, r.table.game.Keep(seat), r.table.game.Score(seat)}
}

// Leave implements match.Calls.
func (r *Recorder) Leave(seat protocol.Seat) {
	r.table.seats[seat] = Player{}
	recorded := r.change()
	if recorded {
		r.records = r.records.U8(kindLeave).U8(uint8(seat))
	}
	r.leavers++
	r.table.game.Leave(seat)
}

// Return implements match.Calls.
func (r *Recorder) Return(seat protocol.Seat, player any) {
	left, _ := player.(leaver)
	if r.leavers-left.number >= maxLeavers {
		r.Join(seat, left.score)
		return
	}
	if r.seat(kindReturn, seat, left.score) {
		r.records = r.records.U16(uint16(r.leavers - left.number))
	}
	r.table.game.Return(seat, left.player)
}

// Begin implements match.Calls.
func (r *Recorder) Begin() {
	recorded := r.change()
	if recorded {
		r.records = r.records.U8(kindBegin)
	}
	r.table.game.Begin()
}

// SetGoal implements match.Calls.
func (r *Recorder) SetGoal(goal int) {
	recorded := r.change()
	if recorded {
		r.records = r.records.U8(kindGoal).U16(uint16(goal))
	}
	r.table.game.SetGoal(goal)
}

// SetTeamScores implements match.Calls.
func (r *Recorder) SetTeamScores(scores []int) {
	recorded := r.change()
	if recorded {
		r.records = r.records.U8(kindTeams).U8(uint8(len(scores)))
		for _, score := range scores {
			r.records = r.records.U16(uint16(score))
		}
	}
	r.table.game.SetTeamScores(scores)
}

// Play implements match.Calls.
func (r *Recorder) Play(moves *match.Moves, out match.Outbox) {
	if r.table.ticks%protocol.TickRate == 0 {
		r.check()
	}
	if r.open() {
		r.records = r.table.appendStep(r.records, moves)
	}
	r.table.step(moves, out)
}
