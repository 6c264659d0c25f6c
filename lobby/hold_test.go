package lobby_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/view"
	"sallyport/protocol"
)

func TestASeatIsHeldAgainstNewcomersAndTheLine(t *testing.T) {
	y := newParty(t, "")
	seated := y.seatEight()
	y.drop(seated[2].Player)
	y.Run(3 * time.Second)
	refused := y.arrive("new", lobby.Arrival{Code: y.code}, nil).Err
	wantRefusal(t, "a newcomer", refused, protocol.ReasonFull)
	waiter := y.queue("one")
	if !strings.Contains(refused.Error(), "held for c, 12 s") || !waiter.wasTold("held for c, 12 s") {
		t.Errorf("the newcomer is told %q, and the waiter %q", refused, waiter.notices)
	}
	expect(t, "the status", y.status().Leavers, "[{c 0 0  0 12}]")
	expect(t, "back by token", y.back(seated[2]).Welcome.Seat, "2")
	y.drop(seated[3].Player)
	expect(t, "back by name", y.seat("d").Welcome.Seat, "3")
}

func TestWhoeverHasLostTheirSeatIsFirstInLine(t *testing.T) {
	y := newParty(t, "")
	seated, one, two := y.seatEight(), y.queue("one"), y.queue("two")
	y.drop(seated[2].Player)
	y.Run(15 * time.Second)
	late := y.back(seated[2])
	expect(t, "after a long drop", []any{one.Welcome.Seat, placesInLine(late, two)}, "[2 [1 2]]")

	seated[5].Hidden = true
	y.Run(2*time.Minute + time.Second)
	seated[5].Hidden = false
	y.Run(2 * time.Second)
	expect(t, "after being away", []any{late.Welcome.Seat, placesInLine(seated[5], two)}, "[5 [1 2]]")
}

func TestALineThatCannotMoveIsToldToTheWaiterAndTheOwner(t *testing.T) {
	for rotate, stuck := range map[string]bool{"on": false, "off": true} {
		y := newParty(t, "rotate="+rotate)
		boss := y.seatEight()[3]
		boss.may(protocol.ActionPresentToken, y.openConsole(y.room(), owner).HostToken())
		waiter := y.queue("one")
		told := [3]bool{waiter.wasTold("Take turns is off"), boss.wasTold("one waits"), y.room().Status().LineIsStuck()}
		if told != [3]bool{stuck, stuck, stuck} {
			t.Errorf("with rotate %s, the waiter, the owner and the console are told: %v", rotate, told)
		}
	}
}

func TestAnotherArenaHasItsWarmup(t *testing.T) {
	y := newParty(t, "warmup=on")
	y.seatAll("ann", "bo")
	y.do(lobby.Resume, "")
	y.Run(4 * time.Second)
	y.do(lobby.Restart, "")
	expect(t, "gathering on the same arena", y.status().Gathering, "false")
	y.do(lobby.Restart, "two")
	y.Run(4 * time.Second)
	expect(t, "gathering on another", y.status().Gathering, "true")
}

func TestATeamMoveDoesNotGiveAHeldSeatAway(t *testing.T) {
	y := newParty(t, "mode=teams")
	seated, waiter := y.seatEight(), y.queue("one")
	y.drop(seated[1].Player)
	y.do(lobby.Team, "a blue")
	if back := y.back(seated[1]); back.Welcome.Seat == protocol.NoSeat {
		t.Errorf("b is back within a second and has no seat; the waiter has seat %d", waiter.Welcome.Seat)
	}
}

func TestOneVisitorCannotHoldEverySeat(t *testing.T) {
	y := newParty(t, "")
	for i := range 8 {
		y.drop(y.seat(fmt.Sprint("v", i)).Player)
	}
	elsewhere := lobby.Arrival{Code: y.code, Address: netip.MustParseAddr("198.51.100.9")}
	if err := y.arrive("ann", elsewhere, nil).Err; err != nil {
		t.Errorf("an empty room refuses: %v", err)
	}
}

func TestARestartKeepsAHoldAndDoesNotBringBackOneThatHasEnded(t *testing.T) {
	y := newParty(t, "")
	for i := range 8 { // each visitor ends the hold of the one before
		y.drop(y.seat(fmt.Sprint("v", i)).Player)
	}
	newcomer := y.seat("ivy")
	y.Stop() // unlike y.restart, this keeps the clock
	y.Start()
	expect(t, "the newcomer's seat", y.back(newcomer).Welcome.Seat, fmt.Sprint(newcomer.Welcome.Seat))
	isHeld := func(p view.Person) bool { return p.Name == "v7" && p.HeldSeconds > 0 }
	if leavers := y.room().Status().Leavers; !slices.ContainsFunc(leavers, isHeld) {
		t.Errorf("the last visitor's seat is not held: %+v", leavers)
	}
}
