package pong

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sallyport/match/pong"
	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

const (
	// goalCaptionTicks is how long the caption names a goal: as long as it takes to serve again, and a little more.
	goalCaptionTicks = 2 * protocol.TickRate
	// labelGap is the least, in pixels, that keeps a label's cells off the side that it names.
	labelGap = 1.5
)

// writeLabels puts each player's name and lives outside their side.
func (f *frame) writeLabels() {
	for side, post := range f.picture.Posts[:f.picture.Count] {
		if post.Seat != protocol.NoSeat {
			f.writeLabel(side, post)
		}
	}
}

func (f *frame) writeLabel(side int, post pong.Post) {
	l, name, ink := f.layout, f.scene.Names[post.Seat], canvas.Seats[post.Seat]
	if side == f.picture.Side {
		name = "YOU"
	}
	if post.Lives == 0 {
		ink = canvas.Quiet
	}
	across, down := l.facing(side)
	clearance := float64(l.ballRadius)*l.scale() + l.rim + labelGap
	at := l.toCanvas(l.court[side].Place(0)) + l.outward(side)*complex(clearance, 0)
	x, y := int(math.Round(real(at))), int(math.Floor(imag(at)/2))
	if across == 0 {
		lives := f.lives(post, f.Width/4)
		f.Centered(x, y, canvas.Shorten(name, f.Width/4)+" "+lives, ink, backdrop)
		return
	}
	if down != 0 {
		x += across // a slanted side comes nearer within the row
	}
	room := min(x, f.Width-x)
	lines := []string{canvas.Shorten(name, room), f.lives(post, room)}
	if !l.roomy() && l.players > classic {
		lives := f.lives(post, 0)
		lines = []string{canvas.Shorten(name, room-1-canvas.Width(lives)) + " " + lives}
	} else if down <= 0 {
		y-- // the second line is nearer to the court
	}
	for i, line := range lines {
		if across < 0 {
			f.Text(x-canvas.Width(line), y+i, line, ink, backdrop)
		} else {
			f.Text(x, y+i, line, ink, backdrop)
		}
	}
}

// lives returns a pip for each life, or the number of lives where pips do not fit.
func (f *frame) lives(post pong.Post, room int) string {
	left, all := int(post.Lives), int(post.Lives)
	if f.scene.Scores != nil {
		all = max(all, int(f.scene.Scores.Goal))
	}
	switch {
	case left == 0:
		return "out"
	case all > room:
		return "●" + strconv.Itoa(left)
	default:
		return strings.Repeat("●", left) + strings.Repeat("·", all-left)
	}
}

func (f *frame) writeCaption() {
	f.Centered(f.Width/2, captionRow, canvas.Shorten(f.caption(), f.Width), canvas.Text, backdrop)
}

// caption says what has just happened, what everybody waits for, what a drop costs, or why the player has no paddle.
func (f *frame) caption() string {
	switch p, goal := f.picture, f.goalCaption(); {
	case f.hasVacantSide() && p.AwaitsReturn():
		return f.fitting("A player has dropped out, and has 5 s to come back or lose the round",
			"One is away: 5 s to come back, or lose")
	case f.hasVacantSide():
		return f.fitting("A player has dropped out: each ball at their wall costs them a life",
			"One is away: their wall loses lives")
	case f.count() > 0:
		return "Starting in " + strconv.Itoa(f.count())
	case p.Phase < pong.Countdown:
		return "" // the session tells of the warm-up, in this row
	case goal != "":
		return goal
	case f.scene.Seat == protocol.NoSeat:
		return ""
	case p.Side < 0:
		return "You play the next round"
	case !p.Guarded(p.Side):
		return "You are out until the next round"
	default:
		return ""
	}
}

// hasVacantSide reports whether a player who still has lives has dropped out of the round in play.
func (f *frame) hasVacantSide() bool {
	vacant := func(post pong.Post) bool { return post.Seat == protocol.NoSeat && post.Lives > 0 }
	p := f.picture
	return p.Phase >= pong.Playing && !f.scene.Frozen && slices.ContainsFunc(p.Posts[:p.Count], vacant)
}

// fitting returns the whole text, or the short text in a window that is too narrow.
func (f *frame) fitting(whole, short string) string {
	if canvas.Width(whole) > f.Width {
		return short
	}
	return whole
}

func (f *frame) goalCaption() string {
	if !f.goalWithin(goalCaptionTicks) {
		return ""
	}
	victim, side := f.scene.Names[f.goal.Victim], f.picture.SideOf(f.goal.Victim)
	switch {
	case side < 0, side == f.picture.Side && !f.picture.Guarded(side):
		return ""
	case !f.picture.Guarded(side):
		return victim + " is out"
	case f.picture.SideOf(f.goal.Scorer) < 0:
		return victim + " lets it through"
	default:
		return f.scene.Names[f.goal.Scorer] + " scores against " + victim
	}
}
