package lobby_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// another returns a party in one more room of the owner's.
func (y *party) another(code string) *party {
	return &party{machine: y.machine, code: code, console: y.openConsole(y.find(code), operator)}
}

func (y *party) move(action lobby.Action) lobby.Result {
	y.t.Helper()
	action.Verb = lobby.Send
	result, err := y.room().Do(owner, action)
	y.must(err)
	y.settle()
	return result
}

func (y *party) inBrowser(name, secret string) *guest {
	return y.arrive(name, lobby.Arrival{Code: y.code, Visitor: secret}, nil)
}

func sentTo(err error) string {
	if refusal, refused := errors.AsType[*protocol.Refusal](err); refused {
		return refusal.SentTo()
	}
	return ""
}

// follow does what a page does when it is sent to another room.
func (y *party) follow(g *guest) *guest {
	y.t.Helper()
	code := sentTo(g.Err)
	if code == "" {
		y.t.Fatalf("%s was not sent on: %v", g.Welcome.Name, g.Err)
	}
	g = y.another(code).arrive("x", lobby.Arrival{Code: code, Watch: g.Welcome.Seat == protocol.NoSeat},
		g.Welcome.Token[:])
	y.must(g.Err)
	return g
}

func (y *party) points(since time.Time, codes ...string) (rows []string) {
	y.t.Helper()
	table, err := y.Lobby.Standings(owner, codes, since)
	y.must(err)
	for _, row := range table {
		rows = append(rows, fmt.Sprintf("%s %d/%d", row.Name, row.Points, row.Tonight))
	}
	return rows
}

func TestTheTopOfAHeatGoThroughALockAndARestartAndKeepOneRow(t *testing.T) {
	y := newParty(t, "frags=1&title=Friday")
	final := y.another(y.open(lobby.Settings{"frags": "1"}).Code)
	final.do(lobby.Lock, "")
	guests := y.seatAll("ann", "Олена", "cy")
	_, err := y.room().Do(owner, lobby.Action{Verb: lobby.Send, Top: 2, To: final.code})
	wantRefusal(t, "the top before a result", err, protocol.ReasonSettings)
	guests[0].beats(guests[2])
	expect(t, "moved", y.move(lobby.Action{Top: 2, To: final.code}).Moved[0].People, "[ann Олена]")
	if !strings.Contains(guests[0].Err.Error(), "http://play.example/room/"+final.code) || guests[2].Err != nil {
		t.Errorf("ann is told %v, and cy %v", guests[0].Err, guests[2].Err)
	}

	y.restart()
	y.Skip(time.Minute) // the simulated clock has begun again
	ann, olena := y.follow(guests[0]), y.follow(guests[1])
	expect(t, "her name", olena.People.Self().Name, "Олена")
	olena.beats(ann)
	expect(t, "the table", y.points(time.Time{}, y.code, final.code), "[Олена 18/0 ann 18/0 cy 8/0]")
	expect(t, "the old invite", sentTo(y.arrive("ann", lobby.Arrival{Code: y.code}, ann.Welcome.Token[:]).Err), final.code)

	link := final.room().Status().Results
	y.do(lobby.Close, "")
	final.do(lobby.Close, "")
	y.Run(3 * time.Second)
	y.crash()
	results, err := y.Lobby.Results(link, stranger.Address)
	y.must(err)
	if text := fmt.Sprintf("%+v", results); len(results.Matches) != 2 || len(results.Standings) != 3 ||
		strings.Contains(text, y.code) || strings.Contains(text, final.code) {
		t.Errorf("the results of the closed rooms are %s", text)
	}
	expect(t, "the table of the closed rooms", len(y.points(time.Time{}, y.code, final.code)), "3")
	expect(t, "since the last match", y.points(results.Matches[0].Ended, y.code, final.code), "[Олена 10/0 ann 8/0]")
	_, err = y.Lobby.Results("aaaaaaaaaaaaaaaa", stranger.Address)
	wantRefusal(t, "other results", err, protocol.ReasonNoRoom)
}

func TestAClientThatCannotFollowGetsInByTheLink(t *testing.T) {
	y := newParty(t, "")
	other := y.another(y.open(lobby.Settings{}).Code)
	other.do(lobby.Lock, "")
	y.seat("ann")
	y.inBrowser("bo", "B")
	y.inBrowser("bo", "C")
	y.move(lobby.Action{All: true, To: other.code})
	wantRefusal(t, "his name in another browser", other.inBrowser("bo", "X").Err, protocol.ReasonLocked)
	expect(t, "the old invite, under any name", sentTo(y.inBrowser("Bob", "B").Err), other.code)
	y.must(other.inBrowser("bo", "C").Err)
	wantRefusal(t, "her name from elsewhere",
		other.arrive("ann", lobby.Arrival{Code: other.code, Address: stranger.Address}, nil).Err, protocol.ReasonLocked)
	expect(t, "her seat", other.seat("ann").Welcome.Seat, "1")
}

