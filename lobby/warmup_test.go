package lobby_test

import (
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// staysGathering waits for longer than a countdown.
func (y *party) staysGathering(when string) {
	y.t.Helper()
	y.Run(4 * time.Second)
	if !y.status().Gathering {
		y.t.Fatalf("the match began %s", when)
	}
}

func (y *party) awaitStart() {
	y.t.Helper()
	y.Until("the match begins", 4*time.Second, func() bool { return !y.status().Gathering })
	y.settle()
}

func TestNothingCountsInTheWarmup(t *testing.T) {
	y := newParty(t, "warmup=on&frags=1&minutes=1")
	ann, bo := y.seat("ann"), y.seat("bo")
	ann.shoots(bo, "bo falls", func() bool { return bo.game.Self().Health == 0 })
	y.Run(61 * time.Second)
	s := y.status()
	if !s.Gathering || s.Over || s.SecondsLeft != 60 || board(y.room()) != "ann 0, bo 0" || s.Players[1].Deaths != 0 ||
		ann.Scores.Rows[0].Score != 0 || !ann.People.Waiting {
		t.Errorf("%+v\n%+v", s, ann.People)
	}
	expect(t, "the feed", y.events("start", "kill", "end"), "")
	y.do(lobby.Resume, "")
	y.awaitStart()
	expect(t, "at the start", board(y.room()), "ann 0, bo 0")
	ann.beats(bo)
	if played, again := y.lastReplay(); len(y.history(owner)) != 1 || played.Seconds > 20 || again.Players[1].Deaths != 1 {
		t.Errorf("the history has %+v", y.history(owner))
	}
}

func TestAMatchStartsWhenAllWhoAreThereAreReady(t *testing.T) {
	for _, query := range []string{"warmup=on&bots=4", "warmup=on&mode=teams", "warmup=on&mode=pong", "mode=pong"} {
		t.Run(query, func(t *testing.T) {
			y := newParty(t, query)
			ann, bo, cy, eye := y.seat("ann"), y.seat("bo"), y.seat("cy"), y.spectator("eye")
			eye.mayNot(protocol.ActionReady, "on", "Take a seat")
			ann.mayNot(protocol.ActionReady, "yes", "on or off")
			ann.may(protocol.ActionReady, "on")
			bo.may(protocol.ActionReady, "on")
			y.staysGathering("without cy")
			bo.may(protocol.ActionReady, "off")
			ann = y.back(ann)
			players := y.status().Players
			expect(t, "ready", []bool{players[0].Ready, eye.People.Rows[0].Ready, bo.People.Self().Ready}, "[true true false]")
			cy.Hidden = true
			y.Run(3 * time.Second)
			y.staysGathering("without bo")

			bo.may(protocol.ActionReady, "on")
			y.Run(2 * time.Second)
			if !y.status().Gathering || ann.People.Waiting {
				t.Errorf("there is no countdown: %+v", ann.People)
			}
			y.awaitStart()
			ann.mayNot(protocol.ActionReady, "on", "begun")
			expect(t, "ready in the match", y.status().Players[0].Ready, "false")
		})
	}
}

func TestTheHostEndsTheWarmupAndAPauseHoldsIt(t *testing.T) {
	y := newParty(t, "warmup=on&bots=2")
	y.spectator("eye")
	y.staysGathering("with none but bots")
	ann, bo := y.seat("ann"), y.seat("bo")
	bo.mayNot(protocol.ActionResume, "", "Only the host")
	ann.may(protocol.ActionResume, "")
	var counted []uint8
	for range 3 {
		counted = append(counted, bo.People.Countdown)
		y.do(lobby.Pause, "")
		y.staysGathering("in a pause")
		y.do(lobby.Resume, "")
		y.Run(900 * time.Millisecond)
	}
	expect(t, "the countdown", counted, "[3 2 1]")
	expect(t, "gathering", y.status().Gathering, "false")
}

func TestEachMatchHasItsWarmupWhileThatIsSet(t *testing.T) {
	y := newParty(t, "frags=1")
	ann, bo := y.seat("ann"), y.seat("bo")
	y.do(lobby.Set, "warmup on")
	expect(t, "the match in play gathers", y.status().Gathering, "false")
	for range 2 {
		ann.beats(bo)
		y.awaitNext()
		ann.may(protocol.ActionReady, "on")
		y.staysGathering("on bo's word from the last time")
		bo.may(protocol.ActionReady, "on")
		y.awaitStart()
	}
	ann.beats(bo)
	y.awaitNext()
	y.do(lobby.Set, "arena three")
	y.staysGathering("at a change of arena")
	y.do(lobby.Set, "warmup off")
	y.awaitStart()
	ann.beats(bo)
	y.awaitNext()
	expect(t, "gathering once it is off", y.status().Gathering, "false")
}

func TestARestartKeepsAWarmupAndBeginsNone(t *testing.T) {
	y := newParty(t, "warmup=on")
	ann := y.seat("ann")
	y.restart()
	ann = y.back(ann)
	y.staysGathering("at a restart")
	ann.may(protocol.ActionReady, "on")
	y.awaitStart()
	y.restart()
	y.back(ann)
	expect(t, "gathering", y.status().Gathering, "false")
}

func TestTheOpenMatchDoesNotWaitOnceItsWarmupIsOff(t *testing.T) {
	y := newParty(t, "")
	y.config.Open, y.code = lobby.Settings{"mode": "pong", "warmup": "on", "bots": "2"}, lobby.OpenCode
	y.restart()
	y.seat("ann")
	y.staysGathering("unasked")
	y.must(simnet.Err(y.room().Do(operator, lobby.Action{Verb: lobby.Set, Key: "warmup", Value: "off"})))
	y.awaitStart()
}

func TestADrainLetsNoWarmupEnd(t *testing.T) {
	y := newParty(t, "warmup=on")
	ann := y.seat("ann")
	_, err := y.Lobby.Drain(operator, 0)
	y.must(err)
	ann.may(protocol.ActionReady, "on")
	y.do(lobby.Set, "warmup off")
	y.staysGathering("in a drain")
}
