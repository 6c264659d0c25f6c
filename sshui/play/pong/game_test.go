package pong

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sallyport/arenas"
	"sallyport/lobby"
	"sallyport/match"
	"sallyport/match/pong"
	"sallyport/match/pong/bot"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
	"sallyport/tools/simnet"
)

// A sitting is somebody at a terminal, in a private room with bots.
type sitting struct {
	*simnet.World
	player   *simnet.Player
	game     *game
	canvas   canvas.Canvas
	releases bool
	notices  []string
}

func sit(t *testing.T, settings lobby.Settings) *sitting {
	t.Helper()
	mode := pong.Mode(arenas.Builtin())
	mode.Bot = bot.New
	w := simnet.New(t, lobby.Config{Modes: []match.Mode{mode}, Open: lobby.Settings{}, MaxRooms: 1, RoomsPerAddress: 1})
	room, err := w.Lobby.Create(lobby.Actor{ID: "host"}, settings)
	if err != nil {
		t.Fatal(err)
	}
	s := &sitting{World: w, game: New().(*game)}
	s.player = w.Join(simnet.Visit{Arrival: lobby.Arrival{Code: room.Code}, Name: "ann", Game: s.game})
	w.Until("the bots have come", 5*time.Second, func() bool {
		return s.player.Scores.Count >= int(s.player.Room.Bots) && s.player.Scores.Count > 0
	})
	w.Run(time.Second / 2)
	s.canvas.Resize(80, 24)
	s.draw()
	return s
}

// draw returns the text of a new frame.
func (s *sitting) draw() string {
	scene := play.Scene{
		Now: s.Now(), View: s.player.View(), Seat: s.player.Welcome.Seat, Scores: &s.player.Scores, Releases: s.releases,
		Notify: func(text string) { s.notices = append(s.notices, text) },
	}
	for seat := range scene.Names {
		scene.Names[seat] = fmt.Sprint("p", seat)
	}
	s.game.Draw(&s.canvas, &scene)
	var text strings.Builder
	for _, cell := range s.canvas.Cells {
		text.WriteRune(max(cell.Rune, ' '))
	}
	return text.String()
}

func (s *sitting) key(name string, motion play.Motion) {
	s.game.Key(play.Key{Name: name, Motion: motion, At: s.Now()})
}

// find returns the middle of the pixels of a colour, and how many there are.
func (s *sitting) find(color canvas.Color) (x, y float64, n int) {
	for i, cell := range s.canvas.Cells {
		for half, shown := range [...]canvas.Color{cell.Top, cell.Bottom} {
			if cell.Rune == 0 && shown == color {
				x, y, n = x+float64(i%s.canvas.Width)+0.5, y+float64(i/s.canvas.Width*2+half)+0.5, n+1
			}
		}
	}
	return x / float64(n), y / float64(n), n
}

func (s *sitting) ownColor() canvas.Color { return canvas.Seats[s.player.Welcome.Seat] }

func TestEveryPaddleAndNameShowsAtEverySize(t *testing.T) {
	for players := 2; players <= protocol.MaxSeats; players++ {
		s := sit(t, lobby.Settings{"bots": strconv.Itoa(players), "arena": "clockwork"})
		for _, size := range [][2]int{{40, 12}, {80, 24}, {41, 100}, {300, 12}, {300, 100}} {
			s.canvas.Resize(size[0], size[1])
			text := s.draw()
			inner := text[s.canvas.Width:] // the session has the first row and the last
			inner = inner[:len(inner)-s.canvas.Width]
			for seat := range protocol.Seat(players) {
				name := fmt.Sprint("p", seat)
				if seat == s.player.Welcome.Seat {
					name = "YOU"
				}
				if _, _, n := s.find(canvas.Seats[seat]); n == 0 || !strings.Contains(inner, name) {
					t.Errorf("%d players at %v: %s has %d pixels of paddle, or no name", players, size, name, n)
				}
			}
			x, y, _ := s.find(s.ownColor())
			if players == classic && x > float64(size[0])/2 || players > classic && y < float64(size[1]) {
				t.Errorf("%d players at %v: the player's paddle is at %.0f, %.0f", players, size, x, y)
			}
		}
		for side := range 8 { // too small to play in, but a window passes through these
			s.canvas.Resize(side, side/2)
			s.draw()
		}
	}
}

