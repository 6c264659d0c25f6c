package matchroom

import (
	"encoding/binary"

	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

// observer is a room as its match and its recorder see it.
type observer Room

func (o *observer) Started(settings match.Settings, game match.Game) match.Game {
	o.regathering = false
	return o.Recorder.Start(settings, game, o)
}

func (o *observer) Seed() uint64 {
	seed := o.Secrets.Token()
	return binary.LittleEndian.Uint64(seed[:])
}

// record puts a line of the game's in the feed, about one player and another. Either may be nil.
func (o *observer) record(event room.Event, who, whom *match.Member) {
	if who != nil {
		event.Name, event.Bot = who.Name, who.Bot
	}
	if whom != nil {
		event.Victim, event.VictimBot = whom.Name, whom.Bot
	}
	o.Shell.Record(event)
}

func (o *observer) Fed(line string, named []*match.Member) {
	named = append(named, nil, nil)
	text := names.Cut(room.OneLine(line), protocol.MaxChat, protocol.MaxChat)
	o.record(room.Event{Type: "game", Text: text}, named[0], named[1])
}

func (o *observer) Killed(killer, victim *match.Member, weapon string) {
	o.record(room.Event{Type: "kill", Weapon: weapon}, killer, victim)
}

func (o *observer) Conceded(scorer, victim *match.Member) {
	o.record(room.Event{Type: "goal"}, scorer, victim)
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
	r.publishStatus() // whoever hears of the end may ask for the standings at once
	o.Shell.Record(event)
}

func (o *observer) Player(seat protocol.Seat) *match.Member { return o.match.Player(seat) }

func (o *observer) SecondsLeft() int { return o.match.SecondsLeft() }
