package matchroom

import (
	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/protocol"
)

// observer is a room as its match and its recorder see it.
type observer Room

func (o *observer) Started(settings match.Settings, game match.Game) match.Game {
	o.regathering = false
	return o.Recorder.Start(settings, game, o)
}

func (o *observer) Killed(killer, victim *match.Member, weapon string) {
	o.Shell.Record(room.Event{
		Type: "kill", Name: killer.Name, Bot: killer.Bot, Victim: victim.Name, VictimBot: victim.Bot, Weapon: weapon,
	})
}

func (o *observer) Conceded(scorer, victim *match.Member) {
	event := room.Event{Type: "goal", Victim: victim.Name, VictimBot: victim.Bot}
	if scorer != nil {
		event.Name, event.Bot = scorer.Name, scorer.Bot
	}
	o.Shell.Record(event)
}

func (o *observer) Ended(winner *match.Member) {
	event := room.Event{Type: "end"}
	if winner != nil {
		event.Name = o.match.WinnerName()
		event.Bot = winner.Bot && o.match.Teams() == nil
	}
	r := (*Room)(o)
	r.countMatch()
	r.standings.Replay = ""
	event.Result = o.Recorder.End(o.match)
	if result := event.Result; result != nil && result.ID != "" {
		result.Link = o.ReplayLink(result.ID)
		r.standings.Replay = result.Link
	}
	for _, p := range r.people {
		p.vote = ""
	}
	for i := range r.departed {
		r.departed[i].vote = ""
	}
	r.sendStandings()
	o.Shell.Record(event)
}

func (o *observer) Player(seat protocol.Seat) *match.Member { return o.match.Player(seat) }

func (o *observer) SecondsLeft() int { return o.match.SecondsLeft() }