func TestThePaddleGoesToTheMouse(t *testing.T) {
	for players, cell := range map[int][2]int{2: {50, 8}, 5: {44, 3}} {
		s := sit(t, lobby.Settings{"bots": strconv.Itoa(players)})
		s.game.Mouse(play.Mouse{X: cell[0], Y: cell[1], Motion: play.Moved})
		s.Run(time.Second / 2)
		s.draw()
		x, y, _ := s.find(s.ownColor())
		off := x - (float64(cell[0]) + 0.5)
		if players == classic {
			off = y - float64(2*cell[1]+1)
		}
		if !(math.Abs(off) <= 1) {
			t.Errorf("with %d players the paddle is %.1f pixels from the mouse", players, off)
		}
	}
}

func TestKeys(t *testing.T) {
	const moment = 200 * time.Millisecond
	s := sit(t, lobby.Settings{"bots": "2"})
	limit := s.game.Setup().Tuning.Limit()
	rests := func(after string, least, most int64) {
		t.Helper()
		s.Run(time.Second)
		if s.game.Paddle() < least || s.game.Paddle() > most {
			t.Errorf("after %s the paddle is at %d, not from %d to %d", after, s.game.Paddle(), least, most)
		}
		s.game.input.sendTo(0)
		s.Run(moment)
	}

	s.key("s", play.Down)
	rests("a tap", limit/4, limit/4)
	for range 4 {
		s.key("up", play.Down)
		s.Run(moment / 2)
	}
	rests("four quick taps", -limit, -limit)
	for range 5 {
		s.key("d", play.Down)
		s.Run(2 * protocol.TickDuration)
	}
	rests("a short run of repeats", limit/2, limit*3/4)
	s.key("e", play.Down)
	rests("a slide", limit, limit)
	for name, stop := range map[string]func(){"Space": func() { s.key("space", play.Down) }, "a menu": s.game.Release} {
		s.key("q", play.Down)
		s.Run(moment)
		stop()
		rests("a slide and "+name, -limit/2, -limit/4)
	}

	s.releases = true
	s.draw()
	s.key("w", play.Down)
	s.key("w", play.Up)
	rests("a tap between two ticks", -slowMove, -slowMove)
	s.key("right", play.Down)
	s.Run(moment)
	s.key("right", play.Up)
	rests("a held key", limit/3, limit*2/3)
}

func TestARoundIsToldFromTheWarmUpToBeingOut(t *testing.T) {
	s := sit(t, lobby.Settings{"bots": "4", "skill": "hard"})
	await := func(text string) {
		t.Helper()
		s.Until(text+" shows", 5*time.Minute, func() bool { s.Run(time.Second / 4); return strings.Contains(s.draw(), text) })
	}
	if !s.game.Gathering() {
		t.Error("there is no warm-up")
	}
	s.key("e", play.Down) // into a corner
	s.player.Control(protocol.ActionResume, "")
	await("Starting in 3")
	if s.game.Gathering() {
		t.Error("the warm-up lasts into the countdown")
	}
	await("Starting in 1")
	_, _, line := s.find(dimSeats[s.player.Welcome.Seat])
	s.Until("a goal lights the side", time.Minute, func() bool {
		s.Run(time.Second / 10)
		text := s.draw()
		_, _, lit := s.find(dimSeats[s.player.Welcome.Seat])
		return lit > 2*line && strings.Contains(text, "YOU ●●●●·")
	})
	await("You are out")
	if controls := s.game.Controls(&play.Scene{Seat: s.player.Welcome.Seat}); controls != nil {
		t.Errorf("somebody who is out is offered %v", controls)
	}
}

// seat adds somebody who never moves.
func (s *sitting) seat(name string) *simnet.Player {
	arrival := lobby.Arrival{Code: string(s.player.Room.Code)}
	return s.Join(simnet.Visit{Arrival: arrival, Name: name, Game: new(pong.Predictor)})
}

func (s *sitting) begin() {
	s.player.Control(protocol.ActionResume, "")
	s.Until("the round is in play", 5*time.Second, func() bool { return s.game.Latest().Phase == pong.Playing })
	s.Run(time.Second / 2)
	s.draw()
}

func TestThoseWhoStayReadWhatADropCosts(t *testing.T) {
	s := sit(t, lobby.Settings{})
	bo, cy := s.seat("bo"), s.seat("cy")
	s.begin()
	reads := func(whole, short string) {
		t.Helper()
		for width, text := range map[int]string{80: whole, 40: short} {
			s.canvas.Resize(width, 24)
			s.Until(text+" shows", 4*time.Second, func() bool { return strings.Contains(s.draw(), text) })
		}
	}
	bo.Link.Cut()
	reads("each ball at their wall costs them a life", "their wall loses lives")
	cy.Link.Cut()
	reads("5 s to come back or lose the round", "5 s to come back, or lose")
}