func TestNobodyIsMovedIntoSomebodyElsesRoom(t *testing.T) {
	y := newParty(t, "")
	_, theirs := y.create(stranger)
	ann := y.seat("ann")
	for _, to := range []string{theirs.Code, lobby.OpenCode, y.code, "AAAAA"} {
		_, err := y.room().Do(owner, lobby.Action{Verb: lobby.Send, All: true, To: to})
		if y.settle(); err == nil || ann.Err != nil {
			t.Errorf("to %s: %v, and ann has %v", to, err, ann.Err)
		}
	}
}

func TestACrowdIsSpreadEvenlyOrNotAtAll(t *testing.T) {
	y := newParty(t, "frags=7&warmup=on&title=Friday")
	var guests []*guest
	for i := range 20 {
		guests = append(guests, y.arrive(fmt.Sprint("g", i), lobby.Arrival{Code: y.code, Watch: i >= 8}, nil))
	}
	y.open(lobby.Settings{})
	y.Run(time.Minute + time.Second) // after which that room would give way to a new one
	screen := y.arrive("Screen", lobby.Arrival{Code: y.code, Watch: true, Screen: true}, nil)
	_, err := y.room().Do(owner, lobby.Action{Verb: lobby.Spread})
	if y.settle(); err == nil || !strings.Contains(err.Error(), "allow "+owner.Address.String()) ||
		len(y.Lobby.Rooms(owner)) != 3 || len(y.room().Status().People) != 21 {
		t.Fatalf("at the limit: %v, with %d rooms", err, len(y.Lobby.Rooms(owner)))
	}

	y.must(simnet.Err(y.Lobby.Allow(operator, owner.Address.String(), 0)))
	y.do(lobby.Spread, "")
	for _, g := range guests {
		if g.Err != nil {
			y.follow(g)
		}
	}
	var rooms []string
	for _, room := range y.Lobby.Rooms(owner) {
		if room.Title() != "" {
			rooms = append(rooms, fmt.Sprint(room.Title(), len(room.Players()), room.Goal, room.Gathering))
		}
	}
	slices.Sort(rooms)
	expect(t, "the rooms", strings.Join(rooms, ", "), "Friday6 7 true, Friday7 7 true, Friday7 7 true")
	if screen.Err != nil || screen.Welcome.Seat != protocol.NoSeat {
		t.Errorf("the screen has %v, and seat %d", screen.Err, screen.Welcome.Seat)
	}
}

func TestInALockedRoomOnlyTheOwnerGivesOutSeats(t *testing.T) {
	y := newParty(t, "")
	ann := y.seatAll("ann", "bo")[0]
	y.do(lobby.Lock, "")
	y.do(lobby.Bench, "ann")
	ann.mayNot(protocol.ActionPlay, "", "locked")
	y.drop(ann.Player)
	ann = y.arrive("ann", lobby.Arrival{Code: y.code}, ann.Welcome.Token[:])
	expect(t, "after a rejoin as a player", ann.Welcome.Seat == protocol.NoSeat && ann.People.Self().NoSeat, "true")
	y.do(lobby.Seat, "ann")
	expect(t, "seated", ann.Welcome.Seat != protocol.NoSeat, "true")
}

func TestAnOwnerAtAnyConsoleIsTheHost(t *testing.T) {
	y := newParty(t, "")
	ann := y.seat("Organiser")
	attendance := y.Lobby.Attend(owner)
	attendance.Refresh()
	y.settle()
	ann.mayNot(protocol.ActionRestart, "", "host")
	expect(t, "marked as a guest", ann.People.Self().Guest, "true")
	attendance.Close()
	ann.may(protocol.ActionRestart, "")
}

