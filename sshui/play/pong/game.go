// Package pong is Pong in a terminal: the court from above, and a paddle that keys or the mouse move.
package pong

import (
	"sallyport/match/pong"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
)

type game struct {
	pong.Predictor
	input  input
	layout layout
	trail  trail
	goal   *pong.Goal // the round's latest

	absence absence
}

// New returns the game; it is one of play.Games.
func New() play.Game {
	g := new(game)
	g.Steer = func(protocol.Moment) int64 { return g.input.steer(g.Paddle()) }
	g.OnGoal = func(goal pong.Goal) { g.goal = &goal }
	return g
}

func (g *game) Start(welcome *protocol.Welcome) error {
	g.layout, g.trail, g.goal = layout{}, trail{}, nil
	g.input.stop()
	g.absence.start(welcome)
	return g.Predictor.Start(welcome)
}

// Gathering implements play.Gatherer.
func (g *game) Gathering() bool { return g.Latest().Count > 0 && g.Latest().Phase < pong.Countdown }

func (g *game) Key(key play.Key) { g.input.key(key, g.Paddle(), g.Setup().Tuning.Limit()) }

func (g *game) Mouse(mouse play.Mouse) {
	if g.layout.players > 0 && mouse.Motion != play.Up {
		g.input.sendTo(g.layout.along(mouse.X, mouse.Y))
	}
}

func (g *game) Release() { g.input.release() }

func (g *game) Controls(scene *play.Scene) []play.Control {
	state, keys := g.Latest(), "←→ a d"
	if side := state.SideOf(scene.Seat); side < 0 || !state.Guarded(side) {
		return nil
	}
	if state.Count == classic {
		keys = "↑↓ w s"
	}
	if scene.Releases {
		return []play.Control{{Keys: keys, Does: "move"}, {Keys: "mouse", Does: "move"}}
	}
	return []play.Control{
		{Keys: keys, Does: "step"}, {Keys: "q e", Does: "slide"}, {Keys: "space", Does: "stop"},
		{Keys: "mouse", Does: "move"},
	}
}

var mode = pong.Mode(nil)

func (*game) Columns() (score, deaths string) { return mode.Headings() }

func (g *game) Draw(c *canvas.Canvas, scene *play.Scene) {
	g.input.releases = scene.Releases
	picture := g.Picture(scene.View)
	if scene.Frozen || picture.Side < 0 {
		g.input.stop()
	}
	if picture.Court == nil {
		c.Fill(backdrop)
		return
	}
	g.absence.follow(&picture, scene)
	if want := (shape{c.Width, c.Height, picture.Count, max(picture.Side, 0)}); g.layout.shape != want {
		g.layout = newLayout(want, picture.Court, g.Setup().Tuning.BallRadius)
	}
	g.trail.follow(&picture.Ball)
	f := frame{c, scene, &picture, g.Setup(), &g.layout, g.goal}
	f.drawCourt()
	f.drawBumpers()
	f.drawCountdown()
	f.writeLabels()
	f.writeCaption()
	f.drawBall(&g.trail)
}
