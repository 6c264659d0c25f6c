package matchroom

import (
	"cmp"
	"slices"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/names"
)

// returnWait is how long a restored round waits for the others, once its first player is back.
const returnWait = 10 * time.Second

// Capture implements room.Kind.
func (r *Room) Capture(into *record.Room) {
	m, playing := r.match, r.match.Settings()
	c := &record.Checkpoint{SecondsLeft: m.SecondsLeft(), Paused: m.Paused(), Begun: !m.Waiting() || r.awaitingReturn}
	if m.Over() { // a restored room goes on with the next match
		playing, c.SecondsLeft = r.next(), playing.Minutes*60
		c.Begun = !r.resolved.Values.IsOn(settings.Warmup)
	} else {
		for _, team := range m.Teams() {
			c.TeamScores = append(c.TeamScores, team.Score)
		}
	}
	c.Settings = r.asked.With(settings.Mode, playing.Mode.Name).With(settings.Arena, playing.Arena.Name).Record()
	if !r.private() {
		c.Flags = new(r.Open.Record())
	}
	for _, row := range r.standings {
		c.Standings = append(c.Standings, record.Standing(row))
	}
	for _, p := range slices.Concat(r.absent, r.people) {
		if !p.Bot {
			c.People = append(c.People, r.recordOf(p))
		}
	}
	for _, bot := range r.bots {
		// While people play, a bot that is not there has made way, and is not to come back.
		if bot == nil || bot.gone && r.persons() > 0 && !r.awaitingReturn {
			continue
		}
		if p := r.recordOf(bot); p.Points != 0 || p.Deaths != 0 {
			c.Bots = append(c.Bots, p)
		}
	}
	into.Match = c
}

func (r *Room) recordOf(p *person) record.Person {
	place := r.placeOf(p)
	stored := record.Person{ID: p.ID, Seat: uint8(place.seat)}
	if score := r.scoreFrom(place); !r.match.Over() {
		stored.Points, stored.Deaths = score.Points, score.Deaths
	}
	if p.Bot {
		return stored
	}
	stored.Name, stored.Token, stored.Owner, stored.SeatedAt = p.Name, p.tokenHash, p.owner, p.seatedAt
	stored.LineOrder, stored.Muted, stored.BorrowedID = p.lineOrder, p.muted, p.borrowedID
	if p.helloName != p.Name {
		stored.HelloName = p.helloName
	}
	stored.Watching = p.leftWatching || !p.gone && !p.seated()
	if !r.longGone(p) {
		stored.Address = address.Key(p.Address)
	}
	if p.gone && !p.awaited {
		stored.LeftAt = p.leftAt
	}
	return stored
}

// ForFlags returns what the open match goes on from when the server is started with some flags: its checkpoint, or a
// new checkpoint if the flags have changed or its mode has gone. So new flags win over what an operator has set.
func ForFlags(c *record.Checkpoint, flags settings.Values, modes []match.Mode) *record.Checkpoint {
	_, noMode := settings.ChooseMode(settings.FromRecord(c.Settings), modes)
	if noMode != nil || c.Flags == nil ||
		!settings.Same(forOpenMatch(settings.FromRecord(*c.Flags)), forOpenMatch(flags), modes) {
		return &record.Checkpoint{Settings: flags.Record()}
	}
	return c
}

// Restore returns the room that a checkpoint describes, whose mode must be among the config's. If a setting is of no
// use any more, as when its arena's file has gone, that setting takes its default, and Restore also returns why.
func Restore(config Config, c *record.Checkpoint) (*Room, *protocol.Refusal) {
	if config.Open != nil {
		c = ForFlags(c, config.Open, config.Modes)
	}
	asked := settings.FromRecord(c.Settings)
	resolved, unusable := settings.Resolve(asked, config.Modes)
	if unusable != nil {
		asked = settings.Usable(asked, config.Modes)
		resolved, _ = settings.Resolve(asked, config.Modes)
	}
	resolved.Match.Warmup = resolved.Match.Warmup && !c.Begun
	r := newRoom(config, asked, resolved)
	r.match.SetPaused(c.Paused)
	r.match.SetLeft(cmp.Or(c.SecondsLeft, r.match.SecondsLeft()))
	r.match.SetTeamScores(c.TeamScores)
	r.restorePeople(c)
	if c.Begun && r.match.SecondsLeft() < resolved.Match.Minutes*60 { // the match goes on, so it gets no start event
		r.started = r.match.Number()
	}
	r.awaitingReturn = c.Begun || !r.private() && !resolved.Match.Warmup
	r.Publish()
	return r, unusable
}

// restorePeople makes everybody absent. Format 1 has no IDs: there, each person gets a new ID, and a row of the
// standings goes to the last person who had its name.
func (r *Room) restorePeople(c *record.Checkpoint) {
	for _, row := range c.Standings[:min(len(c.Standings), protocol.MaxStandings)] {
		r.standings = append(r.standings, protocol.Standing(row))
		r.lastID = max(r.lastID, row.ID)
	}
	for _, stored := range slices.Concat(c.People, c.Bots) {
		r.lastID = max(r.lastID, stored.ID)
	}
	restore := func(p *person, stored record.Person) *person {
		p.ID, p.gone = stored.ID, true
		if p.ID == 0 {
			p.ID = r.newID()
		}
		score := match.Score{Points: stored.Points, Deaths: stored.Deaths}
		p.lastPlace = lastPlace{protocol.Seat(stored.Seat), score, r.match.Number(), c.Begun}
		return p
	}
	for _, stored := range c.People[max(len(c.People)-maxAbsent, 0):] {
		p := &person{
			tokenHash: stored.Token, owner: stored.Owner, seatedAt: stored.SeatedAt, lineOrder: stored.LineOrder,
			muted: stored.Muted, leftAt: cmp.Or(stored.LeftAt, r.now()), leftWatching: stored.Watching,
			awaited: stored.LeftAt.IsZero(), borrowedID: stored.BorrowedID, nameKey: names.Key(stored.Name),
			helloName: cmp.Or(stored.HelloName, stored.Name),
		}
		p.Name, p.Address = stored.Name, stored.Address.Addr()
		r.absent, r.lastLineOrder = append(r.absent, restore(p, stored)), max(r.lastLineOrder, p.lineOrder)
	}
	for _, stored := range c.Bots {
		r.bots[stored.Seat] = restore(r.newBot(), stored)
	}
	for i, row := range r.standings {
		for _, p := range r.absent {
			if row.ID == 0 && names.Same(p.Name, row.Name) {
				r.standings[i].ID = p.ID
			}
		}
		if r.standings[i].ID == 0 {
			r.standings[i].ID = r.newID()
		}
	}
}

// resumeWhenBack lets a restored match go on once its players are back, or have had the time to be. Had it begun at
// once, a game of rounds would have left the slower players out.
func (r *Room) resumeWhenBack() {
	if r.persons() == 0 {
		r.noneBackAt = r.now()
		return
	}
	missing := slices.ContainsFunc(r.absent, func(p *person) bool { return p.awaited && !p.leftWatching })
	if missing && r.now().Sub(r.noneBackAt) < returnWait {
		return
	}
	r.awaitingReturn = false
	r.match.Begin()
	for _, p := range r.absent {
		p.awaited = false
	}
	r.Shell.Progressed()
}