func TestAKeptRoomKnowsABrowserNextMonthAndShowsTonight(t *testing.T) {
	y := newParty(t, "frags=1")
	_, err := y.room().Do(owner, simnet.Action(lobby.Set, "keep on"))
	wantRefusal(t, "an owner's keep", err, protocol.ReasonForbidden)
	y.must(simnet.Err(y.room().Do(operator, simnet.Action(lobby.Set, "keep on"))))
	evening := func(name string, from lobby.Actor) {
		ann := y.arrive(name, lobby.Arrival{Code: y.code, Visitor: "her browser", Address: from.Address}, nil)
		bo := y.arrive("bo", lobby.Arrival{Code: y.code, Visitor: "his browser", Address: from.Address}, nil)
		ann.beats(bo)
		y.awaitNext()
		y.drop(ann.Player)
		y.drop(bo.Player)
	}
	evening("ann", owner)
	y.restart()
	y.Skip(30 * 24 * time.Hour)
	evening("Anna", stranger)
	expect(t, "the table", y.points(time.Time{}, y.code), "[Anna 20/10 bo 16/8]")
	y.Skip(30 * 24 * time.Hour)
	y.inBrowser("Anna", "a namesake's").beats(y.inBrowser("bo", "his browser"))
	expect(t, "with a namesake", y.points(time.Time{}, y.code), "[bo 24/8 Anna 20/0 Anna 10/10]")
}

func TestAPlaylistGoesRoundAndHeedsTheVote(t *testing.T) {
	y := newParty(t, "frags=1&playlist=deathmatch, Teams,pong")
	guests := y.seatAll("ann", "bo")
	expect(t, "a party's length", y.status().Minutes, "4")
	guests[0].beats(guests[1])
	expect(t, "the ballot", guests[0].Evening.Games, "[teams pong deathmatch]")
	y.awaitNext()
	expect(t, "the second game", y.status().Mode, "teams")
	y.restart()
	guests[0], guests[1] = y.back(guests[0]), y.back(guests[1])
	guests[0].beats(guests[1])
	guests[1].may(protocol.ActionVote, "deathmatch")
	y.awaitNext()
	expect(t, "after the vote", y.status().Mode, "deathmatch")
	_, err := y.room().Do(owner, simnet.Action(lobby.Set, "playlist pong,chess"))
	wantRefusal(t, "an unknown game", err, protocol.ReasonSettings)
}

func TestAPlaylistGoesOnWithoutAGameThatWasRemovedInPlay(t *testing.T) {
	y := newParty(t, "frags=1&playlist=teams,deathmatch")
	y.config.LoadModes = func() ([]match.Mode, error) { return y.config.Modes[:1], nil }
	y.restart()
	guests := y.seatAll("ann", "bo")
	y.must(simnet.Err(y.Lobby.Reload(operator)))
	for range 2 {
		guests[0].beats(guests[1])
		y.awaitNext()
		expect(t, "the next game", y.status().Mode, "deathmatch")
	}
}

func TestAChangeOfPlaylistGivesItsLengthToTheNextMatch(t *testing.T) {
	y := newParty(t, "frags=1")
	guests := y.seatAll("ann", "bo")
	minutesLeft := func() int { return (y.status().SecondsLeft + 30) / 60 }
	y.do(lobby.Set, "playlist deathmatch")
	y.do(lobby.Set, "chat off")
	expect(t, "the minutes left of the match in play", minutesLeft(), "10")
	guests[0].beats(guests[1])
	y.awaitNext()
	y.do(lobby.Set, "playlist none")
	expect(t, "of the playlist's match", minutesLeft(), "4")
	guests[0].beats(guests[1])
	y.awaitNext()
	expect(t, "of the match after the playlist", minutesLeft(), "10")
}

func TestAnArenaThatNobodyChoseFitsThePlayersWhenTheWarmUpEnds(t *testing.T) {
	for asked, want := range map[string]string{"": "bazaar", "courtyard": "courtyard"} {
		m := newMachine(t)
		code := m.open(lobby.Settings{"warmup": "on", "arena": asked}).Code
		for i := range 7 {
			m.join(fmt.Sprint("p", i), m.find(code))
		}
		m.act(code, lobby.Resume, "")
		m.Run(4 * time.Second)
		expect(t, "asked for "+asked, m.find(code).Status().Arena, want)
	}
}

func TestABanHoldsThroughASpreadAndAMove(t *testing.T) {
	y := newParty(t, "")
	y.inBrowser("troll", "T")
	y.must(simnet.Err(y.Lobby.Allow(operator, y.room().Status().People[0].Address.String(), 0)))
	y.do(lobby.Ban, "troll")
	for i := range 9 {
		y.arrive(fmt.Sprint("g", i), lobby.Arrival{Code: y.code, Watch: true}, nil)
	}
	spread, err := y.room().Do(owner, lobby.Action{Verb: lobby.Spread})
	y.must(err)
	heat := y.another(spread.Moved[1].Code)
	wantRefusal(t, "in a heat", heat.inBrowser("sly", "T").Err, protocol.ReasonBanned)
	heat.do(lobby.Unban, "troll")
	troll := heat.inBrowser("sly", "T")
	if warnings := heat.move(lobby.Action{Name: "sly", To: y.code}).Warnings; len(warnings) != 1 || troll.Err != nil {
		t.Errorf("the warnings are %q, and he has %v", warnings, troll.Err)
	}
}

