package shooter

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
	"sallyport/tools/simnet"
)

func (r *rig) await(t *testing.T, text string) {
	t.Helper()
	for end := r.world.Now() + 2*time.Minute; !strings.Contains(r.text(), text); r.frame() {
		if r.world.Now() > end {
			t.Fatalf("%q never showed", text)
		}
	}
}

func TestADeathShowsWhoDidItAndFireBringsThePlayerBack(t *testing.T) {
	r := join(newWorld(t, lobby.Settings{"mode": "gunrace", "bots": "2", "skill": "hard"}, 0), newGame(), simnet.Visit{})
	r.await(t, "0 of 7 steps")
	r.press("w")
	r.await(t, "killed by "+r.scene.Names[1-r.Seat()])
	r.await(t, " pistol ann ")
	r.await(t, "space to respawn")
	r.press("space")
	r.run(300 * time.Millisecond)
	if text := r.text(); !strings.Contains(text, "+ 100") || strings.Contains(text, "going") {
		t.Errorf("not back and standing still: %s", strings.Join(strings.Fields(text), " "))
	}
}

func TestASpectatorStartsOnAPersonAndCanSeeEverybody(t *testing.T) {
	world := newWorld(t, lobby.Settings{"bots": "3", "skill": "easy"}, 0)
	first := join(world, newGame(), simnet.Visit{Name: "bob"})
	join(world, newGame(), simnet.Visit{})
	first.player.Link.Cut()
	world.Run(time.Second)
	r := join(world, newGame(), watch())
	r.run(time.Second)
	if !strings.Contains(r.text(), "watching ann") {
		t.Fatalf("follows seat %d, not the person", r.spectator.seat)
	}
	r.press("right")
	r.frame()
	if strings.Contains(r.text(), "watching ann") {
		t.Error("still follows the person")
	}
	r.press("space")
	for _, row := range rows(r.scene.Scores) {
		if !row.Away {
			r.await(t, string(row.Name))
		}
	}
	if strings.Contains(r.text(), "watching") {
		t.Error("not from above")
	}
}

func TestEveryCellIsPaintedAtEverySize(t *testing.T) {
	world := newWorld(t, lobby.Settings{"bots": "4"}, 0)
	above := join(world, newGame(), watch())
	above.press("space")
	for _, r := range []*rig{join(world, newGame(), simnet.Visit{}), above} {
		for _, size := range [][2]int{{0, 0}, {1, 1}, {40, 12}, {41, 100}, {300, 12}, {300, 100}} {
			r.canvas.Resize(size[0], size[1])
			clear(r.canvas.Cells)
			r.frame()
			bare := func(c canvas.Cell) bool { return c.Top == canvas.Color{} || c.Bottom == canvas.Color{} }
			if i := slices.IndexFunc(r.canvas.Cells, bare); i >= 0 {
				t.Errorf("at %v, cell %d is bare", size, i)
			}
		}
	}
}

func TestPicturesAreRectanglesOfKnownInks(t *testing.T) {
	all := slices.Concat(inHand[1:], spark.pictures, blood.pictures, plasmaBurst.pictures, explosion.pictures,
		[]picture{figureFront, figureBack, figureSide, figureFallen, shieldRing, flash, rocket})
	for _, item := range items {
		all = append(all, item.picture)
	}
	unknown := func(r rune) bool { return r != '.' && r != '#' && inks[r] == canvas.Color{} }
	for _, p := range all {
		for _, row := range p {
			if len(row) != len(p[0]) || strings.ContainsFunc(row, unknown) {
				t.Errorf("row %q of %q", row, p)
			}
		}
	}
}

// A liar spoils what the server says on its way to the game. What the game refuses, it gets again unspoilt.
type liar struct {
	*game
	random   *rand.Rand
	believed int
}

func (l *liar) record(truth []byte, hear func([]byte) error) error {
	lie := bytes.Clone(truth)
	for range 1 + l.random.IntN(8) {
		// Half go near the end, where a setup has its tuning and a snapshot has the player.
		back := l.random.IntN([]int{len(lie), min(len(lie), 200)}[l.random.IntN(2)])
		lie[len(lie)-1-back] = []byte{0, 0x7f, 0x80, 0xff, byte(l.random.Uint32())}[l.random.IntN(5)]
	}
	if hear(lie) == nil {
		l.believed++
		return nil
	}
	return hear(truth)
}

