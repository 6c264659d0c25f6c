package lobby_test

import (
	"testing"

	"sallyport/lobby"
	"sallyport/protocol"
)

func TestAPersonOutlastsARenameARejoinAndARestart(t *testing.T) {
	y := newParty(t, "frags=1")
	ann, bo := y.seat("ann"), y.seat("bo")
	id := ann.People.You
	winAgain := func(after string, want string) {
		t.Helper()
		expect(t, "the same ID after "+after, ann.People.You == id, "true")
		ann.beats(bo)
		expect(t, "the standings after "+after, totals(y.room().Status().Standings), want)
		y.awaitNext()
	}
	winAgain("joining", "[[ann 1 1 1 0] [bo 1 0 0 1]]")

	ann.may(protocol.ActionRename, "Anna")
	winAgain("a rename", "[[Anna 2 2 2 0] [bo 2 0 0 2]]")

	y.drop(ann.Player)
	ann = y.back(ann)
	winAgain("a rejoin", "[[Anna 3 3 3 0] [bo 3 0 0 3]]")

	y.restart()
	ann, bo = y.back(ann), y.back(bo)
	winAgain("a restart", "[[Anna 4 4 4 0] [bo 4 0 0 4]]")
}

func TestANameAloneDoesNotGiveAnothersResults(t *testing.T) {
	y := newParty(t, "frags=1")
	alex, bo := y.arrive("Alex", lobby.Arrival{Code: y.code, Address: dorm}, nil), y.seat("bo")
	alex.beats(bo)
	y.awaitNext()
	y.drop(alex.Player)

	other := y.arrive("Alex", lobby.Arrival{Code: y.code, Address: stranger.Address}, nil)
	bo.beats(other)
	expect(t, "from another address", totals(y.room().Status().Standings),
		"[[Alex 1 1 1 0] [bo 2 1 1 1] [Alex 1 0 0 1]]")
	y.drop(other.Player)

	inANewTab := y.arrive("alex", lobby.Arrival{Code: y.code, Address: dorm}, nil)
	expect(t, "from the same address", inANewTab.People.You == alex.People.You, "true")
}

func TestAStrangerIsNotToldWhoWatchesOrHasLeft(t *testing.T) {
	y := newParty(t, "")
	y.seat("ann")
	y.spectator("eye")
	y.drop(y.seat("bo").Player)
	for by, want := range map[lobby.Actor]string{owner: "[1 1 1]", stranger: "[1 0 0]"} {
		v, err := y.room().StatusFor(by)
		y.must(err)
		expect(t, by.ID, []int{v.JSON().Spectators, len(v.JSON().Watching), len(v.Left)}, want)
	}
}