func TestThePlayersWhoAreMovedKeepTheirSeatsFromTheLine(t *testing.T) {
	y := newParty(t, "")
	other := y.another(y.open(lobby.Settings{}).Code)
	firstLink := other.room().Status().Results
	players, waiting := y.seatAll("a", "b", "c", "d", "e", "f", "g", "h"), y.spectator("i")
	waiting.mayNot(protocol.ActionPlay, "", "number 1 in line")
	y.move(lobby.Action{All: true, To: other.code})
	y.follow(waiting)
	for _, player := range players {
		if y.follow(player).Welcome.Seat == protocol.NoSeat {
			t.Errorf("%s has no seat", player.Welcome.Name)
		}
	}
	y.must(simnet.Err(y.Lobby.Results(firstLink, stranger.Address)))
}

func TestTwoTabsOfOneBrowserThatMeetKeepARowEach(t *testing.T) {
	y := newParty(t, "")
	other := y.another(y.open(lobby.Settings{"frags": "1"}).Code)
	ann, bo := y.inBrowser("ann", "shared"), other.inBrowser("bo", "shared")
	y.move(lobby.Action{All: true, To: other.code})
	y.follow(ann).beats(bo)
	expect(t, "the table", y.points(time.Time{}, other.code), "[ann 10/0 bo 8/0]")
}

func TestABenchHoldsForAnEarlierTabToo(t *testing.T) {
	y := newParty(t, "")
	first := y.inBrowser("ann", "A")
	y.drop(first.Player)
	second := y.inBrowser("ann", "A")
	y.do(lobby.Lock, "")
	y.do(lobby.Bench, "ann")
	y.drop(second.Player)
	expect(t, "her seat", y.back(first).Welcome.Seat, "255")
}

func TestARekeyFromTheMenuSaysWhichRoomItHasNotReached(t *testing.T) {
	y := newParty(t, "")
	ann := y.seat("ann")
	created, err := y.room().Secrets(owner)
	y.must(err)
	ann.Control(protocol.ActionPresentToken, created.HostToken)
	for i := range 9 {
		y.spectator(fmt.Sprint("g", i))
	}
	spread, err := y.room().Do(owner, lobby.Action{Verb: lobby.Spread})
	y.must(err)
	heat := spread.Moved[1].Code
	y.find(heat).RefuseActions()
	ann.notices = nil
	ann.Control(protocol.ActionRekey, "")
	y.settle()
	if told := strings.Join(ann.notices, "\n"); !strings.Contains(told, "The old token still owns room "+heat) {
		t.Errorf("the owner was told %q", told)
	}
}

func TestARekeyHoldsInTheRoomsOfASpreadButNotTheOtherWay(t *testing.T) {
	y := newParty(t, "")
	y.must(simnet.Err(y.Lobby.Allow(operator, owner.Address.String(), 0)))
	for i := range 17 {
		y.arrive(fmt.Sprint("g", i), lobby.Arrival{Code: y.code, Watch: true}, nil)
	}
	holderOf := func(y *party) lobby.Actor {
		created, err := y.room().Secrets(owner)
		y.must(err)
		return lobby.Actor{Token: created.HostToken, Address: stranger.Address}
	}
	thief := holderOf(y)
	spread, err := y.room().Do(owner, lobby.Action{Verb: lobby.Spread})
	y.must(err)
	heat, refereed := y.another(spread.Moved[1].Code), y.another(spread.Moved[2].Code)
	owns := func(y *party, who lobby.Actor) bool {
		return simnet.Err(y.room().Do(who, lobby.Action{Verb: lobby.Lock})) == nil
	}
	y.must(simnet.Err(refereed.room().Do(holderOf(refereed), lobby.Action{Verb: lobby.Rekey})))
	referee := holderOf(refereed)
	expect(t, "before", []bool{owns(heat, thief), owns(heat, referee), owns(y, referee)}, "[true false false]")
	y.restart()
	y.do(lobby.Rekey, "")
	expect(t, "after", []bool{owns(heat, thief), owns(heat, holderOf(y)), owns(refereed, referee)}, "[false true true]")
}
