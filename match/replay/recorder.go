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
	seated  seatedGame
	match   Match
	records wire.Writer // since the last Take
	taken   int
	leavers int
	checked bool // nothing has been recorded since the last check
	closed  bool // nothing more will be recorded
}

// A leaver is what a Recorder's Keep returns.
type leaver struct {
	number int
	player any
	score  match.Score
}

// Record returns a Recorder of game, which is new and was made from settings.
func Record(game *match.Runner, settings match.Settings, of Match, now time.Time) *Recorder {
	head := header{
		Mode: settings.Mode.Name, Arena: settings.Arena.Name, Started: now, rules: settings.Mode.Rules,
		goal: settings.Goal, source: []byte(settings.Arena.Source), setup: game.AppendSetup(nil),
		seed: settings.Seed, own: settings.Own,
	}
	return &Recorder{seated: seatedGame{game: game}, match: of, records: head.append(nil)}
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
func (r *Recorder) Played() time.Duration { return r.seated.position() }

// Standings returns the seated players.
func (r *Recorder) Standings() []Player { return r.seated.standings() }

// End records the result, and ends the recording. winner is NoSeat for a draw.
func (r *Recorder) End(winner protocol.Seat) {
	r.check()
	if r.hasRoom() {
		players := r.Standings()
		r.records = r.records.U8(kindEnd).U8(uint8(winner)).U8(uint8(len(players)))
		for _, p := range players {
			r.records = p.append(r.records)
		}
	}
	r.closed = true
}

// hasRoom reports whether a record may be added. A recording that is too long ends where it stands.
func (r *Recorder) hasRoom() bool {
	const margin = 1 << 20 // for the last records, and the blocks' frames
	return !r.closed && r.seated.ticks < maxTicks && r.seated.changes <= maxChanges &&
		r.taken+len(r.records) < MaxBytes-margin
}

// change counts a call other than a step. records has the call's record at its end, and is kept unless the recording
// has ended.
func (r *Recorder) change(records wire.Writer) {
	r.seated.changes++
	r.checked = false
	if r.hasRoom() {
		r.records = records
	}
}

func (r *Recorder) check() {
	if !r.checked && r.hasRoom() {
		r.records = r.records.U8(kindCheck).U32(r.seated.hash()).U16(uint16(r.match.SecondsLeft()))
	}
	r.checked = true
}

// seat notes who has taken a seat, and returns the records with a record of that player at their end.
func (r *Recorder) seat(kind uint8, seat protocol.Seat, score match.Score) wire.Writer {
	member := r.match.Player(seat)
	r.seated.seats[seat] = Player{
		Seat: seat, Name: member.Name, Score: score.Points, Deaths: score.Deaths, Bot: member.Bot,
	}
	return r.seated.seats[seat].append(r.records.U8(kind))
}

// Rename records that the player in a seat has another name.
func (r *Recorder) Rename(seat protocol.Seat, name string) {
	r.seated.seats[seat].Name = name
	r.change(r.records.U8(kindName).U8(uint8(seat)).Str([]byte(name)))
}

// Join implements match.Calls.
func (r *Recorder) Join(seat protocol.Seat, score match.Score) {
	r.change(r.seat(kindJoin, seat, score))
	r.seated.game.Join(seat, score)
}

// Keep implements match.Calls.
func (r *Recorder) Keep(seat protocol.Seat) any {
	return leaver{r.leavers + 1, r.seated.game.Keep(seat), r.seated.game.Score(seat)}
}

// Leave implements match.Calls.
func (r *Recorder) Leave(seat protocol.Seat) {
	r.seated.seats[seat] = Player{}
	r.change(r.records.U8(kindLeave).U8(uint8(seat)))
	r.leavers++
	r.seated.game.Leave(seat)
}

// Return implements match.Calls.
func (r *Recorder) Return(seat protocol.Seat, player any) {
	left, _ := player.(leaver)
	if r.leavers-left.number >= maxLeavers {
		r.Join(seat, left.score)
		return
	}
	r.change(r.seat(kindReturn, seat, left.score).U16(uint16(r.leavers - left.number)))
	r.seated.game.Return(seat, left.player)
}

// Begin implements match.Calls.
func (r *Recorder) Begin() {
	r.change(r.records.U8(kindBegin))
	r.seated.game.Begin()
}

// SetGoal implements match.Calls.
func (r *Recorder) SetGoal(goal int) {
	r.change(r.records.U8(kindGoal).U16(uint16(goal)))
	r.seated.game.SetGoal(goal)
}

// SetTeamScores implements match.Calls.
func (r *Recorder) SetTeamScores(scores []int) {
	records := r.records.U8(kindTeams).U8(uint8(len(scores)))
	for _, score := range scores {
		records = records.U16(uint16(score))
	}
	r.change(records)
	r.seated.game.SetTeamScores(scores)
}

// Play implements match.Calls.
func (r *Recorder) Play(moves *match.Moves, out match.Outbox) {
	if r.seated.ticks%protocol.TickRate == 0 {
		r.check()
	}
	if r.hasRoom() {
		r.records = r.seated.appendStep(r.records, moves)
	}
	r.checked = false
	r.seated.step(moves, out)
}
