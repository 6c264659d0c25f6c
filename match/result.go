package match

import (
	"cmp"
	"math"
	"slices"

	"sallyport/match/view"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

// minVisit is how long somebody must have played to keep a place after leaving with no score. Whoever only looks in is
// no rival to the people who play.
const minVisit = 10 * protocol.TickRate

// A Result is how a match stands, or how it has ended.
type Result struct {
	Players []Player // everybody who has played, the best first
	Teams   []protocol.Team
	// Winner is the seat of the first of the Players or, with teams, a seat of the winning team. It is NoSeat while the
	// match goes on, and after a draw.
	Winner protocol.Seat
}

// ranked reports whether a row has a place.
func (r *row) ranked() bool {
	if r.Left && (r.Unranked || r.played == 0 || r.played < minVisit && r.Score == Score{}) {
		return false
	}
	return r.takesPart
}

// leader returns whoever has the most points alone, with a seat or without, or nil.
func (s *Scoresheet) leader() (leader *row, points int) {
	points = math.MinInt
	count := func(r *row, has int) {
		if has > points {
			leader, points = r, has
		} else if has == points {
			leader = nil
		}
	}
	seated := 0
	for seat, r := range s.seats {
		if r != nil {
			seated++
			count(r, s.Game.Score(protocol.Seat(seat)).Points)
		}
	}
	if seated == len(s.rows) { // this runs on every tick, and reading the rows costs a cache miss each
		return leader, points
	}
	for _, r := range s.rows {
		if !r.Left {
			continue
		}
		if now := s.current(r); now.ranked() {
			count(r, now.Points)
		}
	}
	return leader, points
}

// leadingTeam returns a seat of the team that has the most points alone, or NoSeat. It is a taken seat if there is any.
func (s *Scoresheet) leadingTeam(scores []int) (seat protocol.Seat, points int) {
	points = slices.Max(scores)
	team := slices.Index(scores, points)
	if slices.Contains(scores[team+1:], points) {
		return protocol.NoSeat, points
	}
	for _, r := range s.seats {
		if r != nil && protocol.TeamOf(r.Seat, len(scores)) == team {
			return r.Seat, points
		}
	}
	return protocol.Seat(team), points
}

// winner returns who would win if the match ended now, and whether the match is over before its time. Players who
// reach the goal together play on. The row is nil for a team, and for a draw.
func (s *Scoresheet) winner() (seat protocol.Seat, who *row, over bool) {
	seat, over = s.Game.Result()
	switch {
	case over && seat == MostPoints:
		seat, who, _ = s.mostPoints()
		return seat, who, true
	case over && (seat == protocol.NoSeat || len(s.Game.TeamScores()) > 0):
		return seat, nil, true
	case over && s.seats[seat] == nil:
		seat, who = s.lastIn(seat)
		return seat, who, true
	case over:
		return seat, s.seats[seat], true
	}
	seat, who, points := s.mostPoints()
	return seat, who, seat != protocol.NoSeat && s.Game.endsAt(points)
}

// lastIn returns whoever has left an empty seat last, if they can still win, or else NoSeat.
func (s *Scoresheet) lastIn(seat protocol.Seat) (protocol.Seat, *row) {
	for _, r := range slices.Backward(s.rows) {
		if r.Seat == seat && s.Game.leaversWin && !r.Unranked {
			return seat, r
		}
	}
	return protocol.NoSeat, nil
}

// mostPoints returns the team or the player who leads alone, or NoSeat.
func (s *Scoresheet) mostPoints() (seat protocol.Seat, who *row, points int) {
	if teamScores := s.Game.TeamScores(); len(teamScores) > 0 {
		seat, points = s.leadingTeam(teamScores)
		return seat, nil, points
	}
	who, points = s.leader()
	if who == nil {
		return protocol.NoSeat, nil, points
	}
	return who.Seat, who, points
}

// Decided reports whether the match is over before its time.
func (s *Scoresheet) Decided() bool {
	_, _, over := s.winner()
	return over
}

// Standing returns the match as it stands, with no winner.
func (s *Scoresheet) Standing() Result { return s.result(protocol.NoSeat, nil) }

// Final returns the result of a match that ends now.
func (s *Scoresheet) Final() Result {
	seat, who, _ := s.winner()
	return s.result(seat, who)
}

func (s *Scoresheet) result(seat protocol.Seat, winner *row) Result {
	rows := make([]row, 0, len(s.rows))
	for _, r := range s.rows {
		now := s.current(r)
		if r == winner {
			now.rank, now.takesPart, now.played = math.MaxInt, true, max(now.played, minVisit)
		}
		if !now.Left || now.played > 0 {
			rows = append(rows, now)
		}
	}
	players := make([]Player, len(rows))
	for i := range rows {
		players[i] = rows[i].Player
		for j := range rows { // a place counts the player, and everybody ahead
			if rows[i].ranked() && rows[j].ranked() && (j == i || rows[j].rank > rows[i].rank) {
				players[i].Place++
			}
		}
	}
	slices.SortStableFunc(players, func(a, b Player) int { return view.ByResult(a.inView(), b.inView()) })
	return Result{Players: players, Teams: s.Game.Teams(), Winner: seat}
}

// TeamOf returns the name of a seat's team, which is empty without teams.
func (r *Result) TeamOf(seat protocol.Seat) string {
	if len(r.Teams) == 0 || seat == protocol.NoSeat {
		return ""
	}
	return r.Teams[protocol.TeamOf(seat, len(r.Teams))].Name
}

// WinnerName returns the name of the team or the player who has won, or nothing.
func (r *Result) WinnerName() string {
	if r.Winner == protocol.NoSeat || len(r.Teams) > 0 {
		return r.TeamOf(r.Winner)
	}
	return r.Players[0].Name
}

func (p *Player) inView() view.Person {
	return view.Person{Score: p.Points, Deaths: p.Deaths, Person: protocol.Person{
		ID: p.ID, Seat: p.Seat, Name: p.Name, Bot: p.Bot, Place: p.Place,
	}}
}

// Show puts the result into a view that has its People: the teams, each player's score and place, the Leavers and the
// Winner. Whoever is still in the room goes by the name that they have now.
func (r *Result) Show(v *view.Room) {
	v.Teams = r.Teams
	for i := range v.People {
		v.People[i].Team = r.TeamOf(v.People[i].Seat)
	}
	if team := r.TeamOf(r.Winner); team != "" {
		v.Winner = view.Winner{Seat: r.Winner, Name: team, Alias: team}
	}
	for _, p := range r.Players {
		shown := p.inView()
		at := slices.IndexFunc(v.People, func(other view.Person) bool { return other.ID == p.ID })
		if at >= 0 {
			shown.Name, shown.Alias = v.People[at].Name, v.People[at].Alias
		}
		if at >= 0 && !v.People[at].Watching {
			present := &v.People[at]
			present.Score, present.Deaths, present.Place, shown.Seat = p.Points, p.Deaths, p.Place, present.Seat
		} else {
			shown.Team, shown.Left, shown.Alias = r.TeamOf(p.Seat), true, cmp.Or(shown.Alias, names.Alias(p.Name, int(p.ID)))
			v.Leavers = append(v.Leavers, shown)
		}
		if len(r.Teams) == 0 && r.Winner != protocol.NoSeat && p.Place == 1 {
			v.Winner = view.Winner{Seat: shown.Seat, Name: shown.Name, Alias: shown.Alias}
		}
	}
}
