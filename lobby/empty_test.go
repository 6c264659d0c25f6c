package lobby_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

const day = 24 * time.Hour

func TestAnEmptyRoomWaitsADay(t *testing.T) {
	for name, prepare := range map[string]func(w world, room *lobby.Room){
		"nobody comes":           func(world, *lobby.Room) {},
		"the last person leaves": func(w world, r *lobby.Room) { w.drop(w.join("ann", r)) },
		"an operator looks in": func(w world, r *lobby.Room) {
			w.openConsole(r, operator)
			w.drop(w.join("ann", r))
		},
		"the owner has it open for a while": func(w world, r *lobby.Room) {
			console := w.openConsole(r, owner)
			w.Skip(20 * time.Minute)
			console.Close()
			console.Close()
		},
		"the owner has it open, but nobody plays for an hour": func(w world, r *lobby.Room) {
			w.openConsole(r, owner)
			w.Skip(time.Hour + time.Second)
		},
	} {
		w := newWorld(t, config())
		room, created := w.create(owner)
		prepare(w, room)
		w.Skip(day - 2*time.Second)
		if room.Status().Closed || room.Status().EmptySince.IsZero() {
			t.Errorf("%s: %+v", name, room.Status())
		}
		w.Run(4 * time.Second)
		_, err := w.Lobby.Find(owner, created.Code)
		wantRefusal(t, name, err, protocol.ReasonNoRoom)
		if !strings.Contains(fmt.Sprint(err), "for a day") {
			t.Errorf("%s: whoever comes later is told %q", name, err)
		}
		wantRefusal(t, name, simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Pause})), protocol.ReasonClosed)
	}
}

func TestWhoeverComesBackHoursLaterFindsAllAsItWas(t *testing.T) {
	for name, meanwhile := range map[string]func(*party){"": func(*party) {}, "after a restart": (*party).restart} {
		y := newParty(t, "frags=2")
		ann, bo := y.seat("ann"), y.seat("bo")
		ann.beats(bo)
		y.awaitNext()
		bo.shoots(ann, "bo scores", func() bool { return y.status().Players[1].Score == 1 })
		y.do(lobby.Lock, "")
		y.drop(ann.Player)
		y.drop(bo.Player)
		meanwhile(y)
		y.Skip(5 * time.Hour)
		expect(t, "the history, with the match that waits", len(y.history(owner)), "2")
		y.back(ann)
		y.back(bo)
		expect(t, "bo's score "+name, y.status().Players[1].Score, "1")
		expect(t, "the standings "+name, totals(y.room().Status().Standings), "[[ann 1 1 2 0] [bo 1 0 0 2]]")
	}
}

func TestARoomWithNobodyInItIsNotStepped(t *testing.T) {
	w := newWorld(t, config())
	room, _ := w.create(owner)
	first := w.join("ann", room)
	w.drop(first)
	w.Until("the seat is held no more", 17*time.Second, func() bool { return len(room.Status().Leavers) == 0 })
	status := room.Status()
	w.Run(30 * time.Second)
	if room.Status() != status {
		t.Error("it has published another status")
	}
	if ticks := w.join("bo", room).Welcome.Tick - first.Welcome.Tick; ticks > protocol.TickRate {
		t.Errorf("it has played %d ticks", ticks)
	}
}

func actorAt(n byte) lobby.Actor {
	return lobby.Actor{ID: fmt.Sprint("SHA256:", n), Address: netip.AddrFrom4([4]byte{198, 51, 100, n})}
}

func TestWhichRoomGivesWay(t *testing.T) {
	c := config()
	c.MaxRooms = 6
	w := newWorld(t, c)
	_, err := w.Lobby.Create(operator, lobby.Settings{"keep": "on"})
	w.must(err)
	var rooms []*lobby.Room
	for _, maker := range []byte{1, 2, 3, 4, 4} {
		room, _ := w.create(actorAt(maker))
		rooms = append(rooms, room)
		w.Run(2 * time.Second)
	}
	w.join("ann", rooms[0])
	w.openConsole(rooms[1], actorAt(2))
	closed := func() (indices []int) {
		for i, room := range rooms {
			if room.Status().Closed {
				indices = append(indices, i)
			}
		}
		return indices
	}

	w.Run(50 * time.Second)
	_, err = w.Lobby.Create(actorAt(5), lobby.Settings{})
	wantRefusal(t, "within their first minute", err, protocol.ReasonRoomLimit)
	w.Run(20 * time.Second)
	_, err = w.Lobby.Create(actorAt(5), lobby.Settings{"arena": "moon"})
	wantRefusal(t, "a room that cannot be made anyway", err, protocol.ReasonSettings)
	expect(t, "so far", closed(), "[]")

	w.create(actorAt(4))
	expect(t, "one's own comes first", closed(), "[3]")
	w.create(actorAt(5))
	expect(t, "then the one that has been empty longest", closed(), "[2 3]")
	if p := w.try("bo", lobby.Arrival{Create: &lobby.Settings{}}, nil); p.Err != nil {
		t.Errorf("from a browser: %v", p.Err)
	}
	_, err = w.Lobby.Create(actorAt(6), lobby.Settings{})
	wantRefusal(t, "when the rest are in use, kept or new", err, protocol.ReasonRoomLimit)
	expect(t, "in the end", closed(), "[2 3 4]")
	if _, err := w.Lobby.Find(owner, rooms[2].Status().Code); !strings.Contains(fmt.Sprint(err), "make way") {
		t.Errorf("whoever comes later is told %q", err)
	}
}

