package pong

import (
	"math"

	"sallyport/match/pong"
	"sallyport/protocol"
	"sallyport/sshui/play"
	"sallyport/sshui/play/canvas"
)

// flashTicks is how long a side is lit after a goal: until just before the next ball is there to be watched.
const flashTicks = protocol.TickRate * 2 / 3

// A frame is one picture being drawn. Its effects go by the ball's clock, so a pause holds them too.
type frame struct {
	*canvas.Canvas
	scene   *play.Scene
	picture *pong.Picture
	setup   *pong.Setup
	layout  *layout
	goal    *pong.Goal
}

// goalWithin reports whether the ball that is drawn went out less than so many ticks ago.
func (f *frame) goalWithin(ticks protocol.Tick) bool {
	return f.goal != nil && f.picture.Ball.Time >= f.goal.Time && f.picture.Ball.Time < f.goal.Time+ticks
}

// A sideLook is the colours at and before one side.
type sideLook struct {
	zones    [zones]canvas.Color
	paddle   canvas.Color
	from, to int64 // the paddle's ends
}

func (f *frame) lookOf(side int) sideLook {
	t, post := themeOf(f.setup.Theme), f.picture.Posts[side]
	look := sideLook{zones: [zones]canvas.Color{
		outside: backdrop, backRim: wall, frontRim: wall, goalArea: t.floor, marking: t.marking, floor: t.floor,
	}}
	if f.picture.Guarded(side) {
		look.zones[backRim], look.zones[frontRim] = backdrop, dimSeats[post.Seat]
		look.paddle = canvas.Seats[post.Seat]
		// However small the court, a paddle covers a pixel, even on a slanted side.
		pixel := pong.SideEnd / (float64(f.picture.Court[side].Half) * f.layout.scale())
		half := max(f.setup.Tuning.PaddleHalf, int64(pixel/math.Sqrt2))
		look.from, look.to = post.Paddle-half, post.Paddle+half
	}
	if f.goalWithin(flashTicks) && f.picture.SideOf(f.goal.Victim) == side {
		look.zones[goalArea] = dimSeats[post.Seat]
		if f.goalWithin(flashTicks / 3) {
			look.zones[goalArea], look.zones[frontRim] = canvas.Seats[post.Seat], white
		}
	}
	return look
}

// drawCourt paints every cell: the floor, the walls, the goal lines and the paddles.
func (f *frame) drawCourt() {
	var looks [protocol.MaxSeats]sideLook
	for side := range f.picture.Court {
		looks[side] = f.lookOf(side)
	}
	colorOf := func(s spot) canvas.Color {
		look := &looks[s.side]
		if (s.zone == frontRim || s.zone == backRim) && look.from <= int64(s.along) && int64(s.along) < look.to {
			return look.paddle
		}
		return look.zones[s.zone]
	}
	for y := range f.Height {
		spots := f.layout.spots[2*y*f.Width:]
		for x := range f.Width {
			f.Cells[y*f.Width+x] = canvas.Cell{Top: colorOf(spots[x]), Bottom: colorOf(spots[f.Width+x])}
		}
	}
}

func (f *frame) drawBumpers() {
	for _, bumper := range f.setup.Bumpers {
		f.disc(bumper.At(f.picture.Ball.Time), bumper.Radius, themeOf(f.setup.Theme).accent)
	}
}

// disc has the same shape wherever it is, so that what moves does not shimmer. It covers at least a pixel.
func (f *frame) disc(at pong.Vec, radius int64, color canvas.Color) {
	const trim = 0.1 // or a disc that is three pixels wide would be square
	size := max(math.Round(2*float64(radius)*f.layout.scale()), 1)
	corner := f.layout.toCanvas(at) - complex(size/2, size/2)
	left, top := int(math.Round(real(corner))), int(math.Round(imag(corner)))
	for y := range int(size) {
		for x := range int(size) {
			if math.Hypot(float64(x)+0.5-size/2, float64(y)+0.5-size/2) <= size/2-trim {
				f.Pixel(left+x, top+y, color)
			}
		}
	}
}

// A trail is where the ball was in the last frames, the newest first. It shows a small ball's way at a glance.
type trail struct {
	places [4]pong.Vec
	length int
}

func (t *trail) follow(ball *pong.Ball) {
	if ball.Rest > 0 {
		t.length = 0
	} else if t.length == 0 || t.places[0] != ball.At {
		copy(t.places[1:], t.places[:])
		t.places[0], t.length = ball.At, min(t.length+1, len(t.places))
	}
}

func (f *frame) drawBall(t *trail) {
	ball, radius := &f.picture.Ball, f.setup.Tuning.BallRadius
	if ball.Out && f.layout.spotAt(f.layout.toCanvas(ball.At)).zone == outside {
		return
	}
	for _, at := range t.places[:t.length] {
		f.disc(at, radius/2, trailColor)
	}
	if ball.Rest > 0 { // dots point the way that it will be served
		for dot := int64(2); dot <= 4; dot++ {
			far := dot * serveRing
			f.disc(pong.Vec{
				X: ball.At.X + ball.Velocity.X*far/ball.Speed, Y: ball.At.Y + ball.Velocity.Y*far/ball.Speed,
			}, radius/2, trailColor)
		}
	}
	f.disc(ball.At, radius, white)
}

// count returns the number that a countdown has come to, or 0.
func (f *frame) count() int {
	if f.picture.Phase != pong.Countdown {
		return 0
	}
	return (int(f.picture.Ball.Rest) + protocol.TickRate - 1) / protocol.TickRate
}

var numerals = map[int][5]string{
	1: {" # ", "## ", " # ", " # ", "###"},
	2: {"###", "  #", "###", "#  ", "###"},
	3: {"###", "  #", " ##", "  #", "###"},
}

// drawCountdown puts a large numeral above the ball, where there is room. The caption has the number too.
func (f *frame) drawCountdown() {
	const dotUnits = 700
	if !f.layout.roomy() {
		return
	}
	dot, numeral := max(int(dotUnits*f.layout.scale()), 1), numerals[f.count()]
	left, top := int(real(f.layout.middle))-3*dot/2, int(imag(f.layout.middle))-(len(numeral)+3)*dot
	for y, row := range numeral {
		for x, mark := range row {
			if mark == '#' {
				f.Rect(left+x*dot, top+y*dot, dot, dot, canvas.Text)
			}
		}
	}
}
