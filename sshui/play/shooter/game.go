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
	input     input
	spectator spectator
	events    eventLog
	camera    camera
	theme     *theme
	mapHidden bool
	inTeams   bool

	playing bool // a snapshot has come, so there is something to draw
	living  bool
	life    uint8
	// figures are as in the frame that is being drawn.
	figures [protocol.MaxSeats]shooter.Figure
	scaled  []scaledPicture
}

// New returns the game.
func New() play.Game {
	g := &game{spectator: spectator{seat: protocol.NoSeat}}
	g.Steer, g.OnShot = g.steer, g.events.ownPellet
	g.OnEvent = func(e *shooter.Event) { g.events.record(e, g.Setup()) }
	return g
}

func (g *game) Start(welcome *protocol.Welcome) error {
	g.playing, g.living = false, false
	if err := g.Predictor.Start(welcome); err != nil {
		return err
	}
	g.theme = themeNamed(g.Setup().Arena.Theme)
	g.events = eventLog{now: g.events.now, own: welcome.Seat}
	g.inTeams = string(welcome.Mode) == shooter.TeamsName
	return nil
}

func (g *game) Snapshot(snapshot *protocol.Snapshot) error {
	if err := g.Predictor.Snapshot(snapshot); err != nil {
		return err
	}
	g.playing, g.events.matchBegan = true, snapshot.Tick.Moment()-g.Latest().Time.Moment()
	self := g.Self()
	if self.Alive() && (!g.living || self.Life != g.life) {
		g.input.beginLife(radians(g.Latest().Own.Facing))
	}
	g.living, g.life = self.Alive(), self.Life
	return nil
}

func (g *game) Event(tick protocol.Tick, event []byte) error {
	g.events.eventAt = tick.Moment()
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
	var target aimTarget
	if g.living {
		figures := g.Figures(view)
		for seat := range protocol.Seat(protocol.MaxSeats) {
			if g.teammates(seat, g.Seat()) {
				figures[seat] = shooter.Figure{}
			}
		}
		target = nearestTarget(g.Setup(), &figures, g.Seat(), g.Predicted().Place, g.input.aim.yaw)
	}
	return g.input.command(g.Setup(), g.Predicted().Arms, target)
}

func (g *game) teammates(a, b protocol.Seat) bool { return g.inTeams && shooter.Teammates(a, b) }

func (g *game) watching() bool { return g.Seat() == protocol.NoSeat }

func (g *game) Key(key play.Key) {
	switch {
	case key.Name == "m":
		if key.Motion == play.Down {
			g.mapHidden = !g.mapHidden
		}
	case g.watching():
		g.spectator.key(key, &g.figures)
	default:
		g.input.key(key)
	}
}

func (g *game) Mouse(mouse play.Mouse) {
	if g.watching() {
		g.spectator.mouse(mouse, &g.figures)
	} else {
		g.input.mouse(mouse, g.camera.width)
	}
}

func (g *game) Release() { g.input.release() }

func (g *game) Controls(scene *play.Scene) []play.Control {
	switch {
	case scene.Seat == protocol.NoSeat:
		return spectatorControls
	case scene.Releases:
		return heldControls
	}
	return latchedControls
}

var mode = shooter.Deathmatch(nil)

func (*game) Columns() (score, deaths string) { return mode.Headings() }

func (g *game) Draw(c *canvas.Canvas, scene *play.Scene) {
	g.input.releases, g.events.now, g.events.view = scene.Releases, scene.Now, scene.View
	if !g.playing {
		c.Fill(black)
		return
	}
	g.figures = g.Figures(scene.View)
	eyes := g.Seat()
	if g.watching() {
		if scene.Replay {
			g.spectator.returnToAsked(&g.figures)
		}
		eyes = g.spectator.follow(&g.figures, scene.Scores)
	} else {
		self := g.Self()
		self.Place, self.Weapon = g.Camera(), g.Predicted().Weapon
		self.Yaw, self.Pitch = angle(g.input.aim.yaw), shooter.Pitch(angle(g.input.aim.pitch))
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
	at, yaw, pitch, height := toVec(f.Place), radians(f.Yaw), radians(shooter.Angle(f.Pitch)), cells(g.Setup().Tuning.Eye)
	if !f.Alive() {
		pitch, height = 0, fallenEye
		if death := g.events.deaths[eyes]; death.known() && death.killer != eyes {
			yaw = g.gunOf(death.killer).minus(at).bearing()
		}
	}
	g.camera.set(c, at, height, yaw, pitch)
	drawWorld(c, &g.camera, g.Setup().Arena, g.theme)
	g.drawSprites(c, scene, eyes)
	if f.Alive() {
		drawWeapon(c, f.Weapon, g.events.during(g.events.fired[eyes]), scene.Color(eyes))
	}
	g.drawNames(c, scene, eyes)
	marks := g.mapMarks(eyes)
	g.drawCornerMap(c, scene, eyes, &marks)
	g.drawPointer(c, scene, eyes, &marks)
	g.drawHUD(c, scene, eyes)
}
