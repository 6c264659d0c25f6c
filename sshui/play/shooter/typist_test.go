//go:build !race

package shooter

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"sallyport/lobby"
	"sallyport/sshui/play/canvas"
	"sallyport/tools/simnet"
)

// A typist is a model of somebody in plain tmux at the end of an SSH link: no releases, no mouse, and no held keys.
// It knows only what is on the screen, and never dodges, changes weapons, aims at heads or looks for pickups.
type typist struct {
	*rig
	random  *rand.Rand
	sights  []sight // the sights that it has yet to react to, oldest first
	nextAt  time.Duration
	plan    []string
	walking bool
}

const (
	reactionTime = 300 * time.Millisecond
	linkTime     = 100 * time.Millisecond // the picture's way out and the key's way back
	keyTime      = 170 * time.Millisecond // six keys a second
)

// A sight is what is made of one frame. Angles are from the crosshair.
type sight struct {
	enemy, wound, blocked bool
	enemyAt, woundAt      float64
	chevrons              int     // of the pointer; to the left if negative
	openAt                float64 // where the floor goes furthest
}

func (p *typist) look() (s sight) {
	c := &p.canvas
	bearing := func(x float64) float64 {
		return math.Atan((x - float64(c.Width/2)) / (focalOfWidth * float64(c.Width)))
	}
	var enemy, wound vec // sums of places
	pixels, furthest := 0.0, c.Height
	for x := range c.Width {
		floor := c.Height
		for y := 1; y < c.Height-1; y++ {
			switch cell, at := c.Cells[y*c.Width+x], (vec{float64(x), float64(2 * y)}); {
			case cell.Rune == '<' && y == c.Height/2:
				s.chevrons--
			case cell.Rune == '>' && y == c.Height/2:
				s.chevrons++
			case cell.Rune != 0 || x < cornerMapSide(c) && 2*y < cornerMapSide(c)+2:
			case cell.Top == woundRed:
				s.wound, wound = true, wound.plus(at.minus(vec{float64(c.Width / 2), float64(c.Height)}))
			case cell.Top != canvas.Seats[p.Seat()] && slices.Contains(canvas.Seats[:], cell.Top) && y <= c.Height/2:
				enemy, pixels = enemy.plus(at), pixels+1
			case y < floor && y > c.Height/2 && slices.Contains(p.theme.floors[:], cell.Top):
				floor = y
			}
		}
		if floor < furthest {
			furthest, s.openAt = floor, bearing(float64(x))
		}
		s.blocked = s.blocked || x == c.Width/2 && floor > c.Height*3/4
	}
	s.enemy = pixels >= 2
	if s.enemy {
		s.enemyAt = bearing(enemy.x / pixels)
	}
	s.woundAt = math.Atan2(wound.x, -wound.y)
	return s
}

// turn returns the keys for a turn that is judged by eye, to within a quarter or so.
func (p *typist) turn(by float64) []string {
	by *= 1 + p.random.NormFloat64()/4
	coarse, fine := "e", "right"
	if by < 0 {
		by, coarse, fine = -by, "q", "left"
	}
	if by > coarseTurn*2/3 {
		return slices.Repeat([]string{coarse}, round(by/coarseTurn))
	}
	return slices.Repeat([]string{fine}, round(by/tapTurn))
}

func (p *typist) decide(s sight) (keys []string) {
	switch {
	case s.enemy:
		keys = p.turn(s.enemyAt)
		if len(keys) <= 2 {
			keys = append(keys, "space")
		}
		return keys
	case s.chevrons != 0:
		return p.turn(float64(s.chevrons) * coarseTurn)
	case s.wound:
		return p.turn(s.woundAt)
	case s.blocked:
		return []string{"e", "w"}
	}
	return append(p.turn(s.openAt/2), "w")
}

func (p *typist) frame() {
	p.rig.frame()
	p.sights = append(p.sights, p.look())
	if len(p.sights) <= int((reactionTime+linkTime)/frameTime) {
		return
	}
	s, now := p.sights[0], p.world.Now()
	if p.sights = p.sights[1:]; now < p.nextAt {
		return
	}
	if len(p.plan) == 0 {
		p.plan = p.decide(s)
		if (s.enemy || s.chevrons != 0) && p.walking {
			p.plan = append([]string{"x"}, p.plan...)
		}
	}
	if len(p.plan) == 0 {
		return
	}
	key := p.plan[0]
	p.press(key)
	p.plan, p.nextAt, p.walking = p.plan[1:], now+keyTime, key == "w" || p.walking && key != "x"
	if len(p.plan) == 0 { // it waits to see what came of that
		p.nextAt = now + reactionTime + linkTime
	}
}

func newTypist(t testing.TB, settings lobby.Settings, seed uint64) *typist {
	r := join(newWorld(t, settings, seed), newGame(), simnet.Visit{})
	return &typist{rig: r, random: rand.New(rand.NewPCG(seed, 0))}
}
