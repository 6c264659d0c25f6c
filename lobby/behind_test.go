package lobby_test

import (
	"fmt"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/client"
	"sallyport/match/shooter"
	"sallyport/match/shooter/bot"
	"sallyport/protocol"
	"sallyport/tools/simnet"
)

// An onlooker is a client of the shooter, with what it has been told.
type onlooker struct {
	*simnet.Player
	game  *shooter.Predictor
	shots int
}

func (w world) lookOn(name string, arrival lobby.Arrival) *onlooker {
	w.t.Helper()
	o := new(onlooker)
	o.game = &shooter.Predictor{OnEvent: func(e *shooter.Event) {
		if e.Kind == shooter.EventShot {
			o.shots++
		}
	}}
	o.Player = w.Join(simnet.Visit{Arrival: arrival, Name: name, Game: o.game})
	w.must(o.Err)
	return o
}

func (o *onlooker) wantBehind(t *testing.T, live *onlooker, want time.Duration) {
	t.Helper()
	behind := time.Duration(live.game.Latest().Time-o.game.Latest().Time) * protocol.TickDuration
	if o.Err != nil || (behind-want).Abs() > 2*protocol.TickDuration {
		t.Errorf("%s is %v behind (%v), want %v", o.Welcome.Name, behind, o.Err, want)
	}
}

func TestSpectatorsOfTheOpenMatchAreBehindUntilTheyTakeASeat(t *testing.T) {
	w := newWorld(t, config())
	ann := w.lookOn("ann", lobby.Arrival{Code: lobby.OpenCode})
	w.Run(8 * time.Second)
	bo := w.lookOn("bo", lobby.Arrival{Code: lobby.OpenCode, Watch: true})
	bo.Control(protocol.ActionRate, "60")
	w.settle()
	bo.wantBehind(t, ann, 5*time.Second)

	ann.game.Steer = func(protocol.Moment) shooter.Command { return shooter.Command{Buttons: shooter.Trigger} }
	w.Until("ann has fired", time.Second, func() bool { return ann.shots == 1 })
	ann.game.Steer = nil
	if w.Run(4900 * time.Millisecond); bo.shots != 0 {
		t.Error("bo has heard the shot too soon")
	}
	if w.Run(200 * time.Millisecond); bo.shots != 1 {
		t.Errorf("bo has heard %d shots", bo.shots)
	}

	bo.Control(protocol.ActionPlay, "")
	w.settle()
	bo.wantBehind(t, ann, 0)
	bo.Control(protocol.ActionWatch, "")
	w.settle()
	bo.wantBehind(t, ann, 5*time.Second)
}

func TestTheOwnerSetsHowFarSpectatorsAreBehind(t *testing.T) {
	w := newWorld(t, config())
	room, created := w.create(owner)
	ann := w.lookOn("ann", lobby.Arrival{Code: created.Code})
	bo := w.lookOn("bo", lobby.Arrival{Code: created.Code, Watch: true})
	w.settle()
	bo.wantBehind(t, ann, 0)
	for _, delay := range []string{"3", "10", "2", "0"} {
		w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Set, Key: "delay", Value: delay})))
		want, _ := time.ParseDuration(delay + "s")
		w.Run(want + time.Second)
		bo.wantBehind(t, ann, want)
	}
	err := simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Set, Key: "delay", Value: "61"}))
	wantRefusal(t, "over a minute", err, protocol.ReasonSettings)
}

func TestADelayedSpectatorsScoresAndArenaGoWithThePicture(t *testing.T) {
	w := newWorld(t, config())
	created, err := w.Lobby.Create(owner, lobby.Settings{"delay": "3", "arena": "bazaar"})
	w.must(err)
	room := w.find(created.Code)
	w.join("ann", room)
	bo := w.lookOn("bo", lobby.Arrival{Code: created.Code, Watch: true})
	w.Run(5 * time.Second)

	w.join("cy", room)
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Set, Key: "arena", Value: "warehouse"})))
	w.must(simnet.Err(room.Do(owner, lobby.Action{Verb: lobby.Say, Text: "Hello"})))
	w.Run(2 * time.Second)
	if string(bo.Welcome.Arena) != "bazaar" || bo.Scores.Count != 1 || string(bo.Notice.Text) != "Hello" {
		t.Errorf("at first bo has %s, %+v and the notice %q", bo.Welcome.Arena, bo.Scores, bo.Notice.Text)
	}
	w.Run(2 * time.Second)
	if bo.Err != nil || string(bo.Welcome.Arena) != "warehouse" || bo.Scores.Count != 2 {
		t.Errorf("later bo has %s and %+v (%v)", bo.Welcome.Arena, bo.Scores, bo.Err)
	}
}

