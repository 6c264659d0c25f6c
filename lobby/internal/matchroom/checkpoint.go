package matchroom

import (
	"slices"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
)

// Capture implements room.Kind.
func (r *Room) Capture(into *record.Room) {
	m, playing, picked := r.match, r.match.Settings(), r.pickedArena
	c := &record.Checkpoint{
		SecondsLeft: m.SecondsLeft(), Paused: m.Paused(), Begun: !m.Waiting() || r.returning.thenBegin,
		LastID: r.lastID, LastReplay: r.lastReplay, OwedTurns: r.returning.owedTurns,
		Results: r.results, LastPlaces: r.lastPlaces, CountedAt: r.countedAt, StandingsSince: r.standingsSince,
		PlaylistNext: r.playlistNext,
	}
	var result match.Result
	switch {
	case m.Over(): // a restored room goes on with the next match
		playing = r.next()
		playing.Minutes = r.resolved.Match.Minutes
		if next, ok := r.nextGame(); ok {
			playing, c.PlaylistNext = next.resolved.Match, next.position+1
		}
		picked = r.ifVotedFor(playing.Arena.Name)
		c.SecondsLeft, c.OwedTurns = playing.Minutes*60, r.lowestScorers()
		c.Begun = !r.resolved.Values.IsOn(settings.Warmup)
	case !m.Gathering():
		c.MatchID, c.LengthTicks, result = r.Recorder.MatchID(), int(m.Length()), m.Result()
	}
	for _, team := range result.Teams {
		c.TeamScores = append(c.TeamScores, team.Score)
	}
	c.Settings = r.asked.With(settings.Mode, playing.Mode.Name).With(settings.Arena, playing.Arena.Name).Record()
	c.ArenaFollows = playing.Arena.Name != picked
	c.Withdrawn = indexOf(r.onServer, playing.Mode.Name) < 0
	if !r.private() {
		c.Flags = new(r.Open.Record())
	}
	for _, row := range r.standings {
		c.Standings = append(c.Standings, record.Standing(row))
	}
	for _, p := range slices.Concat(r.absent, r.people) {
		if !p.Bot {
			c.People = append(c.People, r.recordOf(p, &result))
		}
	}
	for _, p := range result.Players {
		// While people play, a bot that is not there has made way, and is not to come back.
		if p.Bot && (!p.Left || r.humans() == 0) && p.Score != (match.Score{}) {
			c.Bots = append(c.Bots, record.Person{ID: p.ID, Seat: uint8(p.Seat), Points: p.Points, Deaths: p.Deaths})
		}
	}
	into.Match = c
}

func (r *Room) recordOf(p *person, result *match.Result) record.Person {
	stored := record.Person{
		ID: p.ID, Seat: uint8(p.latestSeat()), Name: p.Name, Token: p.tokenHash, Owner: p.owner, SeatedAt: p.seatedAt,
		LineOrder: p.lineOrder, Muted: p.muted, Watching: p.watches(),
		TeamChoice: uint8(p.teamChoice), BorrowedID: p.borrowedID, Key: p.Key,
		Who: p.who, Screen: p.screen, MovedTo: p.movedTo, Expected: p.expected,
	}
	if i := slices.IndexFunc(result.Players, func(row match.Player) bool { return row.ID == p.ID }); i >= 0 {
		stored.Points, stored.Deaths = result.Players[i].Points, result.Players[i].Deaths
		stored.Unranked = result.Players[i].Unranked
		stored.BorrowedPoints, stored.BorrowedDeaths = p.borrowed.Points, p.borrowed.Deaths
	}
	if p.helloName != p.Name {
		stored.HelloName = p.helloName
	}
	if !r.longGone(p) {
		stored.Address = address.Key(p.Address)
	}
	if p.gone && !p.awaited {
		stored.LeftAt, stored.HeldUntil = p.leftAt, p.heldUntil
	}
	return stored
}

// ForFlags returns what the open match goes on from when the server is started with some flags: its checkpoint, or a
// new checkpoint if the flags have changed or its mode has gone. So new flags win over what an operator has set.
func ForFlags(c *record.Checkpoint, flags settings.Values, modes []match.Mode) *record.Checkpoint {
	_, noMode := settings.ChooseMode(settings.FromRecord(c.Settings), modes)
	if noMode != nil || c.Flags == nil ||
		!settings.Same(settings.FromRecord(*c.Flags).ForOpenMatch(), flags.ForOpenMatch(), modes) {
		return &record.Checkpoint{Settings: flags.Record()}
	}
	return c
}
