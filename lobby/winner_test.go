package lobby_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
)

// table returns the rows of the score table.
func (y *party) table() string {
	var rows []string
	for _, p := range y.room().Status().Table() {
		mark := map[bool]string{true: " left"}[p.Left]
		rows = append(rows, fmt.Sprint(p.Place, " ", p.Name, " ", p.Score, "/", p.Deaths, mark))
	}
	return strings.Join(rows, ", ")
}

// listed returns the players of the latest match in the history.
func (y *party) listed() string {
	var rows []string
	for _, p := range y.history(owner)[0].Players {
		rows = append(rows, fmt.Sprint(p.Place, " ", p.Name, " ", p.Score, "/", p.Deaths))
	}
	return strings.Join(rows, ", ")
}

func (g *guest) frags(victim *guest, count int16) {
	g.party.t.Helper()
	g.shoots(victim, "the frags are made", func() bool { return g.Scores.Rows[g.Welcome.Seat].Score == count })
}

func TestTheLeaderWhoDropsBeforeTimeWins(t *testing.T) {
	for mode, winner := range map[string]string{"deathmatch": "王", "teams": "red"} {
		y := newParty(t, "minutes=1&mode="+mode)
		guests := y.seatAll("王", "bo")
		guests[0].frags(guests[1], 3)
		y.Until("2 s are left", time.Minute, func() bool { return y.status().SecondsLeft == 2 })
		y.drop(guests[0].Player)
		y.awaitResult()
		y.settle()
		expect(t, mode, y.status().Winner+": "+y.table(), winner+": 1 王 3/0 left, 2 bo 0/3")
		expect(t, "what bo is told", guests[1].Leavers.Rows[0].Name, "王")
		y.back(guests[0])
		expect(t, "once back", y.status().Winner+": "+y.table(), winner+": 1 王 3/0, 2 bo 0/3")
		expect(t, "the history", y.history(owner)[0].Winner+": "+y.listed(), winner+": 1 王 3/0, 2 bo 0/3")
		expect(t, "the standings", totals(y.room().Status().Standings), "[[王 1 1 3 0] [bo 1 0 0 3]]")
	}
}

func TestAResultStaysWhoeverComesAndGoes(t *testing.T) {
	y := newParty(t, "frags=1")
	guests := y.seatAll("王", "bo")
	guests[0].beats(guests[1])
	y.drop(guests[0].Player)
	guests[1].may(protocol.ActionWatch, "")
	y.seat("cy")
	expect(t, "the table", y.status().Winner+": "+y.table(), "王: 1 王 1/0 left, 2 bo 0/1 left, 0 cy 0/0")
}

func TestWhoeverIsThrownOutCannotWin(t *testing.T) {
	y := newParty(t, "minutes=1")
	guests := y.seatAll("ann", "bo")
	guests[0].frags(guests[1], 1)
	y.do(lobby.Kick, "ann")
	y.awaitResult()
	expect(t, "the history", y.listed(), "1 bo 0/1, 0 ann 1/0")
}

func TestInPongWhoeverLeavesAfterGoingOutKeepsTheirPlace(t *testing.T) {
	y := newParty(t, "mode=pong")
	guests := y.seatAll("ann", "bo", "cy")
	y.do(lobby.Resume, "")
	y.Until("somebody is out", 10*time.Minute, func() bool { return y.room().Status().Players()[2].Score == 0 })
	out := y.room().Status().Players()[2]
	y.drop(guests[out.Seat].Player)
	y.Until("the round is over", 10*time.Minute, func() bool { return y.status().Over })
	want := "3 " + out.Name + " 0/5"
	if !strings.HasSuffix(y.table(), want+" left") || !strings.HasSuffix(y.listed(), want) {
		t.Errorf("the table: %s; the history: %s", y.table(), y.listed())
	}
}