func TestWhoComesBackReadsWhatTheDropHasCost(t *testing.T) {
	type test struct {
		others int
		backAt func(*simnet.Player, *pong.State) bool
		want   []string
	}
	for name, c := range map[string]test{
		"at once": {1, func(*simnet.Player, *pong.State) bool { return true }, nil},
		"two lives later": {
			2, func(_ *simnet.Player, s *pong.State) bool { return s.Posts[0].Lives == 3 },
			[]string{"Being away cost you 2 lives."},
		},
		"during the result": {
			1, func(p *simnet.Player, _ *pong.State) bool { return p.Scores.Over },
			[]string{"Being away cost you the round."},
		},
		"after the result": {
			1, func(_ *simnet.Player, s *pong.State) bool { return s.Phase < pong.Playing },
			[]string{"The round ended while you were away."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := sit(t, lobby.Settings{})
			arrival, seen := lobby.Arrival{Code: string(s.player.Room.Code)}, new(pong.Predictor)
			other := s.Join(simnet.Visit{Arrival: arrival, Name: "bo", Game: seen})
			for range c.others - 1 {
				s.seat("cy")
			}
			s.begin()
			s.player.Link.Cut()
			s.Forget(s.player)
			s.Until("it is time to come back", time.Minute, func() bool { return c.backAt(other, seen.Latest()) })
			s.player = s.Join(simnet.Visit{Arrival: arrival, Name: "ann", Token: s.player.Welcome.Token[:], Game: s.game})
			s.draw()
			s.draw()
			if !slices.Equal(s.notices, c.want) {
				t.Errorf("the notices are %q, want %q", s.notices, c.want)
			}
		})
	}
}

func TestARestartIsNotTakenForAnAbsence(t *testing.T) {
	s := sit(t, lobby.Settings{"bots": "2"})
	s.begin()
	s.player.Control(protocol.ActionRestart, "")
	s.Run(time.Second)
	if s.draw(); s.game.Latest().Phase >= pong.Playing || len(s.notices) > 0 {
		t.Errorf("the phase is %d, and the notices are %q", s.game.Latest().Phase, s.notices)
	}
}

// A person plays the classic court from the pixels alone, late and inexactly, and taps no faster than a finger does.
type person struct {
	*sitting
	random   *rand.Rand
	seen     []complex128 // the ball, in every frame
	misjudge float64      // of this shot, in paddles
	tappedAt time.Duration
}

const (
	frameTime = 2 * protocol.TickDuration
	// lateFrames is a quarter of a second to react, and 80 ms of round trip to the server that the game runs on.
	lateFrames = 10
	tapEvery   = 200 * time.Millisecond
)

func (p *person) watchAndTap() {
	const glance = 4 // frames over which they judge the ball's way
	p.draw()
	x, y, _ := p.find(white)
	p.seen = append(p.seen, complex(x, y))
	if len(p.seen) <= lateFrames+glance {
		return
	}
	p.seen = slices.Delete(p.seen, 0, len(p.seen)-lateFrames-glance-1)
	ball, way := p.seen[glance], p.seen[glance]-p.seen[0]
	l := &p.game.layout
	paddleX, paddleY, _ := p.find(p.ownColor())
	half, middle := float64(l.court[0].Half)*l.scale(), imag(l.middle)
	paddle, want := half*2/5, middle
	if real(way) < 0 {
		want = imag(ball) + imag(way)*(paddleX-real(ball))/real(way) + p.misjudge*paddle
		if off := want - middle; math.Abs(off) > half { // they foresee one bounce
			want = middle + math.Copysign(2*half, off) - off
		}
	} else {
		p.misjudge = p.random.NormFloat64() / 4
	}
	if off := want - paddleY; math.Abs(off) > paddle*0.27 && p.Now()-p.tappedAt >= tapEvery {
		p.key(map[bool]string{true: "w", false: "s"}[off < 0], play.Down)
		p.tappedAt = p.Now()
	}
}

func TestSomebodyWhoCanOnlyTapBeatsAnEasyBot(t *testing.T) {
	const rounds = 7
	won := 0
	for seed := range uint64(rounds) {
		p := person{sitting: sit(t, lobby.Settings{"bots": "2", "skill": "easy"}), random: rand.New(rand.NewPCG(seed, 0))}
		p.Run(time.Duration(seed) * time.Second) // for another serve
		p.player.Control(protocol.ActionResume, "")
		for !p.player.Scores.Over {
			p.Run(frameTime)
			p.watchAndTap()
		}
		if p.player.Scores.Winner == p.player.Welcome.Seat {
			won++
		}
	}
	t.Logf("won %d of %d", won, rounds)
	if won <= rounds/2 {
		t.Fail()
	}
}
