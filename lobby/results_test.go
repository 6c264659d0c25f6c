package lobby_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

func TestTheVoteChoosesTheNextArena(t *testing.T) {
	y := newParty(t, "frags=1")
	guests, eye := y.seatAll("ann", "bo", "cy"), y.spectator("eye")
	guests[0].mayNot(protocol.ActionVote, "two", "when the match is over")
	for _, c := range []struct {
		name  string
		votes []string
		want  string
	}{
		{"without votes", nil, "two"},
		{"the same again", []string{"one", "TWO", "two"}, "two"},
		{"the last votes are forgotten", []string{"one"}, "one"},
		{"a tie goes by the rotation", []string{"one", "three"}, "three"},
	} {
		guests[0].beats(guests[1])
		for i, vote := range c.votes {
			guests[i].may(protocol.ActionVote, "three")
			guests[i].may(protocol.ActionVote, vote)
			expect(t, "a vote as others see it", eye.rowOf(guests[i]).Vote, strings.ToLower(vote))
		}
		y.awaitNext()
		expect(t, c.name, y.status().Arena, c.want)
	}

	guests[0].beats(guests[1])
	eye.mayNot(protocol.ActionVote, "two", "Only those who play")
	guests[0].mayNot(protocol.ActionVote, "four", "There is no arena")
	guests[0].may(protocol.ActionVote, "three")
	guests[0].may(protocol.ActionVote, "")
	guests[1].may(protocol.ActionVote, "three")
	guests[1].may(protocol.ActionWatch, "")
	guests[2].may(protocol.ActionVote, "two")
	y.drop(guests[2].Player)
	expect(t, "a vote after a rejoin", y.back(guests[2]).People.Self().Vote, "two")
	expect(t, "the vote of one who only watches now", eye.rowOf(guests[1]).Vote, "")
	y.restart()
	expect(t, "after a restart", y.status().Arena, "two")
}

func TestTheHostsChoiceOverridesTheVote(t *testing.T) {
	y := newParty(t, "frags=1")
	ann, bo := y.seat("ann"), y.seat("bo")
	for _, action := range []lobby.Action{
		{Verb: lobby.Restart, Arena: "three"}, {Verb: lobby.Set, Key: "arena", Value: "one"},
		{Verb: lobby.Set, Key: "arena", Value: "one"},
	} {
		ann.beats(bo)
		ann.may(protocol.ActionVote, "two")
		bo.may(protocol.ActionVote, "two")
		y.must(simnet.Err(y.room().Do(owner, action)))
		y.Run(11 * time.Second)
		expect(t, string(action.Verb), y.status().Arena, action.Arena+action.Value)
	}
}

func TestStandingsAddUpTheEvening(t *testing.T) {
	y := newParty(t, "frags=2")
	ann, bo, cy := y.seat("ann"), y.seat("王伟"), y.seat("cy")
	y.spectator("eye")
	bo.shoots(cy, "bo scores", func() bool { return y.status().Players[1].Score == 1 })
	y.drop(cy.Player)
	ann.beats(bo)
	table, err := y.Lobby.Standings(owner, []string{y.code}, time.Time{})
	y.must(err)
	encoded, err := json.Marshal(table)
	y.must(err)
	expect(t, "after one match", string(encoded), `[{"name":"ann","points":10,"matches":1,"wins":1,"score":2,"deaths":0},`+
		`{"name":"王伟","points":8,"matches":1,"wins":0,"score":1,"deaths":2},`+
		`{"name":"cy","points":6,"matches":1,"wins":0,"score":0,"deaths":1}]`)
	played, _ := y.lastReplay()
	expect(t, "the link", bo.Standings.Replay, played.Link)

	y.awaitNext()
	bo.may(protocol.ActionRename, "Wei")
	expect(t, "after a change of name", ann.Standings.Rows[1].Name, "Wei")
	y.do(lobby.Restart, "") // a match that is cut short does not count
	bo.beats(ann)
	const two = "[[Wei 2 1 3 2] [ann 2 1 2 2] [cy 1 0 0 1]]"
	expect(t, "after two", totals(ann.Standings.Rows), two)

	y.restart()
	expect(t, "after a restart", totals(y.room().Status().Standings), two)
	ann = y.back(ann)
	expect(t, "for somebody who comes in", totals(ann.Standings.Rows), two)
	ann.mayNot(protocol.ActionResetStandings, "", "Only the owner")
	y.do(lobby.ResetStandings, "")
	expect(t, "after a reset", totals(ann.Standings.Rows), "[]")
	y.crash()
	expect(t, "and a restart", totals(y.room().Status().Standings), "[]")
}

