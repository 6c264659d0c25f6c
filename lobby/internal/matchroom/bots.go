package matchroom

import (
	"slices"

	"sallyport/lobby/internal/peer"
	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/match/bot"
	"sallyport/match/client"
	"sallyport/protocol"
)

// botNames go by seat, and are nobody's.
var botNames = [protocol.MaxSeats]string{"Rivet", "Sprocket", "Gasket", "Piston", "Widget", "Flange", "Cog", "Dynamo"}

// persons returns how many of those in the room are not bots.
func (r *Room) persons() (n int) {
	for _, p := range r.people {
		if !p.Bot {
			n++
		}
	}
	return n
}

// fillWithBots adds or removes bots until as many play as the room is set to, while a person is there to see it.
func (r *Room) fillWithBots() {
	wanted := r.resolved.Bots
	if r.persons() == 0 || r.match.Settings().Mode.Bot == nil {
		wanted = 0
	}
	for r.match.Seated() < wanted {
		r.addBot()
	}
	if wanted > 0 && r.match.Settings().Mode.Rounds && !r.match.Gathering() {
		return
	}
	for r.match.Seated() > wanted && r.dismissBot(protocol.NoSeat) != protocol.NoSeat {
		continue
	}
}

// addBot seats a bot. It goes on from the last one in its seat, as a person with a token does.
func (r *Room) addBot() {
	seat, seed := r.botSeat(), (*observer)(r).Seed()
	if r.bots[seat] == nil {
		r.bots[seat] = r.newBot()
	}
	connection := bot.New(func(scores *protocol.Scores) client.Game {
		return r.match.Settings().Mode.Bot(r.resolved.Skill, seed, scores)
	})
	p := r.bots[seat]
	p.Name = r.uniqueName(botNames[seat])
	r.enter(p, peer.Conn{Peer: connection}, seat)
	r.Shell.Record(room.Event{Type: "join", Name: p.Name, Bot: true})
}

func (r *Room) newBot() *person {
	return &person{Member: match.Member{ID: r.newID(), Token: r.Secrets.Token(), Bot: true}, gone: true}
}

// botSeat prefers a seat where a bot has left a score.
func (r *Room) botSeat() protocol.Seat {
	team := r.neediestTeam(true)
	for seat := range protocol.Seat(protocol.MaxSeats) {
		hasScore := r.bots[seat] != nil && r.scoreFrom(r.bots[seat].lastPlace) != (match.Score{})
		if hasScore && r.match.Player(seat) == nil && !r.justLeft(seat) && r.teamOf(seat) == team {
			return seat
		}
	}
	return r.freeSeatIn(team)
}

// dismissBot removes the bot in seat preferred or, if there is none, the one that came last. It returns the seat that
// this frees, or NoSeat.
func (r *Room) dismissBot(preferred protocol.Seat) protocol.Seat {
	var chosen *person
	for _, p := range slices.Backward(r.people) {
		if p.Bot && (chosen == nil || p.Seat() == preferred) {
			chosen = p
		}
	}
	if chosen == nil {
		return protocol.NoSeat
	}
	r.leave(chosen, nil)
	return chosen.Seat()
}

// dismissBots removes them all. The next tick brings in new ones, made for the mode and the skill as they are then.
func (r *Room) dismissBots() {
	for r.dismissBot(protocol.NoSeat) != protocol.NoSeat {
		continue
	}
}