func (l *liar) Start(welcome *protocol.Welcome) error {
	w := *welcome
	return l.record(w.Setup, func(b []byte) error { w.Setup = b; return l.game.Start(&w) })
}

func (l *liar) Snapshot(snapshot *protocol.Snapshot) error {
	s := *snapshot
	return l.record(s.State, func(b []byte) error { s.State = b; return l.game.Snapshot(&s) })
}

func (l *liar) Event(tick protocol.Tick, event []byte) error {
	return l.record(event, func(b []byte) error { return l.game.Event(tick^protocol.Tick(l.random.Uint32()), b) })
}

func TestNothingThatAServerSaysPanicsOrHangs(t *testing.T) {
	keys := []string{"w", "a", "left", "e", "i", "space", "2", "8"}
	believed := 0
	for seed := range uint64(40) {
		world := newWorld(t, lobby.Settings{"bots": "6", "skill": "hard"}, seed)
		l := &liar{game: newGame(), random: rand.New(rand.NewPCG(seed, 0))}
		l.Draw(new(canvas.Canvas), new(play.Scene))
		r := join(world, l.game, simnet.Visit{Arrival: lobby.Arrival{Watch: seed%3 == 0}, Game: l})
		r.canvas.Resize(40, 18)
		for range 100 {
			r.press(keys[l.random.IntN(len(keys))])
			r.frame()
		}
		believed += l.believed
	}
	if believed < 1000 {
		t.Errorf("only %d lies got as far as the picture", believed)
	}
}

func TestAReplayGoesBackToTheChosenPlayer(t *testing.T) {
	r := join(newWorld(t, lobby.Settings{"bots": "3"}, 0), newGame(), watch())
	join(r.world, newGame(), simnet.Visit{})
	r.run(time.Second)
	r.press("2")
	for _, r.scene.Replay = range []bool{false, true} {
		before := r.figures
		before[1].Present = false // as after a seek to before they came
		r.spectator.follow(&before, r.scene.Scores)
		r.frame()
		if (r.events.eyes == 1) != r.scene.Replay {
			t.Errorf("in a replay: %v; following seat %d", r.scene.Replay, r.events.eyes)
		}
	}
}

func TestATeammateIsOnTheMapButIsNeverPointedAt(t *testing.T) {
	world := newWorld(t, lobby.Settings{"mode": shooter.TeamsName}, 0)
	r := join(world, newGame(), simnet.Visit{})
	foe, friend := join(world, newGame(), simnet.Visit{Name: "foe"}), join(world, newGame(), simnet.Visit{Name: "friend"})
	if !shooter.Teammates(r.Seat(), friend.Seat()) || shooter.Teammates(r.Seat(), foe.Seat()) {
		t.Fatalf("the seats are %d, %d and %d", r.Seat(), foe.Seat(), friend.Seat())
	}
	var pointers []string
	for range 8 {
		r.press("e")
		r.run(time.Second)
		pointers = append(pointers, regexp.MustCompile(`<+ \w+|\w+ >+`).FindString(r.text()))
		if !r.mapMarks(r.Seat())[friend.Seat()].shown {
			t.Fatal("the teammate is not on the map")
		}
	}
	pointed := strings.Join(pointers, ",")
	if !strings.Contains(pointed, "foe") || strings.Contains(pointed, "friend") {
		t.Errorf("the pointers were %q", pointed)
	}
}

func TestTheDeadDoNotFaceSeatZeroWhenTheirKillerIsNotKnown(t *testing.T) {
	r := join(newWorld(t, lobby.Settings{"bots": "2", "skill": "easy"}, 0), newGame(), watch())
	r.run(time.Second)
	const dead = 1
	r.figures[dead].Health, r.figures[dead].Yaw = 0, 0
	r.figures[0].Place = r.figures[dead].Place
	r.figures[0].Y += shooter.Cell
	r.drawFromEyes(&r.canvas, &r.scene, dead)
	if r.figures[dead].Alive() || r.camera.ahead != unit(0) {
		t.Errorf("the camera faces %v", r.camera.ahead)
	}
}