func TestANameNeitherTakesNorSplitsAResult(t *testing.T) {
	elsewhere := netip.MustParseAddr("198.51.100.9")
	for name, c := range map[string]struct {
		meanwhile func(y *party, first, bo *guest)
		want      string
	}{
		"a namesake from another address": {func(y *party, _, _ *guest) {
			y.arrive("ann", lobby.Arrival{Code: y.code, Address: elsewhere}, nil)
		}, "1 ann 2/0, 2 ann 0/0, 2 bo 0/2"},
		"back in other letters": {func(y *party, _, _ *guest) { y.seat("Ann") }, "1 Ann 2/0, 2 bo 0/2"},
		"taken by another player": {func(_ *party, _, bo *guest) {
			bo.may(protocol.ActionRename, "ann")
		}, "1 ann 2/0, 2 ann 0/2"},
		"borrowed by a tab that drops, and both are back": {func(y *party, first, _ *guest) {
			tab := y.seat("ann")
			y.drop(tab.Player)
			y.back(first)
			y.back(tab)
		}, "1 ann 2/0, 2 ann-2 0/0, 2 bo 0/2"},
	} {
		y := newParty(t, "minutes=1")
		guests := y.seatAll("ann", "bo")
		guests[0].frags(guests[1], 2)
		y.drop(guests[0].Player)
		c.meanwhile(y, guests[0], guests[1])
		y.awaitResult()
		expect(t, name, y.listed(), c.want)
	}
}

func TestAPlayerCalledAsTheWinningTeamIsNotListedFirst(t *testing.T) {
	y := newParty(t, "mode=teams&frags=1")
	guests := y.seatAll("ann", "red")
	y.Run(time.Second)
	guests[0].beats(guests[1])
	expect(t, "the history", y.history(owner)[0].Winner+": "+y.listed(), "red: 1 ann 1/0, 2 red 0/1")
}

func TestManyVisitorsPushNobodyWhoPlaysOutOfTheHistoryOrTheStandings(t *testing.T) {
	y := newParty(t, "frags=1&minutes=120")
	for i := range 210 {
		visitor := y.seat(fmt.Sprint("visitor ", i))
		y.Run(map[bool]time.Duration{true: 11 * time.Second, false: 3 * time.Second}[i < 70])
		y.drop(visitor.Player)
	}
	y.Run(15 * time.Second)
	guests := y.seatAll("ann", "bo")
	guests[0].beats(guests[1])
	if !strings.HasPrefix(y.listed(), "1 ann 1/0, ") {
		t.Errorf("the history: %s", y.listed())
	}
	y.awaitNext()
	y.seat("cy")
	guests[0].beats(guests[1])
	standings := fmt.Sprint(totals(y.room().Status().Standings))
	for _, want := range []string{"[ann 2 2 2 0]", "[bo 2 0 0 2]", "[cy 1 0 0 0]"} {
		if !strings.Contains(standings, want) || len(y.room().Status().Standings) != protocol.MaxStandings {
			t.Errorf("the standings lack %s, or are not full: %s", want, standings)
		}
	}
}

func TestAKickedLeaderCannotWinAfterARestart(t *testing.T) {
	for name, kick := range map[string]func(y *party){
		"from the scores": func(y *party) { y.do(lobby.Kick, "ann"); y.config.Modes[0].Rules++; y.restart() },
		"a crash just after the kick": func(y *party) {
			y.Run(3 * time.Second)
			y.act(y.code, lobby.Kick, "ann")
			y.crash()
		},
		"banned before anybody is back": func(y *party) { y.restart(); y.do(lobby.Ban, "ann"); y.restart() },
	} {
		y := newParty(t, "minutes=1")
		elsewhere := lobby.Arrival{Code: y.code, Address: netip.MustParseAddr("198.51.100.9")}
		guests := []*guest{y.arrive("ann", elsewhere, nil), y.seat("bo")}
		guests[0].frags(guests[1], 1)
		kick(y)
		y.back(guests[1])
		y.Until("the end", 2*time.Minute, func() bool { return y.status().Over })
		expect(t, name, y.status().Winner, "bo")
	}
}

func TestAResultStaysWithTheBorrowerWhoWonIt(t *testing.T) {
	y := newParty(t, "frags=1")
	guests := y.seatAll("ann", "bo")
	y.drop(guests[0].Player)
	tab := y.seat("ann")
	tab.may(protocol.ActionRename, "cy")
	tab.beats(guests[1])
	before := fmt.Sprint(y.status().Winner, totals(y.room().Status().Standings))
	y.back(guests[0])
	expect(t, "once the token is back; history: "+y.history(owner)[0].Winner,
		fmt.Sprint(y.status().Winner, totals(y.room().Status().Standings)), before)
}

func TestABanLeavesTheHousematesPlace(t *testing.T) {
	y := newParty(t, "minutes=1")
	ann, bo := y.seat("ann"), y.seat("bo")
	y.arrive("cy", lobby.Arrival{Code: y.code, Address: netip.MustParseAddr("198.51.100.9")}, nil)
	ann.frags(bo, 1)
	y.drop(ann.Player)
	y.do(lobby.Ban, "bo")
	y.awaitResult()
	expect(t, "the winner", y.status().Winner, "ann")
}
