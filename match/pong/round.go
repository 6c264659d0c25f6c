package pong

import (
	"cmp"

	"sallyport/match"
	"sallyport/protocol"
)

const (
	countdownTicks = 3 * protocol.TickRate
	// returnWait is how long a round that would be over waits for somebody who has dropped out: time to reload a page.
	returnWait = 5 * protocol.TickRate
)

// A round is who plays, from the gathering to the winner.
type round struct {
	begun     bool
	vacancies [protocol.MaxSeats]vacancy       // by side
	outAt     [protocol.MaxSeats]protocol.Tick // by side: when it lost its last life
	winner    protocol.Seat
	abandoned bool
}

// A vacancy is a side whose player has left.
type vacancy struct {
	score        match.Score // that they had when they left
	awaitedUntil protocol.Tick
}

// An absentee is a player who has left. Their side is -1 unless they had a side in the round.
type absentee struct {
	score match.Score
	side  int
}

func (g *game) Begin() {
	g.begun = true
	g.advance()
}

func (g *game) Gathering() bool { return g.state.Phase < Playing }

func (g *game) Result() (winner protocol.Seat, over bool) {
	return g.winner, g.winner != protocol.NoSeat || g.abandoned
}

// Rank puts players who are in first, by their lives. Below them, whoever went out later ranks higher.
func (g *game) Rank(seat protocol.Seat) (rank int, takesPart bool) {
	side := g.state.SideOf(seat)
	if side < 0 {
		return 0, false
	}
	return g.rankOf(side), true
}

func (g *game) rankOf(side int) int {
	if left := g.state.Posts[side].Lives; left > 0 {
		return int(g.now) + int(left)
	}
	return int(g.outAt[side])
}

// RankLeaver goes by the side that somebody has left. If the round is decided without them, they went out when they
// left.
func (g *game) RankLeaver(who any, score match.Score, rank int) (match.Score, int) {
	left, _ := who.(absentee)
	if left.side < 0 {
		return score, rank
	}
	lives := g.state.Posts[left.side].Lives
	if _, over := g.Result(); over && lives > 0 {
		return g.withLives(score, 0), int(g.leftAt(left.side))
	}
	return g.withLives(score, lives), g.rankOf(left.side)
}

func (g *game) leftAt(side int) protocol.Tick { return g.vacancies[side].awaitedUntil - returnWait }

// withLives returns a score with fewer lives. From rules 3 on, each life that is lost counts as a ball missed.
func (g *game) withLives(score match.Score, lives uint8) match.Score {
	if g.rules >= 3 {
		score.Deaths += score.Points - int(lives)
	}
	return match.Score{Points: int(lives), Deaths: score.Deaths}
}

func (g *game) takeLife(side int) {
	g.state.Posts[side].Lives--
	g.outAt[side] = g.now
}

// Join gives a side only until the first serve. Whoever comes later watches. Before rules 3 they took over a side if
// they brought the score that its player had left with.
func (g *game) Join(seat protocol.Seat, score match.Score) {
	if g.Gathering() {
		g.players[seat] = player{seated: true, score: cmp.Or(score, match.Score{Points: lives})}
		g.lineUp()
		return
	}
	g.players[seat] = player{seated: true, score: g.withLives(score, 0)}
	for side, post := range g.state.Posts[:g.state.Count] {
		if g.rules < 3 && post.Seat == protocol.NoSeat && score.Points > 0 && g.vacancies[side].score == score {
			g.Return(seat, absentee{score, side})
			return
		}
	}
}

func (g *game) Keep(seat protocol.Seat) any {
	if g.Gathering() {
		return absentee{g.players[seat].score, -1}
	}
	return absentee{g.players[seat].score, g.state.SideOf(seat)}
}

func (g *game) Leave(seat protocol.Seat) {
	g.players[seat].seated = false
	if g.scorer == seat {
		g.scorer = protocol.NoSeat
	}
	if g.Gathering() {
		g.lineUp()
	} else if side := g.state.SideOf(seat); side >= 0 {
		g.state.Posts[side].Seat, g.vacancies[side] = protocol.NoSeat, vacancy{g.players[seat].score, g.now + returnWait}
	}
}

func (g *game) Return(seat protocol.Seat, who any) {
	left, _ := who.(absentee)
	switch {
	case g.Gathering():
		g.Join(seat, left.score)
	case left.side < 0:
		g.Join(seat, match.Score{})
	default:
		post := &g.state.Posts[left.side]
		if post.Seat != protocol.NoSeat { // before rules 3, somebody with the same score may have taken the side
			g.players[post.Seat].score.Points = 0
		}
		if g.winner != protocol.NoSeat && post.Lives > 0 { // they stayed away, and so went out when they left
			post.Lives, g.outAt[left.side] = 0, g.leftAt(left.side)
		}
		post.Seat = seat
		g.players[seat] = player{seated: true, score: g.withLives(left.score, post.Lives), paddle: post.Paddle}
	}
}

// lineUp gives everybody who is seated a side. Somebody alone practises against a wall.
func (g *game) lineUp() {
	lineup := Lineup{Posts: [protocol.MaxSeats]Post{{Seat: protocol.NoSeat}, {Seat: protocol.NoSeat}}}
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if p := &g.players[seat]; p.seated {
			lineup.Posts[lineup.Count] = Post{seat, uint8(p.score.Points), p.paddle}
			lineup.Count++
		}
	}
	lineup.Count = max(lineup.Count, minPlayers)
	g.state.Lineup = lineup
	if g.state.Phase == Countdown { // it goes on, or coming and going could put the round off for ever
		g.serve(g.state.Ball.Rest)
	} else {
		g.serve(serveTicks)
	}
}

// advance moves on to the phase that the players and the ball call for.
func (g *game) advance() {
	in, awaited := g.contenders()
	switch s := &g.state; {
	case !g.begun:
	case g.Gathering() && s.Posts[minPlayers-1].Seat == protocol.NoSeat:
		s.Phase = Ready
	case s.Phase < Countdown:
		s.Phase = Countdown
		g.serve(countdownTicks)
	case s.Phase == Countdown && s.Ball.Rest > 0:
	case in >= minPlayers:
		s.Phase = Playing
	case s.Ball.Out: // the last goal is seen before the result
	case awaited > 0:
		if s.Phase == Holding {
			g.serve(serveTicks)
		}
	case in == 1:
		s.Phase, g.winner = Playing, s.Posts[s.guardedFrom(0)].Seat
	default:
		s.Phase, g.abandoned = Playing, true
	}
}

// contenders counts the players who are in, and the absent players for whom the round still waits.
func (g *game) contenders() (in, awaited int) {
	for side, post := range g.state.Posts[:g.state.Count] {
		if g.state.Guarded(side) {
			in++
		} else if post.Lives > 0 && g.now < g.vacancies[side].awaitedUntil {
			awaited++
		}
	}
	return in, awaited
}
