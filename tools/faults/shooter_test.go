package faults

import (
	"math"

	"sallyport/arenas"
	"sallyport/match"
	"sallyport/match/shooter"
	"sallyport/protocol"
)

func (r *run) inspectShooter(game *match.Runner) func() {
	var marks []match.Mark
	return func() {
		marks = game.AppendMarks(marks[:0])
		for _, mark := range marks {
			if isPlayer(mark) && inWall(game.Ground(), mark.X, mark.Y) {
				r.fail("seat %d is in a wall", mark.Seat)
			}
		}
	}
}

func isPlayer(mark match.Mark) bool {
	return mark.Kind == match.MarkPlayer || mark.Kind == match.MarkFallen
}

// inWall reports whether a player at a place, in 1/256 cell, overlaps a wall.
func inWall(arena *arenas.Arena, x, y int) bool {
	const radius = 64
	left, right, top, bottom := (x-radius)/256, (x+radius-1)/256, (y-radius)/256, (y+radius-1)/256
	return (arena.At(left, top) | arena.At(right, top) | arena.At(left, bottom) | arena.At(right, bottom)).Solid()
}

// A brawler is a user in the shooter.
type brawler struct {
	shooter.Predictor
	user    *user
	command shooter.Command
	twin    *twin // or nil
}

func newBrawler(u *user) *brawler {
	w := &brawler{user: u}
	w.Steer = w.brawl
	if u.run.whole != nil {
		w.twin = new(twin)
	}
	return w
}

// brawl runs about, and shoots at the nearest who is in sight.
func (w *brawler) brawl(view protocol.Moment) shooter.Command {
	random, me, c := w.user.run.random, w.Predicted(), &w.command
	if c.Weapon = 0; random.IntN(30) == 0 {
		*c = shooter.Command{
			Forward: 1, Strafe: int8(random.IntN(3) - 1), Yaw: shooter.Angle(random.Uint32()),
			Weapon: shooter.WeaponID(random.IntN(8)), Buttons: shooter.Press,
		}
		return *c
	}
	c.Buttons = 0
	for seat, other := range w.Figures(view) {
		if protocol.Seat(seat) != w.Seat() && other.Alive() && w.Setup().Sees(me.Place, other.Place) {
			turn := math.Atan2(float64(other.Y-me.Y), float64(other.X-me.X))
			c.Yaw, c.Buttons = shooter.Angle(int(turn/(2*math.Pi)*(1<<16))), shooter.Trigger
			break
		}
	}
	return *c
}

func (w *brawler) Command(number uint32, view protocol.Moment) protocol.Command {
	command := w.Predictor.Command(number, view)
	if at := w.Predicted().Place; inWall(w.Setup().Arena, int(at.X>>8), int(at.Y>>8)) {
		w.user.run.fail("%s is predicted into a wall", w.user.name)
	}
	if w.twin != nil {
		w.checkDrawn(view)
	}
	return command
}

func (w *brawler) checkAgreement() {
	u, r := w.user, w.user.run
	drawn := w.Figures(u.View())
	for _, mark := range r.referee.AppendMarks(nil) {
		at := shooter.Place{X: shooter.Length(mark.X << 8), Y: shooter.Length(mark.Y << 8)}
		mustBeSent := w.Seat() == protocol.NoSeat || showsAny(w.Setup(), w.Camera(), at)
		if isPlayer(mark) && (mustBeSent || drawn[mark.Seat].Present) {
			f := drawn[mark.Seat]
			r.check(int(f.X>>8) == mark.X && int(f.Y>>8) == mark.Y && f.Alive() == (mark.Kind == match.MarkPlayer),
				"%s draws %+v for %+v", u.name, f, mark)
		}
	}
	if w.Seat() != protocol.NoSeat {
		// The prediction is ahead by the commands that wait out the pause, and by no more.
		gap, queued := w.Predicted().Distance(w.Latest().Own.Place), u.game.snapshot.Queued
		r.check(gap <= shooter.Length(queued)*w.Setup().Tuning.Speed*101/100,
			"%s is predicted %d away with %d commands waiting", u.name, gap, queued)
	}
}

func (*brawler) longestQueue() uint8 { return 8 }
