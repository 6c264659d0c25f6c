package shooter

import (
	"cmp"
	"math"
	"slices"

	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
)

// A scaledPicture is a picture stretched over a rectangle of pixels.
type scaledPicture struct {
	picture                  picture
	own                      canvas.Color
	mirrored                 bool
	left, top, width, height float64
	depth                    float64
}

// draw paints s where it is before the walls that l has seen or, if l is nil, all over. It is at least a pixel large.
func (s scaledPicture) draw(c *canvas.Canvas, l *camera) {
	const far = 1 << 20 // outside any window, and inside an int
	left, top := round(clamp(s.left, far)), round(clamp(s.top, far))
	width, height := max(round(s.width), 1), max(round(s.height), 1)
	columns, rows := len(s.picture[0]), len(s.picture)
	for x := max(left, 0); x < min(left+width, c.Width); x++ {
		if l != nil && !l.shows(x, s.depth) {
			continue
		}
		u := (2*(x-left) + 1) * columns / (2 * width)
		if s.mirrored {
			u = columns - 1 - u
		}
		for v, from := 0, top; v < rows; v++ {
			to := top + (2*height*(v+1)+rows-1)/(2*rows) // the first pixel whose middle is below row v
			if letter := s.picture[v][u]; letter == '#' {
				c.Column(x, from, to, s.own)
			} else if letter != '.' {
				c.Column(x, from, to, inks[letter])
			}
			from = to
		}
	}
}

// A sprite is a picture that stands in the arena and faces the player.
type sprite struct {
	picture  picture
	own      canvas.Color
	mirrored bool
	at       vec
	z, width float64 // of its middle, and in cells
	lift     float64 // how much nearer it counts, so that it shows on the wall or the figure that it touches
}

func (p picture) aspect() float64 { return float64(len(p)) / float64(len(p[0])) }

// drawSprites draws all that stands or flies in the arena, from far to near.
func (g *game) drawSprites(c *canvas.Canvas, scene *play.Scene, eyes protocol.Seat) {
	g.scaled = g.scaled[:0]
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if seat != eyes && g.figures[seat].Present {
			g.placeFigure(seat, scene.Color(seat))
		}
	}
	for i, pickup := range g.Setup().Arena.Pickups {
		if look, known := items[pickup.Item]; known && g.Latest().Gone&(1<<i) == 0 {
			const hover = 0.06
			at, z := toVec(shooter.Center(pickup.Point)), hover+look.width*look.picture.aspect()/2
			g.place(sprite{picture: look.picture, own: look.color, at: at, z: z, width: look.width})
		}
	}
	g.eachEffect(g.place)
	slices.SortStableFunc(g.scaled, func(a, b scaledPicture) int { return cmp.Compare(b.depth, a.depth) })
	for i := range g.scaled {
		g.scaled[i].draw(c, &g.camera)
	}
}

// eachEffect shows the projectiles, impacts and explosions of this frame.
func (g *game) eachEffect(show func(sprite)) {
	const projectileWidth, lift = 0.16, 0.3
	for i := range g.events.projectiles {
		p := &g.events.projectiles[i]
		if at, z, flying := g.events.locate(p, g.Setup(), g.Latest().Time); flying {
			s := sprite{picture: plasma, own: cyan, at: at, z: z, width: projectileWidth}
			if g.Setup().Weapon(p.weapon).Splash > 0 {
				s.picture, s.own = rocket, orange
			}
			show(s)
		}
	}
	for i := range g.events.effects {
		if e := &g.events.effects[i]; e.look != nil && g.events.during(e.span) {
			p := e.look.pictures[int(g.events.now-e.from)*len(e.look.pictures)/int(e.until-e.from)]
			show(sprite{picture: p, own: gold, at: toVec(e.at.Place), z: cells(e.at.Z), width: e.look.width, lift: lift})
		}
	}
}

func (g *game) place(s sprite) {
	l := &g.camera
	depth := l.depth(s.at)
	if depth < nearest {
		return
	}
	width := s.width * l.focal / depth
	height := width * s.picture.aspect()
	g.scaled = append(g.scaled, scaledPicture{
		picture: s.picture, own: s.own, mirrored: s.mirrored, depth: depth - s.lift, width: width, height: height,
		left: l.across(s.at, depth) - max(width, 1)/2, top: l.down(s.z, depth) - max(height, 1)/2,
	})
}

func (g *game) placeFigure(seat protocol.Seat, own canvas.Color) {
	f, crown := &g.figures[seat], cells(g.Setup().Tuning.Crown)
	s := sprite{picture: figureSide, own: own, at: toVec(f.Place)}
	// At 0 the figure faces the player. Turned to its right, it faces the player's left.
	turned := shortestTurn(radians(f.Yaw) - g.camera.at.minus(s.at).bearing())
	switch {
	case !f.Alive():
		s.picture = figureFallen
	case math.Abs(turned) < 40*degree:
		s.picture = figureFront
	case math.Abs(turned) > 130*degree:
		s.picture = figureBack
	default:
		s.mirrored = turned > 0
	}
	if g.events.during(g.events.hurt[seat]) {
		s.own = white
	}
	pixel := crown / float64(len(figureFront))
	s.z, s.width = pixel*float64(len(s.picture))/2, pixel*float64(len(s.picture[0]))
	g.place(s)
	if f.Alive() && f.Shield {
		g.place(sprite{picture: shieldRing, at: s.at, z: crown * 0.55, width: crown, lift: 0.01})
	}
	if muzzle := muzzleFlash(f.Weapon); muzzle != nil && g.events.during(g.events.fired[seat]) {
		const barrel, size = 0.35, 0.24
		g.place(sprite{picture: muzzle, at: s.at.plus(unit(radians(f.Yaw)).times(barrel)), z: crown * 0.57, width: size})
	}
}

// drawNames writes a name over each living figure that is in sight.
func (g *game) drawNames(c *canvas.Canvas, scene *play.Scene, eyes protocol.Seat) {
	l := &g.camera
	for seat := range protocol.Seat(protocol.MaxSeats) {
		f := &g.figures[seat]
		at := toVec(f.Place)
		depth := l.depth(at)
		if seat == eyes || !f.Alive() || depth < nearest {
			continue
		}
		if x := int(math.Floor(l.across(at, depth))); l.shows(x, depth) {
			c.Centered(x, l.row(cells(g.Setup().Tuning.Crown), depth)/2-2, nameOf(c, scene, seat), scene.Color(seat), black)
		}
	}
}
