package matchroom

import (
	"cmp"
	"slices"
	"strings"

	"sallyport/lobby/internal/room"
	"sallyport/protocol"
)

// A seat belongs to a team, so changing teams is changing seats.

// A teamChoice says who has chosen somebody's team. The later ones are harder to overrule.
type teamChoice uint8

const (
	botTeam    teamChoice = iota
	dealtTeam             // the room has put them where there was space
	ownTeam               // they have chosen it, and stay through the warm-up even if that makes the teams uneven
	placedTeam            // the owner has put them there, and only the owner moves them
)

func (p *person) firmness() teamChoice {
	if p.Bot {
		return botTeam
	}
	return max(p.teamChoice, dealtTeam)
}

func (r *Room) teamCount() int { return len(r.match.Settings().Mode.Teams) }

func (r *Room) teamOf(seat protocol.Seat) int { return protocol.TeamOf(seat, max(r.teamCount(), 1)) }

// teamSizes counts each team's players, and those of them who are persons.
func (r *Room) teamSizes() (players, persons [protocol.MaxTeams]int) {
	for _, p := range r.people {
		if p.Seat() != protocol.NoSeat {
			players[r.teamOf(p.Seat())]++
			if !p.Bot {
				persons[r.teamOf(p.Seat())]++
			}
		}
	}
	return players, persons
}

// neediestTeam returns the one that the next player should join. Persons are shared out first, and then bots.
func (r *Room) neediestTeam(bot bool) (team int) {
	players, persons := r.teamSizes()
	if bot {
		persons = players
	}
	for other := 1; other < r.teamCount(); other++ {
		if cmp.Or(persons[other]-persons[team], players[other]-players[team]) < 0 {
			team = other
		}
	}
	return team
}

// loosest returns whoever in a team is easiest to move, if that is no firmer than most. Of several it is the latest.
func (r *Room) loosest(team int, most teamChoice) (chosen *person) {
	for _, p := range r.people {
		if p.Seat() != protocol.NoSeat && r.teamOf(p.Seat()) == team && p.firmness() <= most {
			chosen, most = p, p.firmness()
		}
	}
	return chosen
}

// evenOut takes a step toward teams that differ by at most one player.
func (r *Room) evenOut() {
	if r.teamCount() == 0 || r.match.Over() {
		return
	}
	sizes, _ := r.teamSizes()
	players := sizes[:r.teamCount()]
	large, small := slices.Index(players, slices.Max(players)), slices.Index(players, slices.Min(players))
	if players[large]-players[small] < 2 {
		return
	}
	most := ownTeam
	if r.seatsHeld() > 0 { // whoever has dropped out may be back to make it even
		most = botTeam
	} else if r.match.Waiting() {
		most = dealtTeam
	}
	switch p := r.loosest(large, most); {
	case p == nil:
	case p.Bot:
		r.dismissBot(p.Seat()) // and the next one joins the smaller team
	case r.moveTo(p, small, botTeam):
		r.tellEvenedOut(p)
	}
}

// moveTo seats p in a team: in a free seat, or by changing places with somebody who is no firmer than most.
func (r *Room) moveTo(p *person, team int, most teamChoice) bool {
	if r.teamOf(p.Seat()) == team {
		return true
	}
	other := r.loosest(team, most)
	switch seat := r.freeSeatIn(team); {
	case seat != protocol.NoSeat:
		r.match.Reseat(&p.Member, seat, r.match.Score(&p.Member))
	case other == nil:
		return false
	case other.Bot:
		r.match.Reseat(&p.Member, r.dismissBot(other.Seat()), r.match.Score(&p.Member))
	default:
		r.match.Swap(&p.Member, &other.Member)
		r.tellEvenedOut(other)
	}
	return true
}

func (r *Room) tellEvenedOut(p *person) {
	p.teamChoice = dealtTeam
	r.Shell.Record(room.Event{Type: "side", Name: p.Name, Value: r.teamName(p), Reason: "to keep the teams even"})
	p.Notify(protocol.NoticeServer, "You play for "+r.teamName(p)+" now, to keep the teams even.")
}

func (r *Room) teamName(p *person) string { return r.match.Settings().Mode.TeamOf(p.Seat()) }

func (r *Room) findTeam(p *person, name string) (int, *protocol.Refusal) {
	mode := r.match.Settings().Mode
	team := slices.IndexFunc(mode.Teams, func(team string) bool { return strings.EqualFold(team, name) })
	switch {
	case len(mode.Teams) == 0:
		return 0, protocol.Refuse(protocol.ReasonForbidden, "The mode %s has no teams.", mode.Name)
	case team < 0:
		return 0, protocol.Refuse(protocol.ReasonSettings, "There is no team %.32q. Choose from: %s.",
			name, strings.Join(mode.Teams, ", "))
	case p.Seat() == protocol.NoSeat:
		return 0, protocol.Refuse(protocol.ReasonForbidden, "%s has no seat, and so no team.", p.Name)
	}
	return team, nil
}

func (r *Room) chooseTeam(p *person, name string) *protocol.Refusal {
	team, refusal := r.findTeam(p, strings.TrimSpace(name))
	switch {
	case refusal != nil:
		return refusal
	case !r.match.Waiting():
		return protocol.Refuse(protocol.ReasonForbidden, "Teams are chosen in the warm-up.")
	case p.teamChoice == placedTeam && !p.owner:
		return protocol.Refuse(protocol.ReasonForbidden, "The room's owner has put you in this team.")
	}
	before := r.teamName(p)
	if !r.moveTo(p, team, dealtTeam) {
		return protocol.Refuse(protocol.ReasonFull, "That team is full.")
	}
	p.teamChoice = ownTeam
	if r.teamName(p) != before {
		r.Shell.Record(room.Event{Type: "side", Name: p.Name, Value: r.teamName(p)})
	}
	return nil
}

// MoveToTeam puts a player into a team.
func (r *Room) MoveToTeam(a room.Action, record func(room.Event)) *protocol.Refusal {
	if a.Team == "" {
		return protocol.Refuse(protocol.ReasonSettings, "Say whom to move, and to which team.")
	}
	p := r.named(a.Name)
	if p == nil || p.Bot {
		_, refusal := r.Identify(a.Name)
		return cmp.Or(refusal, room.NobodyCalled(a.Name))
	}
	team, refusal := r.findTeam(p, a.Team)
	if refusal != nil {
		return refusal
	}
	r.moveTo(p, team, placedTeam)
	p.teamChoice = placedTeam
	record(room.Event{Name: p.Name, Value: r.teamName(p)})
	return nil
}