// whisperer tells seat 1 of a shot in every tick.
type whisperer struct{ *match.Runner }

func (g whisperer) Step(_ *match.Moves, out match.Outbox) {
	out.EventTo(1, []byte{byte(shooter.EventShot), 0, 1, 0})
	out.EventTo(7, []byte{byte(shooter.EventShot), 0, 1, 0}) // nobody sits there
	out.EventTo(protocol.NoSeat, []byte{byte(shooter.EventShot), 0, 1, 0})
}

func TestAnEventForOneSeatReachesNobodyElse(t *testing.T) {
	for _, delay := range []string{"0", "1"} {
		c := withGame(func(g *match.Runner) match.Game { return whisperer{g} })
		c.Open = lobby.Settings{"delay": delay}
		w := newWorld(t, c)
		ann, bo := w.lookOn("ann", lobby.Arrival{Code: lobby.OpenCode}), w.lookOn("bo", lobby.Arrival{Code: lobby.OpenCode})
		cy := w.lookOn("cy", lobby.Arrival{Code: lobby.OpenCode, Watch: true})
		bo.shots = 0
		if w.Run(2 * time.Second); ann.shots != 0 || bo.shots != 2*protocol.TickRate || cy.shots != 0 {
			t.Errorf("with a delay of %s, ann has had %d events, bo %d and cy %d", delay, ann.shots, bo.shots, cy.shots)
		}
	}
}

func TestADelayedSpectatorIsToldAtOnceOfWhatTheyCanActOn(t *testing.T) {
	w := newWorld(t, config())
	created, err := w.Lobby.Create(owner, lobby.Settings{"delay": "15", "minutes": "1"})
	w.must(err)
	ann := w.lookOn("ann", lobby.Arrival{Code: created.Code})
	for i := range protocol.MaxSeats - 1 {
		w.lookOn(fmt.Sprint("p", i), lobby.Arrival{Code: created.Code})
	}
	bo := w.lookOn("bo", lobby.Arrival{Code: created.Code, Watch: true})
	bo.Control(protocol.ActionPlay, "")
	w.Run(20 * time.Second)
	ann.Control(protocol.ActionWatch, "")
	w.settle()
	ann.Control(protocol.ActionPlay, "")
	ann.Control(protocol.ActionRename, "anna")
	w.settle()
	if self := ann.People.Self(); self.Name != "anna" || self.Line != 1 || self.Host || len(ann.People.Rows) != 9 {
		t.Errorf("ann is in line under a new name, and is told %+v", ann.People)
	}
	w.Until("ann sees the result", time.Minute, func() bool { return ann.Scores.Over })
	if w.settle(); !ann.People.Self().NoVote {
		t.Error("ann is offered a vote that has ended")
	}
}

func TestTheFirstSpectatorsPictureHasTheBots(t *testing.T) {
	c := config()
	c.Open, c.Modes[0].Bot = lobby.Settings{"bots": "4"}, bot.New
	w := newWorld(t, c)
	bo := w.lookOn("bo", lobby.Arrival{Code: lobby.OpenCode, Watch: true})
	if w.settle(); !bo.game.Latest().Figures[3].Present {
		t.Errorf("bo sees %+v", bo.game.Latest().Figures)
	}
}

// A peeker is a spectator of a hike, who notes the latest tick of it that any picture has shown.
type peeker struct {
	client.Game
	latest int
}

func (p *peeker) Snapshot(s *protocol.Snapshot) error {
	var ticks int
	_, err := fmt.Sscan(string(s.State), &ticks)
	p.latest = max(p.latest, ticks)
	return err
}