func TestAnAddressAtItsLimitTakesNobodyElsesRoom(t *testing.T) {
	c := config()
	c.MaxRooms = 1 + c.RoomsPerAddress // so that both limits are reached
	w := newWorld(t, c)
	other, _ := w.create(stranger)
	for range c.RoomsPerAddress {
		room, _ := w.create(owner)
		w.openConsole(room, owner)
	}
	w.Skip(10 * time.Minute)
	_, err := w.Lobby.Create(owner, lobby.Settings{})
	wantRefusal(t, "a third", err, protocol.ReasonRoomLimit)
	if other.Status().Closed {
		t.Error("the other's room was closed")
	}
}

func TestOnlyPlayingKeepsARoomInUsePastAnHour(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	game, turning := new(shooter.Predictor), true
	game.Steer = func(view protocol.Moment) (c shooter.Command) {
		c.Yaw = 1234
		if turning {
			c.Yaw = shooter.Angle(view)
		}
		return c
	}
	ann := w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: created.Code}, Name: "ann", Game: game})
	for _, step := range []struct {
		turning bool
		lasts   time.Duration
		empty   bool
	}{{true, 2 * time.Minute, false}, {false, 59 * time.Minute, false}, {false, 2 * time.Minute, true},
		{true, 15 * time.Second, false}} {
		turning = step.turning
		w.Run(step.lasts)
		if room.Status().EmptySince.IsZero() == step.empty || ann.Err != nil {
			t.Fatalf("after %+v it has been empty since %v, and ann has %v", step, room.Status().EmptySince, ann.Err)
		}
	}
}

func TestARoomThatStaysStartsAfreshInPlaceOfClosing(t *testing.T) {
	for code, wait := range map[string]time.Duration{lobby.OpenCode: time.Minute, "": day} {
		w := newWorld(t, config())
		if code == "" {
			created, err := w.Lobby.Create(operator, lobby.Settings{"keep": "on"})
			w.must(err)
			code = created.Code
		}
		room := w.find(code)
		ann := w.join("ann", room)
		w.Run(10 * time.Second)
		w.drop(ann)
		w.Skip(wait - 2*time.Second)
		expect(t, "the seconds left before", room.Status().SecondsLeft, "590")
		w.Run(4 * time.Second)
		if room.Status().Closed || room.Status().SecondsLeft != 600 {
			t.Errorf("it is %+v", room.Status())
		}
	}
}

func TestAPanicInTheOpenMatchBringsAnotherWithTheSameBans(t *testing.T) {
	w := newWorld(t, withGame(func(g *match.Runner) match.Game {
		return scripted{g, func(moves *match.Moves) {
			if moves[1].Active {
				panic("two are too many")
			}
		}}
	}))
	pest := lobby.Arrival{Code: lobby.OpenCode, Address: stranger.Address}
	w.try("pest", pest, nil)
	first := w.find(lobby.OpenCode)
	w.must(simnet.Err(first.Do(operator, lobby.Action{Verb: lobby.Ban, Name: "pest"})))
	w.join("ann", first)
	w.try("bo", lobby.Arrival{Code: lobby.OpenCode}, nil)
	w.Until("it has closed", time.Second, func() bool { return first.Status().Closed })
	w.settle()
	w.join("ann", w.find(lobby.OpenCode))
	wantRefusal(t, "the banned", w.try("pest", pest, nil).Err, protocol.ReasonBanned)
	if rooms := w.Lobby.Rooms(operator); len(rooms) != 1 || slices.Contains(rooms, first.Status()) {
		t.Errorf("the rooms are %+v", rooms)
	}
}
