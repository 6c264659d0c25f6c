package shooter

import (
	"strconv"

	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
)

const (
	lowHealth = 30 // one more shot of most weapons
	// wide is the width from which there is room for the health bar and the list of weapons.
	wide = 72
)

var (
	woundRed = color(0xff1830, 196, 9, canvas.MaxInk)
	sightInk = color(0xffffff, 231, 10, canvas.MaxInk) // of 16 colours, white is too like a wall
)

// numerals saves a frame from allocating strings.
var numerals = func() (all [256]string) {
	for n := range all {
		all[n] = strconv.Itoa(n)
	}
	return all
}()

// A word is a piece of a line in one colour.
type word struct {
	text string
	ink  canvas.Color
}

func lineWidth(words []word) (width int) {
	for _, w := range words {
		width += canvas.Width(w.text)
	}
	return width
}

func write(c *canvas.Canvas, x, y int, words ...word) int {
	for _, w := range words {
		x = c.Text(x, y, w.text, w.ink, black)
	}
	return x
}

func writeCentered(c *canvas.Canvas, y int, words ...word) {
	write(c, (c.Width-lineWidth(words))/2, y, words...)
}

// nameOf returns as much of a name as leaves room for the game.
func nameOf(c *canvas.Canvas, scene *play.Scene, seat protocol.Seat) string {
	return canvas.Shorten(scene.Names[seat], c.Width/5)
}

func named(c *canvas.Canvas, scene *play.Scene, seat protocol.Seat) word {
	return word{nameOf(c, scene, seat), scene.Color(seat)}
}

func (g *game) drawHUD(c *canvas.Canvas, scene *play.Scene, eyes protocol.Seat) {
	s, below, space := &g.events, c.Height/2+max(c.Height/8, 2), word{" ", white}
	switch {
	case !g.figures[eyes].Alive():
		g.drawDeath(c, scene, eyes, below)
	case s.during(s.frag.span):
		writeCentered(c, below, word{" killed ", white}, named(c, scene, s.frag.victim), space)
	case s.during(s.pickedUp):
		writeCentered(c, below, space, word{items[s.item].name, gold}, space)
	}
	if g.figures[eyes].Alive() {
		g.drawWounds(c, eyes)
		g.drawCrosshair(c)
	}
	g.drawHealth(c, scene, eyes)
	g.drawArms(c, scene, eyes)
}

func (g *game) drawDeath(c *canvas.Canvas, scene *play.Scene, eyes protocol.Seat, y int) {
	// respawnClickTicks is how many of a death's ticks are left when the server begins to take a click.
	const respawnClickTicks = 2 * protocol.TickRate
	switch death := &g.events.deaths[eyes]; {
	case !death.known():
	case death.killer == eyes:
		writeCentered(c, y, word{" killed by own ", white}, word{weaponName(death.weapon), white}, word{" ", white})
	default:
		writeCentered(c, y, word{" killed by ", white}, named(c, scene, death.killer), word{" ", white})
	}
	if left := g.Latest().Own.RespawnIn; !g.watching() && !scene.Frozen {
		prompt := " back in "
		if left <= respawnClickTicks {
			prompt = " space to respawn, or wait "
		}
		seconds := numerals[(int(left)+protocol.TickRate-1)/protocol.TickRate]
		writeCentered(c, y+1, word{prompt, gold}, word{seconds, gold}, word{" ", gold})
	}
}

// drawCrosshair leaves the middle clear, since a far figure is no larger than the gap.
func (g *game) drawCrosshair(c *canvas.Canvas) {
	x, y, gap, arm := c.Width/2, c.Height, 2+c.Height/50, 1+c.Height/36
	marker := white
	if g.events.head {
		marker = gold
	}
	for d := gap; d < gap+arm; d++ {
		for _, way := range [...]int{-1, 1} {
			c.Pixel(x+way*d, y, sightInk)
			c.Pixel(x, y+way*d, sightInk)
			if g.events.during(g.events.hit) {
				c.Pixel(x+way*(d+1), y-d-1, marker)
				c.Pixel(x+way*(d+1), y+d+1, marker)
			}
		}
	}
}

