// Package shooter is the shooter in a terminal: a first-person picture in half blocks, and controls that work without
// key releases.
//
// Lengths are in cells and angles in radians. Every changed cell costs bytes on the wire, so surfaces are flat and
// nothing moves for show. None of the server's text is drawn: weapons go by their numbers, and players by Scene.Names.
package shooter

import (
	"sallyport/match/shooter"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
)

type game struct {
	shooter.Predictor
	hands     hands
	spectator spectator
	events    eventLog
	radar     radar
	lens      lens
	theme     *theme
	mapHidden bool
	inTeams   bool

	playing bool // a snapshot has come, so there is something to draw
	living  bool
	life    uint8
	// figures are as in the frame that is being drawn.
	figures [protocol.MaxSeats]shooter.Figure
	stamps  []stamp
}

// New returns the game.
func New() play.Game {
	g := &game{spectator: spectator{seat: protocol.NoSeat}}
	g.Steer, g.OnShot = g.steer, g.events.ownPellet
	g.OnEvent = func(e *shooter.Event) { g.events.tell(e, g.Setup()) }
	return g
}

func (g *game) Start(welcome *protocol.Welcome) error {
	g.playing, g.living = false, false
	if err := g.Predictor.Start(welcome); err != nil {
		return err
	}
	g.theme = themeNamed(g.Setup().Arena.Theme)
	g.events = eventLog{now: g.events.now, own: welcome.Seat}
	g.radar, g.inTeams = radar{}, string(welcome.Mode) == shooter.TeamsName
	return nil
}

func (g *game) Snapshot(snapshot *protocol.Snapshot) error {
	if err := g.Predictor.Snapshot(snapshot); err != nil {
		return err
	}
	g.playing, g.events.matchBegan = true, snapshot.Tick.Moment()-g.Latest().Time.Moment()
	self := g.Self()
	if self.Alive() && (!g.living || self.Life != g.life) {
		g.hands.beginLife(radians(g.Latest().Own.Facing))
	}
	g.living, g.life = self.Alive(), self.Life
	return nil
}

func (g *game) Event(tick protocol.Tick, event []byte) error {
	g.events.told = tick.Moment()
	return g.Predictor.Event(tick, event)
}

func (g *game) Command(number uint32, view protocol.Moment) protocol.Command {
	shots := g.Predicted().Shots
	command := g.Predictor.Command(number, view)
	if g.Predicted().Shots != shots {
		g.events.fired[g.Seat()] = g.events.lasting(flashTime)
	}
	return command
}

func (g *game) steer(view protocol.Moment) shooter.Command {
	var target mark
	if g.living {
		figures := g.Figures(view)
		for seat := range protocol.Seat(protocol.MaxSeats) {
			if g.teammates(seat, g.Seat()) {
				figures[seat] = shooter.Figure{}
			}
		}
		target = nearestMark(g.Setup(), &figures, g.Seat(), g.Predicted().Place, g.hands.aim.yaw)
	}
	return g.hands.command(g.Setup(), g.Predicted().Arms, target)
}

func (g *game) teammates(a, b protocol.Seat) bool { return g.inTeams && shooter.Teammates(a, b) }

func (g *game) watching() bool { return g.Seat() == protocol.NoSeat }

func (g *game) Key(key play.Key) {
	switch {
	case key.Name == "m":
		g.mapHidden = g.mapHidden != (key.Motion == play.Down)
	case g.watching():
		g.spectator.key(key, &g.figures)
	default:
		g.hands.key(key)
	}
}

func (g *game) Mouse(mouse play.Mouse) {
	if g.watching() {
		g.spectator.mouse(mouse, &g.figures)
	} else {
		g.hands.mouse(mouse, g.lens.width)
	}
}

func (g *game) Release() { g.hands.release() }

func (g *game) Controls(scene *play.Scene) []play.Control {
	switch {
	case scene.Seat == protocol.NoSeat:
		return spectatorControls
	case scene.Releases:
		return heldControls
	}
	return latchedControls
}

func (*game) Columns() (score, deaths string) { return "SCORE", "DEATHS" }

func (g *game) Draw(c *canvas.Canvas, scene *play.Scene) {
	g.hands.releases, g.events.now, g.events.view = scene.Releases, scene.Now, scene.View
	if !g.playing {
		c.Fill(black)
		return
	}
	g.figures = g.Figures(scene.View)
	eyes := g.Seat()
	if g.watching() {
		if scene.Replay {
			g.spectator.goBack(&g.figures)
		}
		eyes = g.spectator.follow(&g.figures, scene.Scores)
	} else {
		self := g.Self()
		self.Place, self.Weapon = g.Camera(), g.Predicted().Weapon
		self.Yaw, self.Pitch = angle(g.hands.aim.yaw), shooter.Pitch(angle(g.hands.aim.pitch))
		g.figures[eyes] = self
	}
	g.events.eyes = eyes
	if eyes == protocol.NoSeat {
		g.drawFromAbove(c, scene)
	} else {
		g.drawFromEyes(c, scene, eyes)
	}
	g.drawFeed(c, scene)
}

func (g *game) drawFromEyes(c *canvas.Canvas, scene *play.Scene, eyes protocol.Seat) {
	const fallenEye = 0.2
	f := &g.figures[eyes]
	at, yaw, pitch, height := spot(f.Place), radians(f.Yaw), radians(shooter.Angle(f.Pitch)), cells(g.Setup().Tuning.Eye)
	if !f.Alive() {
		pitch, height = 0, fallenEye
		if killer := g.events.deaths[eyes].killer; killer != eyes && g.figures[killer].Present {
			yaw = spot(g.figures[killer].Place).minus(at).bearing()
		}
	}
	g.lens.set(c, at, height, yaw, pitch)
	drawWorld(c, &g.lens, g.Setup().Arena, g.theme)
	g.drawSprites(c, scene, eyes)
	if f.Alive() {
		drawWeapon(c, f.Weapon, g.events.during(g.events.fired[eyes]), scene.Color(eyes))
	}
	g.drawNames(c, scene, eyes)
	shown := g.radar.sweep(g, eyes)
	g.drawCornerMap(c, scene, eyes, shown)
	g.drawPointer(c, scene, eyes, shown)
	g.drawHUD(c, scene, eyes)
}
