package matchroom

import (
	"cmp"
	"slices"
	"strings"

	"sallyport/lobby/internal/room"
	"sallyport/protocol"
)

// A seat belongs to a team, so changing teams is changing seats.

// A tie is how firmly somebody is in their team.
type tie uint8

const (
	botTie    tie = iota
	dealtTie      // they were put where there was room
	chosenTie     // they stay through the warm-up, even if that makes it uneven
	placedTie     // the owner has put them there, and only the owner moves them
)

func (p *person) firmness() tie {
	if p.Bot {
		return botTie
	}
	return max(p.tie, dealtTie)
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
func (r *Room) loosest(team int, most tie) (chosen *person) {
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
	most := chosenTie
	if r.seatsHeld() > 0 { // whoever has dropped out may be back to make it even
		most = botTie
	} else if r.match.Waiting() {
		most = dealtTie
	}
	switch p := r.loosest(large, most); {
	case p == nil:
	case p.Bot:
		r.dismissBot(p.Seat()) // and the next one joins the smaller team
	case r.moveTo(p, small, botTie):
		r.tellEvenedOut(p)
	}
}

// moveTo seats p in a team: in a free seat, or by changing places with somebody who is no firmer than most.
func (r *Room) moveTo(p *person, team int, most tie) bool {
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
	p.tie = dealtTie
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
	case p.tie == placedTie && !p.owner:
		return protocol.Refuse(protocol.ReasonForbidden, "The room's owner has put you in this team.")
	}
	before := r.teamName(p)
	if !r.moveTo(p, team, dealtTie) {
		return protocol.Refuse(protocol.ReasonFull, "That team is full.")
	}
	p.tie = chosenTie
	if r.teamName(p) != before {
		r.Shell.Record(room.Event{Type: "side", Name: p.Name, Value: r.teamName(p)})
	}
	return nil
}

// MoveToTeam takes a player's name, a space and a team.
func (r *Room) MoveToTeam(argument string, record func(room.Event)) *protocol.Refusal {
	argument = strings.TrimSpace(argument)
	cut := strings.LastIndexByte(argument, ' ')
	if cut < 0 {
		return protocol.Refuse(protocol.ReasonSettings, "Say whom to move, and to which team.")
	}
	p := r.named(argument[:cut])
	if p == nil || p.Bot {
		_, refusal := r.Identify(argument[:cut])
		return cmp.Or(refusal, room.NobodyCalled(argument[:cut]))
	}
	team, refusal := r.findTeam(p, argument[cut+1:])
	if refusal != nil {
		return refusal
	}
	r.moveTo(p, team, placedTie)
	p.tie = placedTie
	record(room.Event{Name: p.Name, Value: r.teamName(p)})
	return nil
}