func TestLeavingPongIsNoMatchInTheWarmupAndALossInTheRound(t *testing.T) {
	y := newParty(t, "mode=pong")
	guests := y.seatAll("ann", "bo")
	y.drop(y.seat("gone").Player)
	y.seat("eye").may(protocol.ActionWatch, "")
	y.do(lobby.Resume, "")
	y.awaitStart()
	y.drop(guests[1].Player)
	y.awaitResult()
	ann := y.status().Players[0]
	expect(t, "the standings", totals(y.room().Status().Standings),
		fmt.Sprintf("[[ann 1 1 %d %d] [bo 1 0 0 5]]", ann.Score, ann.Deaths))
}

func TestAnEveningThroughAnotherNode(t *testing.T) {
	p := newPair(t)
	made, err := p.near.Lobby.Create(owner, lobby.Settings{"minutes": "1"})
	p.near.must(err)
	mirror := p.near.find(made.Code)
	console := p.near.openConsole(mirror, owner)
	wang := p.far.join("王伟", p.far.find(made.Code))
	wang.Control(protocol.ActionChat, "你好")
	p.exchange()
	events, _ := console.Events()
	expect(t, "the tail", events[len(events)-1], "王伟: 你好")

	p.near.must(simnet.Err(mirror.Do(owner,
		lobby.Action{Verb: lobby.Mute, Name: mirror.Status().JSON().Players[0].Alias})))
	p.exchange()
	expect(t, "muted", []bool{wang.People.Self().Muted, mirror.Status().JSON().Players[0].Muted}, "[true true]")

	standings := func() [][]any {
		rooms, _, _ := p.disk.Load()
		p.near.Lobby.Member().Mirror(made.Code, "far", rooms[made.Code]) // as the watch on the store does
		p.exchange()
		return totals(mirror.Status().Standings)
	}
	p.far.Run(time.Minute)
	expect(t, "the standings", standings(), "[[王伟 1 1 0 0]]")
	p.near.must(simnet.Err(mirror.Do(owner, lobby.Action{Verb: lobby.ResetStandings})))
	expect(t, "after a reset", standings(), "[]")
}

func TestAVoteOutlastsARejoinByName(t *testing.T) {
	y := newParty(t, "frags=1")
	ann, bo := y.seat("ann"), y.seat("bo")
	ann.beats(bo)
	bo.may(protocol.ActionVote, "three")
	y.drop(bo.Player)
	y.seat("bo")
	y.awaitNext()
	expect(t, "the arena", y.status().Arena, "three")
}

func TestAVoteIsSavedWithoutWaitingForACheckpoint(t *testing.T) {
	y := newParty(t, "frags=1&playlist=deathmatch,teams,pong")
	ann := y.seat("ann")
	ann.beats(y.seat("bo"))
	y.Until("a checkpoint has the next game", 3*time.Second, func() bool {
		rooms, _, _ := y.disk.Load()
		return strings.Contains(string(rooms[y.code]), `"teams"`)
	})
	ann.may(protocol.ActionVote, "pong")
	y.history(owner) // saves what has changed, as a running server does at once
	y.crash()
	expect(t, "after a crash", y.status().Mode, "pong")
}

func TestAVoteThatWasTakenBackStaysSoThroughACrash(t *testing.T) {
	y := newParty(t, "frags=1&playlist=deathmatch,teams,pong")
	ann := y.seat("ann")
	ann.beats(y.seat("bo"))
	y.do(lobby.Pause, "") // so that nothing else has the room saved
	ann.may(protocol.ActionVote, "pong")
	y.Run(2 * time.Second)
	ann.may(protocol.ActionVote, "")
	y.Run(2 * time.Second)
	y.crash()
	expect(t, "after a crash", y.status().Mode, "teams")
}

func TestAnArenaThatWasVotedForIsPlayedAfterACrashHoweverManyCome(t *testing.T) {
	m := newMachine(t)
	code := m.open(lobby.Settings{"warmup": "on", "minutes": "1", "bots": "2"}).Code
	ann := m.join("ann", m.find(code))
	m.act(code, lobby.Resume, "")
	m.Until("the match is over", 2*time.Minute, func() bool { return m.find(code).Status().Over })
	ann.Control(protocol.ActionVote, "courtyard")
	m.Run(3 * time.Second)
	m.crash()
	for name := range strings.FieldsSeq("ann a b c d e f") {
		m.join(name, m.find(code))
	}
	m.act(code, lobby.Resume, "")
	m.Run(4 * time.Second)
	expect(t, "the arena", m.find(code).Status().Arena, "courtyard")
}
