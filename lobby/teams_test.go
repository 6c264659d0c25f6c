package lobby_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// sides lists red's players and then blue's, each sorted. A bot is a star.
func (y *party) sides() string {
	teams := map[string][]string{}
	for _, p := range y.status().Players {
		teams[p.Team] = append(teams[p.Team], map[bool]string{true: "*", false: p.Name}[p.Bot])
	}
	slices.Sort(teams["red"])
	slices.Sort(teams["blue"])
	return strings.Join(teams["red"], " ") + " | " + strings.Join(teams["blue"], " ")
}

func TestATeamWinsTogether(t *testing.T) {
	y := newParty(t, "mode=teams&frags=2")
	ann, bo, cy, di := y.seat("ann"), y.seat("bo"), y.seat("王伟"), y.seat("di")
	expect(t, "the sides", y.sides(), "ann 王伟 | bo di")
	ann.target = cy
	y.Run(8 * time.Second)
	expect(t, "the health of a teammate under fire", cy.game.Self().Health, "100")
	ann.shoots(bo, "red scores", func() bool { return y.status().Teams[0].Score == 1 })
	cy.beats(di)

	encoded, err := json.Marshal(y.status())
	y.must(err)
	for _, want := range []string{
		`"teams":[{"name":"red","score":2},{"name":"blue","score":0}]`, `"team":"blue"`, `"winner":"red"`,
	} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("%s is not in %s", want, encoded)
		}
	}
	expect(t, "a client", fmt.Sprint(string(bo.Scores.WinnerName), bo.People.Teams), "red[{red 2} {blue 0}]")
	for _, row := range y.room().Status().Standings {
		expect(t, row.Name+" has won", row.Wins == 1, fmt.Sprint(row.Name == "ann" || row.Name == "王伟"))
	}
	played, again := y.lastReplay()
	expect(t, "the history and the replay", []string{played.Winner, played.Players[0].Team, again.Winner}, "[red red red]")
	expect(t, "a viewer", y.watch("eve", again).People.Teams, "[{red 2} {blue 0}]")
}

func TestATeamsScoreOutlastsItsScorerAndARestart(t *testing.T) {
	y := newParty(t, "mode=teams&frags=2")
	ann, bo := y.seat("ann"), y.seat("bo")
	ann.shoots(bo, "red scores", func() bool { return y.status().Teams[0].Score == 1 })
	y.drop(ann.Player)
	y.restart()
	bo = y.back(bo)
	expect(t, "after a restart", bo.People.Teams, "[{red 1} {blue 0}]")
	y.seat("cy").beats(bo)
	if _, again := y.lastReplay(); again.Winner != "red" || again.Players[0].Points+again.Players[1].Points != 1 {
		t.Errorf("the second part replays as %s's, with %+v", again.Winner, again.Players)
	}
}

func TestBotsKeepTheSidesEven(t *testing.T) {
	y := newParty(t, "mode=teams&bots=4&warmup=on")
	ann := y.seat("ann")
	expect(t, "one person", y.sides(), "* ann | * *")
	bo := y.seat("bo")
	expect(t, "two", y.sides(), "* ann | * bo")
	bo.may(protocol.ActionChooseTeam, "red")
	expect(t, "two on one side", y.sides(), "ann bo | * *")
	y.drop(ann.Player)
	expect(t, "one has left", y.sides(), "* bo | * *")
	y.do(lobby.Set, "bots 8")
	y.seat("cy").may(protocol.ActionChooseTeam, "red")
	expect(t, "a full room", y.sides(), "* * bo cy | * * * *")
	y.do(lobby.Set, "bots 4")
	expect(t, "fewer bots", y.sides(), "bo cy | * *")
}

func TestPlayersChooseTheirSideInTheWarmup(t *testing.T) {
	y := newParty(t, "mode=teams&warmup=on")
	guests := y.seatAll("ann", "bo", "cy", "di")
	y.spectator("eye").mayNot(protocol.ActionChooseTeam, "red", "no seat")
	guests[0].mayNot(protocol.ActionChooseTeam, "green", "Choose from: red, blue")
	guests[0].may(protocol.ActionChooseTeam, "red")
	guests[1].may(protocol.ActionChooseTeam, "Red")
	expect(t, "one who has not chosen makes way", y.sides(), "ann bo | cy di")
	if !guests[2].wasTold("You play for blue") {
		t.Errorf("cy is told only %q", guests[2].notices)
	}
	guests[2].may(protocol.ActionChooseTeam, "red")
	expect(t, "a choice stands through the warm-up", y.sides(), "ann bo cy | di")
	y.do(lobby.Resume, "")
	y.awaitStart()
	expect(t, "the match is even", y.sides(), "ann bo | cy di")
	guests[0].mayNot(protocol.ActionChooseTeam, "blue", "in the warm-up")
}

func TestTheOwnerMovesAPlayer(t *testing.T) {
	y := newParty(t, "mode=teams&warmup=on")
	guests := y.seatAll("a", "b", "c", "d", "e", "f", "g", "Mary Ann")
	guests[0].mayNot(protocol.ActionMoveToTeam, "b red", "Only the owner")
	for _, bad := range []string{"a", "a green", "nobody red"} {
		if simnet.Err(y.room().Do(owner, simnet.Action(lobby.Team, bad))) == nil {
			t.Errorf("%q was taken", bad)
		}
	}
	y.do(lobby.Team, "mary ann red")
	expect(t, "into a full team", y.sides(), "Mary Ann a c e | b d f g")
	guests[7].mayNot(protocol.ActionChooseTeam, "blue", "owner has put you")

	y.do(lobby.Resume, "")
	y.awaitStart()
	guests[0].shoots(guests[1], "red scores", func() bool { return y.status().Teams[0].Score == 1 })
	scores := board(y.room())
	y.do(lobby.Team, "a blue")
	expect(t, "in the match", y.sides(), "Mary Ann c e g | a b d f")
	expect(t, "the points stay with the team", y.status().Teams, "[{red 1} {blue 0}]")
	if !strings.HasPrefix(scores, "a 1") || !strings.HasSuffix(board(y.room()), "a 1") {
		t.Errorf("the scores were %s, and are %s", scores, board(y.room()))
	}
	y.do(lobby.Close, "")
	y.lastReplay()
}

func TestSidesAreEvenedOutOnceThoseWhoLeftHaveHadTimeToReturn(t *testing.T) {
	y := newParty(t, "mode=teams")
	guests := y.seatAll("ann", "bo", "cy", "di")
	y.drop(guests[1].Player)
	y.drop(guests[3].Player)
	y.Run(10 * time.Second)
	expect(t, "at first", y.sides(), "ann cy | ")
	y.Run(6 * time.Second)
	expect(t, "then", y.sides(), "ann | cy")

	y.do(lobby.Set, "mode deathmatch")
	guests[0].mayNot(protocol.ActionChooseTeam, "red", "has no teams")
	expect(t, "without teams", []any{y.status().Teams, y.status().Players[0].Team}, "[[] ]")
}
