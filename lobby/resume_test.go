package lobby_test

import (
	"fmt"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// A hike is a game of five methods. Each player walks a step a tick, from where they joined, and scores every second.
type hike struct {
	ticks  int
	seated [protocol.MaxSeats]bool
	steps  [protocol.MaxSeats]int
	scores [protocol.MaxSeats]match.Score
}

func (g *hike) Leave(seat protocol.Seat)             { g.seated[seat] = false }
func (g *hike) Score(seat protocol.Seat) match.Score { return g.scores[seat] }

func (g *hike) Join(seat protocol.Seat, score match.Score) {
	g.seated[seat], g.steps[seat], g.scores[seat] = true, 0, score
}

func (g *hike) Step(*match.Moves, match.Outbox) {
	g.ticks++
	for seat, seated := range g.seated {
		if seated {
			g.steps[seat]++
		}
		if seated && g.steps[seat]%protocol.TickRate == 0 {
			g.scores[seat].Points++
		}
	}
}

func (g *hike) AppendState(dst []byte, _ protocol.Seat) []byte {
	return fmt.Append(dst, g.ticks, g.steps)
}

// An outing is a room in which ann and bo have hiked for 20 s of a minute.
type outing struct {
	*machine
	code    string
	ann, bo *hiker
	games   []*hike // made by the latest server
}

type hiker struct {
	*simnet.Player
	notices []string
}

func newOuting(t *testing.T) *outing {
	o := &outing{machine: newMachine(t)}
	o.config.Open = nil
	o.config.Modes = []match.Mode{{Name: "hike", Make: func(match.Params) match.Game {
		o.games = append(o.games, new(hike))
		return o.games[len(o.games)-1]
	}}}
	o.crash()
	o.code = o.open(lobby.Settings{"minutes": "1", "frags": "999"}).Code
	o.ann = o.come("ann", nil)
	o.Run(2 * time.Second)
	o.bo = o.come("bo", nil)
	o.Run(18 * time.Second)
	return o
}

func (o *outing) come(name string, was *hiker) *hiker {
	visit := simnet.Visit{Arrival: lobby.Arrival{Code: o.code}, Name: name, Game: blind()}
	if was != nil {
		visit.Token = was.Welcome.Token[:]
	}
	h := &hiker{Player: o.Connect(visit)}
	h.Heard = func(kind protocol.Type) {
		if kind == protocol.TypeNotice {
			h.notices = append(h.notices, string(h.Notice.Text))
		}
	}
	o.settle()
	o.must(h.Err)
	return h
}

// restart returns the game as it was, and the first game of the next server.
func (o *outing) restart(end func()) (before hike, after *hike) {
	before, o.games = *o.games[0], nil
	end()
	o.Start()
	return before, o.games[0]
}

func (o *outing) finish() []lobby.Played {
	o.Until("the time is up", time.Minute, func() bool { return o.find(o.code).Status().Over })
	return o.history(owner)
}

func TestAnyGameGoesOnFromTheSameTickAndIsOneMatch(t *testing.T) {
	o := newOuting(t)
	var game *hike
	for range 2 {
		var before hike
		before, game = o.restart(o.Stop)
		o.Run(20 * time.Second)
		ann := o.come("x", o.ann)
		o.Run(5 * time.Second)
		expect(t, "the wait", []any{ann.People.Halted, ann.Frozen(), ann.Leavers.Rows[0].HeldSeconds}, "[true true 11]")
		o.come("x", o.bo)
		expect(t, "once all are back", []any{ann.People.Halted, ann.People.Countdown, len(ann.notices)}, "[false 3 0]")
		o.Run(2500 * time.Millisecond)
		if *game != before {
			t.Errorf("%+v has become %+v", before, *game)
		}
		o.Run(5 * time.Second)
	}
	history := o.finish()
	if len(history) != 1 || history[0].Winner != "ann" || history[0].Seconds != 60 || game.ticks != 60*protocol.TickRate {
		t.Fatalf("after %d ticks: %+v", game.ticks, history)
	}
	file, err := o.Lobby.Replay(owner, history[0].ID)
	o.must(err)
	again, err := replay.Open(file, o.config.Modes)
	if err != nil || again.Winner != "ann" || again.Length != time.Minute {
		t.Errorf("the replay: %+v, %v", again, err)
	}
}

func TestACrashLosesUnderTwoSeconds(t *testing.T) {
	for extra := range 10 {
		o := newOuting(t)
		o.Run(time.Duration(extra) * 170 * time.Millisecond)
		before, after := o.restart(o.Kill)
		if lost := before.ticks - after.ticks; lost < 0 || lost > 90 || after.steps[1] != before.steps[1]-lost {
			t.Errorf("%+v has become %+v", before, *after)
		}
	}
}

func TestTheWaitForThePlayersEnds(t *testing.T) {
	for name, wait := range map[string]func(*outing){
		"by itself":   func(o *outing) { o.Run(15 * time.Second) },
		"by the host": func(o *outing) { o.act(o.code, lobby.Resume, "") },
	} {
		o := newOuting(t)
		before, game := o.restart(o.Stop)
		o.come("x", o.bo)
		wait(o)
		o.Run(4 * time.Second)
		if game.ticks == before.ticks || game.seated[0] {
			t.Errorf("%s: %+v", name, *game)
		}
		expect(t, "ann, who is late, "+name, o.come("x", o.ann).Scores.Rows[0].Score, fmt.Sprint(before.scores[0].Points))
	}
}

func TestWithoutAUsableRecordingTheScoresGoOnAndThePlayersAreTold(t *testing.T) {
	cutTo := func(size func(int) int) func(*outing) {
		return func(o *outing) {
			matches, _ := o.disk.Matches()
			for id := range matches {
				file, _ := o.disk.Replay(id)
				o.must(o.disk.Save(&lobby.Changes{Parts: []lobby.Part{{ID: id, Offset: size(len(file))}}}))
			}
		}
	}
	for name, spoil := range map[string]func(*outing){
		"other rules":    func(o *outing) { o.config.Modes[0].Rules++ },
		"an empty file":  cutTo(func(int) int { return 0 }),
		"half of a file": cutTo(func(size int) int { return size / 2 }),
	} {
		o := newOuting(t)
		o.Run(39 * time.Second)
		before := o.find(o.code).Status().JSON()
		o.restart(func() { o.Stop(); spoil(o) })
		ann := o.come("x", o.ann)
		o.come("x", o.bo)
		expect(t, name, scoresOf(o.find(o.code).Status().JSON()), fmt.Sprint(scoresOf(before)))
		expect(t, name, ann.notices,
			"[The server has restarted. The scores and the clock are as they were, but everything else starts afresh.]")
		expect(t, name+": a match that ends at once", o.finish()[0].Winner, "ann")
	}
}

func TestAMatchWhoseEndWasStoredWithoutItsRoomEndsOnce(t *testing.T) {
	o := newOuting(t)
	o.Run(39 * time.Second)
	rooms, _, _ := o.disk.Load()
	o.finish()
	o.restart(func() { o.Kill(); o.must(o.disk.Save(&lobby.Changes{Rooms: rooms})) })
	o.come("x", o.ann)
	o.come("x", o.bo)
	history := o.finish()
	expect(t, "the history", []any{len(history), history[0].Winner, history[0].Seconds}, "[1 ann 60]")
	expect(t, "the standings", totals(o.find(o.code).Status().Standings), "[[ann 1 1 60 0] [bo 1 0 57 0]]")
}

func TestARoundOfPongKeepsItsSidesThroughARestart(t *testing.T) {
	for name, spoil := range map[string]int{"from its recording": 0, "from its scores": 1} {
		y := newParty(t, "mode=pong&bots=4")
		guests := y.seatAll("ann", "bo")
		y.do(lobby.Resume, "")
		y.Run(15 * time.Second)
		late := y.seat("late")
		y.do(lobby.Pause, "")
		before := y.status()
		y.config.Modes[2].Rules += spoil
		y.restart()
		late = y.back(late)
		y.do(lobby.Resume, "")
		y.Run(5 * time.Second)
		y.back(guests[1])
		y.back(guests[0])
		expect(t, name, scoresOf(y.status()), fmt.Sprint(scoresOf(before)))
		expect(t, name+", the latecomer's place", late.People.Self().Place, "0")
	}
}

func TestARestartInAResultKeepsItsReplayAndTheTurnsThatAreOwed(t *testing.T) {
	y := newParty(t, "frags=1&rotate=on")
	seated, waiter := y.seatEight(), y.queue("one")
	y.Run(time.Second)
	seated[0].beats(seated[1])
	link := y.room().Status().Replay
	y.restart()
	y.restart()
	waiter = y.back(waiter)
	for i := range seated {
		seated[i] = y.back(seated[i])
	}
	expect(t, "the waiter's seat, the loser's turn", []any{waiter.Welcome.Seat, placesInLine(seated[1])}, "[1 [1]]")
	if link == "" || waiter.Standings.Replay != link {
		t.Errorf("the link %q has become %q", link, waiter.Standings.Replay)
	}
}

func TestTheOwnersTeamsOutlastARestart(t *testing.T) {
	y := newParty(t, "mode=teams")
	guests := y.seatAll("ann", "bo")
	y.do(lobby.Team, "ann red")
	y.do(lobby.Team, "bo red")
	y.restart()
	y.back(guests[0])
	y.back(guests[1])
	y.Run(20 * time.Second)
	expect(t, "the teams", []string{y.status().Players[0].Team, y.status().Players[1].Team}, "[red red]")
}

func TestAnIDIsNotGivenOutAgainAfterARestart(t *testing.T) {
	y := newParty(t, "bots=3")
	ann := y.seat("ann")
	last := ann.People.InSeat(2).ID
	y.do(lobby.Set, "bots 0")
	y.do(lobby.Restart, "")
	y.restart()
	if id := y.seat("bo").People.You; id <= last {
		t.Errorf("the IDs went up to %d, and bo has %d", last, id)
	}
}

func TestWhoNeverCameBackIsNotAwaitedAtTheNextRestart(t *testing.T) {
	y := newParty(t, "")
	guests := y.seatAll("ann", "bo")
	y.restart()
	ann := y.back(guests[0])
	y.Run(5 * time.Minute)
	y.restart()
	ann = y.back(ann)
	expect(t, "halted for bo, who has been gone for 5 minutes", ann.People.Halted, "false")
}

func TestWhoNeverCameBackTakesNobodysSeatAtTheNextRestart(t *testing.T) {
	y := newParty(t, "")
	seated, waiter := y.seatEight(), y.queue("one")
	y.restart()
	for i := 1; i < 8; i++ {
		seated[i] = y.back(seated[i])
	}
	waiter = y.back(waiter)
	y.Run(time.Minute)
	expect(t, "the waiter has a's seat", waiter.Welcome.Seat, "0")
	y.restart()
	expect(t, "the waiter's seat after the next restart", y.back(waiter).Welcome.Seat, "0")
}

func TestAnOwedTurnIsKeptIfTheWaiterIsBackLast(t *testing.T) {
	y := newParty(t, "frags=1&rotate=on")
	seated, waiter := y.seatEight(), y.queue("one")
	y.Run(time.Second)
	seated[0].beats(seated[1])
	y.restart()
	for i := range seated {
		seated[i] = y.back(seated[i])
	}
	waiter = y.back(waiter)
	y.Run(time.Second)
	expect(t, "the waiter's seat", waiter.Welcome.Seat, "1")
}

func TestTheFirstToComeLateTakesNoAwaitedSeat(t *testing.T) {
	y := newParty(t, "")
	seated := y.seatEight()
	y.restart()
	y.Run(61 * time.Second)
	y.arrive("new", lobby.Arrival{Code: y.code}, nil)
	held := y.status().Leavers
	for _, g := range seated {
		if y.back(g).Welcome.Seat == protocol.NoSeat {
			t.Errorf("%s is back within 2 s of the first, and has no seat; shown as held: %v", g.Welcome.Name, held)
		}
	}
}

func TestNoCountdownStandsInAPause(t *testing.T) {
	y := newParty(t, "")
	ann := y.seat("ann")
	y.Run(3 * time.Second)
	y.do(lobby.Pause, "")
	y.restart()
	ann = y.back(ann)
	y.Run(10 * time.Second)
	expect(t, "the countdown after 10 s of pause", ann.People.Countdown, "0")
}

func TestAHandOverThatFailsLetsTheMatchGoOn(t *testing.T) {
	y := newParty(t, "")
	y.seat("ann")
	y.Run(3 * time.Second)
	left := y.status().SecondsLeft
	for range 80 { // as assignRooms tries it
		y.Lobby.Member().HandOver(y.code, func() {})
		y.Run(250 * time.Millisecond)
	}
	if y.status().SecondsLeft == left {
		t.Error("the match has stood still for 20 s")
	}
}

// The old node has been cut off. The new node has finished the match, and the room has closed there.
func TestANodeThatWasCutOffLeavesAFinishedMatchAlone(t *testing.T) {
	o := newOuting(t)
	old := o.Lobby
	o.Kill()
	o.Start()
	o.come("x", o.ann)
	o.come("x", o.bo)
	before := o.finish()[0]
	whole, _ := o.disk.Replay(before.ID)
	old.Member().Forget(o.code)
	old.SaveAll()
	after := o.history(owner)[0]
	file, _ := o.disk.Replay(after.ID)
	if after.Winner != before.Winner || len(file) != len(whole) {
		t.Errorf("%q won after %d s, in %d bytes; now %q after %d s, in %d bytes",
			before.Winner, before.Seconds, len(whole), after.Winner, after.Seconds, len(file))
	}
}
