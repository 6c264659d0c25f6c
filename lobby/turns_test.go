package lobby_test

import (
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
)

func (y *party) seatEight() []*guest { return y.seatAll("a", "b", "c", "d", "e", "f", "g", "h") }

// queue brings in a spectator who asks for a seat.
func (y *party) queue(name string) *guest {
	y.t.Helper()
	g := y.spectator(name)
	g.mayNot(protocol.ActionPlay, "", "in line")
	return g
}

func placesInLine(guests ...*guest) (places []uint8) {
	for _, g := range guests {
		places = append(places, g.People.Self().Line)
	}
	return places
}

func TestTheLineIsServedInOrder(t *testing.T) {
	y := newParty(t, "frags=1")
	seated := y.seatEight()
	one, two, three := y.queue("one"), y.queue("two"), y.queue("three")
	expect(t, "the line", placesInLine(one, two, three), "[1 2 3]")
	if !three.wasTold("number 3 in line") {
		t.Errorf("an older client is told only %q", three.notices)
	}
	two.may(protocol.ActionWatch, "")
	y.drop(one.Player)
	one = y.back(one)
	expect(t, "one has left it, and one has rejoined", placesInLine(one, two, three), "[1 0 2]")
	seated[0].beats(seated[1])
	y.awaitNext()
	expect(t, "after a match without turns", placesInLine(one, two, three), "[1 0 2]")
	seated[4].may(protocol.ActionWatch, "")
	expect(t, "a seat is free", []any{one.Welcome.Seat, placesInLine(one, three)}, "[4 [0 1]]")
}

// newTurns returns a full room that takes turns, whose scores are the test's to set. Its match lasts a minute.
func newTurns(t *testing.T) (*party, []*guest, *[protocol.MaxSeats]int) {
	w, points := newScoringWorld(t)
	room, created := w.create(owner)
	w.set(room, "rotate on")
	w.set(room, "minutes 1")
	y := &party{machine: &machine{world: w}, code: created.Code}
	return y, y.seatEight(), points
}

func (y *party) awaitResult() {
	y.t.Helper()
	y.Until("the time is up", 2*time.Minute, func() bool { return y.status().Over })
}

func TestTheLowestScorersMakeWayForTheLine(t *testing.T) {
	y, seated, points := newTurns(t)
	y.queue("one")
	y.queue("two")
	y.do(lobby.Restart, "") // which ends no match
	*points = [...]int{5, 1, 7, 2, 9, 0, 2, 3}
	y.awaitResult()
	y.awaitNext()
	expect(t, "the next match", board(y.room()), "a 0, two 0, c 0, d 0, e 0, one 0, g 0, h 0")
	expect(t, "the line", placesInLine(seated[5], seated[1]), "[1 2]")
	if !seated[5].wasTold("somebody else's turn") {
		t.Errorf("f is told only %q", seated[5].notices)
	}

	*points = [...]int{5, 0, 0, 0, 9, 0, 2, 3}
	y.awaitResult()
	y.do(lobby.Restart, "")
	expect(t, "of equals, the lowest in the table", board(y.room()), "a 0, two 0, c 0, b 0, e 0, f 0, g 0, h 0")
}

func TestTheWinnerStaysHoweverLongTheLineIs(t *testing.T) {
	y, _, points := newTurns(t)
	for _, name := range []string{"1", "2", "3", "4", "5", "6", "7", "8"} {
		y.queue(name)
	}
	points[3] = 1
	y.awaitResult()
	y.awaitNext()
	expect(t, "the next match", board(y.room()), "7 0, 6 0, 5 0, d 0, 4 0, 3 0, 2 0, 1 0")
}

func TestTurnsAreTakenAtAChangeOfModeToo(t *testing.T) {
	y := newParty(t, "frags=1&rotate=on")
	seated := y.seatEight()
	one := y.queue("one")
	seated[0].beats(seated[1])
	y.do(lobby.Set, "mode teams")
	if one.Welcome.Seat == protocol.NoSeat || len(y.status().Players) != protocol.MaxSeats {
		t.Errorf("the seats are %s", y.sides())
	}
}

func TestWithoutHandoverOnlyTheOwnerHosts(t *testing.T) {
	y := newParty(t, "")
	ann := y.seat("ann")
	y.do(lobby.Pause, "")
	ann.may(protocol.ActionResume, "")

	y.do(lobby.Set, "handover off")
	y.do(lobby.Pause, "")
	y.restart()
	ann = y.back(ann)
	ann.mayNot(protocol.ActionResume, "", "Only the host")
	if s := y.status(); !s.Paused || s.Players[0].Host || ann.Room.Host != protocol.NoSeat {
		t.Errorf("%+v", s)
	}
	ann.may(protocol.ActionPresentToken, y.openConsole(y.room(), owner).HostToken())
	ann.may(protocol.ActionResume, "")
	expect(t, "paused", y.status().Paused, "false")
}
