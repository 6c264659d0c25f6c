package lobby_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	pongbot "sallyport/match/pong/bot"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// scoring is a game whose points are kept outside it.
type scoring struct {
	*match.Runner
	points *[protocol.MaxSeats]int
}

func (g scoring) Join(seat protocol.Seat, score match.Score) {
	g.points[seat] = score.Points
	g.Runner.Join(seat, score)
}

func (g scoring) Keep(seat protocol.Seat) any { return [2]any{g.points[seat], g.Runner.Keep(seat)} }

func (g scoring) Return(seat protocol.Seat, left any) {
	g.points[seat] = left.([2]any)[0].(int)
	g.Runner.Return(seat, left.([2]any)[1])
}

func (g scoring) Score(seat protocol.Seat) match.Score { return match.Score{Points: g.points[seat]} }

func (g scoring) Rank(seat protocol.Seat) (int, bool) { return g.points[seat], true }

// newScoringWorld's scores are the test's to set, by seat.
func newScoringWorld(t *testing.T) (world, *[protocol.MaxSeats]int) {
	points := new([protocol.MaxSeats]int)
	return newWorld(t, withGame(func(g *match.Runner) match.Game { return scoring{g, points} })), points
}

func board(room *lobby.Room) string {
	var rows []string
	for _, p := range room.Status().JSON().Players {
		rows = append(rows, fmt.Sprint(p.Name, " ", p.Score))
	}
	return strings.Join(rows, ", ")
}

func TestTheTokensHolderKeepsBothNameAndScore(t *testing.T) {
	w, points := newScoringWorld(t)
	room, _ := w.create(owner)
	here := lobby.Arrival{Code: room.Status().Code, Address: owner.Address}
	sam := w.try("Sam", here, nil)
	points[0] = 5
	w.drop(sam)

	far := w.try("Sam", lobby.Arrival{Code: here.Code, Address: stranger.Address}, nil)
	if got := board(room); got != "Sam 0" {
		t.Errorf("from another address: %s", got)
	}
	w.drop(far)
	near := w.try("Sam", here, nil)
	points[near.Welcome.Seat] += 2
	w.try("Sam", here, sam.Welcome.Token[:])
	w.settle()
	if got := board(room); got != "Sam-2 2, Sam 5" || near.People.Self().Name != "Sam-2" || near.Err != nil {
		t.Errorf("once the first is back: %s; the second is %+v, %v", got, near.People.Self(), near.Err)
	}
}

func TestAKickLeavesANeighboursSeat(t *testing.T) {
	w, points := newScoringWorld(t)
	room, _ := w.create(owner)
	here := lobby.Arrival{Code: room.Status().Code, Address: stranger.Address}
	ann := w.try("ann", here, nil)
	points[0] = 3
	w.drop(ann)
	w.try("bo", here, nil)
	for _, action := range []lobby.Action{{Verb: lobby.Lock}, {Verb: lobby.Kick, Name: "bo"}} {
		if err := simnet.Err(room.Do(owner, action)); err != nil {
			t.Fatal(err)
		}
	}
	if back := w.try("ann", here, ann.Welcome.Token[:]); back.Err != nil || board(room) != "ann 3" {
		t.Errorf("%v; the room has %s", back.Err, board(room))
	}
}

func TestAnOwnerWhoWatchesIsNamedAsTheHost(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	guest := w.join("guest", room)
	eye := w.try("eye", lobby.Arrival{Code: created.Code, Watch: true}, nil)
	eye.Control(protocol.ActionPresentToken, created.HostToken)
	w.settle()
	host := guest.People.Host()
	if host.Name != "eye" || host.Seat != protocol.NoSeat || guest.People.Self().Name != "guest" {
		t.Errorf("the guest is told %+v", guest.People)
	}
}

func newPongRoom(t *testing.T, bots int) (world, *lobby.Room, func(name string) *simnet.Player) {
	c := config()
	c.Modes = []match.Mode{pong.Mode(arenas.Builtin())}
	c.Modes[0].Bot = pongbot.New
	w := newWorld(t, c)
	created, err := w.Lobby.Create(owner, lobby.Settings{"bots": strconv.Itoa(bots), "minutes": "1"})
	if err != nil {
		t.Fatal(err)
	}
	return w, w.find(created.Code), func(name string) *simnet.Player {
		return w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: name, Game: new(pong.Predictor)})
	}
}

func TestALatecomerToAFullRoundWaitsForTheNext(t *testing.T) {
	w, room, join := newPongRoom(t, protocol.MaxSeats)
	join("ann").Control(protocol.ActionResume, "")
	w.Until("the round begins", 5*time.Second, func() bool { return !room.Status().Gathering })
	late := join("late")
	w.Until("the round ends", 2*time.Minute, func() bool { return room.Status().Over })
	if late.Err != nil || late.People.Self().Line != 1 || strings.Contains(board(room), "late") {
		t.Fatalf("%v; the round was played by %s", late.Err, board(room))
	}
	w.Until("the next begins", 20*time.Second, func() bool { return !room.Status().Over && !room.Status().Gathering })
	if self := late.People.Self(); self.Place != 1 || self.Line != 0 {
		t.Errorf("in the next round: %+v", self)
	}
}

func TestOnceTheOpponentHasLeftTheNextWaitsForTheHost(t *testing.T) {
	for _, stays := range []time.Duration{time.Second, 5 * time.Second} { // in the countdown, and in the round
		w, room, join := newPongRoom(t, 0)
		ann, bo := join("ann"), join("bo")
		ann.Control(protocol.ActionResume, "")
		w.Run(stays)
		w.drop(bo)
		w.Run(20 * time.Second)
		join("cy")
		w.Run(10 * time.Second)
		if !room.Status().Gathering {
			t.Fatalf("after %v, the round began without the host", stays)
		}
		ann.Control(protocol.ActionResume, "")
		w.Until("the round begins", 5*time.Second, func() bool { return !room.Status().Gathering })
	}
}
