package matchroom

import (
	"cmp"
	"slices"
	"time"

	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
)

// regatherWait is how long a restored round waits for the others, once one of its players is back.
const regatherWait = 10 * time.Second

// Capture implements room.Kind.
func (r *Room) Capture(into *record.Room) {
	m, playing := r.match, r.match.Settings()
	c := &record.Checkpoint{
		Settings: r.asked, Flags: r.Open, SecondsLeft: m.SecondsLeft(), Paused: m.Paused(),
		Begun: !m.Waiting() || r.regathering, Standings: slices.Clone(r.standings.Rows),
	}
	if m.Over() { // what is to go on is the next
		playing, c.SecondsLeft = r.next(), playing.Minutes*60
		c.Begun = !settings.Warmup.IsOn(r.resolved.Values)
	} else {
		for _, team := range m.Teams() {
			c.TeamScores = append(c.TeamScores, team.Score)
		}
	}
	c.Settings.Mode, c.Settings.Arena = playing.Mode.Name, playing.Arena.Name

	bots, people := r.botPlaces, slices.Clone(r.departed)
	if r.persons() > 0 && !r.regathering { // then a bot that is not here has made way, and is not to come back
		bots = [protocol.MaxSeats]lastPlace{}
	}
	for _, p := range r.people {
		if p.Bot {
			bots[p.Seat()] = r.placeOf(p)
		} else {
			people = append(people, r.departureFor(p))
			people[len(people)-1].awaited = true
		}
	}
	for _, d := range people {
		p := r.recordOf(d.lastPlace)
		p.Name, p.Token = d.name, d.token
		if !r.longGone(d) {
			p.Address = d.address
		}
		p.Owner, p.Watching, p.SeatedAt = d.owner, d.watched, d.seatedAt
		p.Ticket, p.Muted = d.ticket, d.muted
		if !d.awaited {
			p.LeftAt = d.at
		}
		c.People = append(c.People, p)
	}
	for _, place := range bots {
		if p := r.recordOf(place); p.Points != 0 || p.Deaths != 0 {
			c.Bots = append(c.Bots, p)
		}
	}
	into.Match = c
}

func (r *Room) recordOf(place lastPlace) record.Person {
	score := r.scoreFrom(place)
	if r.match.Over() {
		score = match.Score{}
	}
	return record.Person{Seat: place.seat, Points: score.Points, Deaths: score.Deaths}
}

// ForFlags returns what the open match goes on from when the server is started with some flags: its checkpoint, or a
// new one if the flags have changed or its mode has gone. So new flags win over what an operator has set.
func ForFlags(c *record.Checkpoint, flags settings.Settings, modes []match.Mode) *record.Checkpoint {
	_, noMode := settings.ChooseMode(c.Settings, modes)
	if noMode != nil || c.Flags == nil || !settings.Same(forOpenMatch(*c.Flags), forOpenMatch(flags), modes) {
		return &record.Checkpoint{Settings: flags}
	}
	return c
}

// Restore returns the room that a checkpoint describes, whose mode must be among the config's. If a setting is of no
// use any more, as when its arena's file has gone, that one takes its default, and Restore also returns why.
func Restore(config Config, c *record.Checkpoint) (*Room, *protocol.Refusal) {
	if config.Open != nil {
		c = ForFlags(c, *config.Open, config.Modes)
	}
	asked := c.Settings
	resolved, unusable := settings.Resolve(asked, config.Modes)
	if unusable != nil {
		asked = settings.Usable(asked, config.Modes)
		resolved, _ = settings.Resolve(asked, config.Modes)
	}
	resolved.Match.Warmup = resolved.Match.Warmup && !c.Begun
	r := newRoom(config, asked, resolved)
	r.standings.Rows = slices.Clone(c.Standings[:min(len(c.Standings), protocol.MaxStandings)])
	r.match.SetPaused(c.Paused)
	r.match.SetLeft(cmp.Or(c.SecondsLeft, r.match.SecondsLeft()))
	r.match.SetTeamScores(c.TeamScores)
	placeOf := func(p record.Person) lastPlace {
		return lastPlace{p.Seat, match.Score{Points: p.Points, Deaths: p.Deaths}, r.match.Number(), c.Begun}
	}
	for _, p := range c.People[max(len(c.People)-maxDeparted, 0):] {
		r.departed = append(r.departed, departure{
			standing:  standing{id: r.newID(), owner: p.Owner, seatedAt: p.SeatedAt, ticket: p.Ticket, muted: p.Muted},
			lastPlace: placeOf(p), token: p.Token, name: p.Name, address: p.Address,
			at: cmp.Or(p.LeftAt, r.now()), watched: p.Watching, awaited: p.LeftAt.IsZero(),
		})
		r.tickets = max(r.tickets, p.Ticket)
	}
	for _, p := range c.Bots {
		r.botPlaces[p.Seat] = placeOf(p)
	}
	if c.Begun && r.match.SecondsLeft() < resolved.Match.Minutes*60 { // it goes on, and does not start
		r.started = r.match.Number()
	}
	r.regathering = c.Begun || !r.private() && !resolved.Match.Warmup
	r.publishStatus()
	return r, unusable
}

// regather lets a restored match go on once its players are back, or have had the time to be. Had it begun at once, a
// game of rounds would have left the slower ones out.
func (r *Room) regather() {
	if r.persons() == 0 {
		r.noneBackAt = r.now()
		return
	}
	missing := slices.ContainsFunc(r.departed, func(d departure) bool { return d.awaited && !d.watched })
	if missing && r.now().Sub(r.noneBackAt) < regatherWait {
		return
	}
	r.regathering = false
	r.match.Begin()
	for i := range r.departed {
		r.departed[i].awaited = false
	}
	r.Shell.Progressed()
}
