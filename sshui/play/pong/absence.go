package pong

import (
	"fmt"

	"sallyport/match/pong"
	"sallyport/protocol"
	"sallyport/sshui/play"
)

// A player who has missed no more than presentTicks was there when the next round came. A result shows for longer.
const presentTicks = 5 * protocol.TickRate

// An absence tells a player who is back what being away has cost them.
type absence struct {
	token     protocol.Token
	lives     int             // as last drawn, in a round in play; otherwise 0
	seenAt    protocol.Moment // when that was
	welcomeAt protocol.Tick
	welcomed  bool // and no frame has been drawn since
}

func (a *absence) start(welcome *protocol.Welcome) {
	if welcome.Token != a.token {
		*a = absence{token: welcome.Token}
	}
	a.welcomeAt, a.welcomed = welcome.Tick, true
}

// follow takes each frame.
func (a *absence) follow(picture *pong.Picture, scene *play.Scene) {
	if scene.Seat == protocol.NoSeat {
		return
	}
	inRound, lives := picture.Phase >= pong.Playing && picture.Side >= 0, 0
	if inRound {
		lives = int(picture.Posts[picture.Side].Lives)
	}
	if cost := a.cost(inRound, lives); a.welcomed && cost != "" {
		scene.Notify(cost)
	}
	a.lives, a.seenAt, a.welcomed = lives, scene.View, false
	if scene.Scores != nil && scene.Scores.Over {
		a.lives = 0
	}
}

func (a *absence) cost(inRound bool, lives int) string {
	switch lost := a.lives - lives; {
	case lost <= 0, !inRound && a.welcomeAt.Moment() <= a.seenAt+protocol.Tick(presentTicks).Moment():
		return ""
	case !inRound:
		return "The round ended while you were away."
	case lives == 0:
		return "Being away cost you the round."
	case lost == 1:
		return "Being away cost you 1 life."
	default:
		return fmt.Sprintf("Being away cost you %d lives.", lost)
	}
}