// drawWounds draws a wedge toward each opponent who has just hurt the player, with ahead at the top.
func (g *game) drawWounds(c *canvas.Canvas, eyes protocol.Seat) {
	l, size := &g.camera, max(c.Height/10, 2)
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if seat == eyes || !g.events.during(g.events.wounds[seat]) {
			continue
		}
		way := unit(g.gunOf(seat).minus(l.at).bearing() - l.ahead.bearing() - 90*degree)
		tip := vec{float64(c.Width / 2), float64(c.Height)}.plus(way.times(0.6 * float64(min(c.Height, c.Width/2))))
		for y := -2 * size; y <= 2*size; y++ {
			for x := -2 * size; x <= 2*size; x++ {
				p := vec{float64(x), float64(y)}
				if back, aside := -p.dot(way), p.dot(way.right()); back <= float64(size) && max(aside, -aside) <= back {
					c.Pixel(round(tip.x)+x, round(tip.y)+y, woundRed)
				}
			}
		}
	}
}

func (g *game) drawHealth(c *canvas.Canvas, scene *play.Scene, eyes protocol.Seat) {
	const steps = 10
	f, y, ink := &g.figures[eyes], c.Height-2, green
	if f.Health <= lowHealth {
		ink = red
	}
	x := write(c, 0, y, word{" + ", ink}, word{numerals[f.Health], white}, word{" ", ink})
	for i := 0; i < steps && c.Width >= wide; i++ {
		bar := word{"·", steel}
		if i*100/steps < int(f.Health) {
			bar = word{"■", ink}
		}
		x = write(c, x, y, bar)
	}
	if c.Width >= wide {
		x = write(c, x, y, word{" ", ink})
	}
	if f.Shield {
		write(c, x, y, word{"shield ", cyan})
	}
	if g.watching() {
		write(c, 0, y-1, word{" watching ", silver}, named(c, scene, eyes), word{" ", silver})
	} else if ahead, aside := g.input.forward.latched, g.input.strafe.latched; f.Alive() && (ahead != 0 || aside != 0) {
		// Against a wall nothing else would tell that a key is latched.
		way := vec{float64(aside), -float64(ahead)}.bearing()
		write(c, 0, y-1, word{" going ", silver}, word{arrow(way), white}, word{" ", silver})
	}
}

func (g *game) drawArms(c *canvas.Canvas, scene *play.Scene, eyes protocol.Seat) {
	setup, arms, id, y := g.Setup(), g.Predicted().Arms, g.figures[eyes].Weapon, c.Height-2
	line := append(make([]word, 0, 6), word{" ", white}, word{weaponName(id), white}, word{" ", white})
	if weapon := setup.Weapon(id); !g.watching() && weapon.Cost > 0 {
		line = append(line, word{numerals[arms.Rounds[weapon.Ammo]], gold}, word{" ", gold})
	}
	write(c, c.Width-lineWidth(line), y, line...)

	if scene.Scores != nil && string(scene.Scores.Mode) == "gunrace" {
		done, steps := numerals[max(id, 1)-1], numerals[len(setup.Weapons)]
		step := [...]word{{" ", silver}, {done, gold}, {" of ", silver}, {steps, silver}, {" steps ", silver}}
		write(c, c.Width-lineWidth(step[:]), y-1, step[:]...)
	} else if !g.watching() && c.Width >= wide {
		x := c.Width - 2*len(setup.Weapons) - 1
		for slot := shooter.Pistol; int(slot) <= len(setup.Weapons); slot++ {
			key := word{"·", steel}
			if slot == id {
				key = word{numerals[slot], gold}
			} else if arms.Ready(setup, slot) {
				key = word{numerals[slot], silver}
			}
			x = write(c, x, y-1, word{" ", white}, key)
		}
		write(c, x, y-1, word{" ", white})
	}
}

// drawFeed lists the latest kills at the top right.
func (g *game) drawFeed(c *canvas.Canvas, scene *play.Scene) {
	for i, k := range g.events.feed[:min(feedLines, c.Height/8)] {
		if !g.events.during(k.span) {
			return
		}
		space, weapon := word{" ", silver}, word{weaponName(k.weapon), silver}
		if c.Width < wide {
			weapon.text = ">"
		}
		line := []word{space, named(c, scene, k.killer), space, weapon, space, named(c, scene, k.victim), space}
		write(c, c.Width-lineWidth(line), 1+i, line...)
	}
}