func TestAnInterruptionShowsADelayedSpectatorNothingNew(t *testing.T) {
	for name, interrupt := range map[string]func(*outing){
		"a crash":          func(o *outing) { o.restart(o.Kill) },
		"a stop":           func(o *outing) { o.restart(o.Stop) },
		"every link drops": func(o *outing) { o.drop(o.ann.Player); o.drop(o.bo.Player); o.settle() },
		"every link drops, for longer than seats are held": func(o *outing) {
			o.drop(o.ann.Player)
			o.drop(o.bo.Player)
			o.Run(20 * time.Second)
		},
	} {
		for _, playersFirst := range []bool{false, true} {
			o := newOuting(t)
			o.must(simnet.Err(o.find(o.code).Do(owner, lobby.Action{Verb: lobby.Set, Key: "delay", Value: "10"})))
			o.Run(15 * time.Second)
			due := o.games[0].ticks - 8*protocol.TickRate
			interrupt(o)
			comeBack := func() { o.come("ann", o.ann); o.come("bo", o.bo) }
			if playersFirst {
				comeBack()
			}
			seen := &peeker{Game: blind()}
			cy := o.watch(seen)
			if !playersFirst {
				comeBack()
			}
			o.settle()
			if cy.Err != nil || seen.latest > due || int(cy.Scores.Rows[0].Score) > due/protocol.TickRate {
				t.Errorf("%s: cy sees tick %d, where %d is due, and %+v (%v)", name, seen.latest, due, cy.Scores, cy.Err)
			}
			o.Run(20 * time.Second)
			if behind := o.games[0].ticks - seen.latest; cy.Err != nil || (behind+2)/10 != protocol.TickRate {
				t.Errorf("%s: later cy is %d ticks behind (%v)", name, behind, cy.Err)
			}
		}
	}
}

// newDelayedOuting returns a match that has been played for less time than its spectators are behind, and restarted.
func newDelayedOuting(t *testing.T) *outing {
	o := newOuting(t)
	o.must(simnet.Err(o.find(o.code).Do(owner, lobby.Action{Verb: lobby.Set, Key: "delay", Value: "60"})))
	o.Run(15 * time.Second)
	o.restart(o.Stop)
	return o
}

func (o *outing) watch(game client.Game) *simnet.Player {
	return o.Join(simnet.Visit{Arrival: lobby.Arrival{Code: o.code, Watch: true}, Name: "cy", Game: game})
}

func TestALoneSpectatorLearnsNothingByComingAgainAfterARestart(t *testing.T) {
	o := newDelayedOuting(t)
	seen := &peeker{Game: blind()}
	for range 2 {
		cy := o.watch(seen)
		o.Run(20 * time.Second)
		o.must(cy.Err)
		o.drop(cy)
		o.settle()
	}
	expect(t, "the latest tick seen", seen.latest, "0")
}

func TestADelayedSpectatorIsToldWhoIsAwaitedNow(t *testing.T) {
	o := newDelayedOuting(t)
	cy := o.watch(blind())
	told := func() (halted bool, held []string) {
		for _, p := range cy.Leavers.Rows {
			if p.HeldSeconds > 0 {
				held = append(held, p.Name)
			}
		}
		return cy.People.Halted, held
	}
	o.come("ann", o.ann)
	o.settle()
	expect(t, "while one player is back", fmt.Sprint(told()), "true [bo]")
	o.come("bo", o.bo)
	o.settle()
	expect(t, "when both are", fmt.Sprint(told()), "false []")
	expect(t, "the warm-up", cy.People.Waiting, "false")
}

func TestANewMatchInAnEmptyRoomIsShownToTheNextSpectatorAtOnce(t *testing.T) {
	o := newOuting(t)
	o.must(simnet.Err(o.find(o.code).Do(owner, lobby.Action{Verb: lobby.Set, Key: "delay", Value: "10"})))
	o.drop(o.ann.Player)
	o.drop(o.bo.Player)
	o.settle()
	o.act(o.code, lobby.Restart, "")
	seen := &peeker{Game: blind()}
	cy := o.watch(seen)
	o.settle()
	o.must(cy.Err)
	expect(t, "the latest tick seen, and the players", []int{seen.latest, cy.Scores.Count}, "[0 0]")
}
