package lobby

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/secrets"
	"sallyport/lobby/internal/standings"
	"sallyport/match/view"
	"sallyport/protocol"
)

// PointsRule says how the standings' points are given.
const PointsRule = standings.Rule

// maxResultsListed is how many matches a page of results lists. Its table counts them all.
const maxResultsListed = 200

// Results are the matches of a room, and of the rooms that its people were spread or moved to. Anybody may be shown
// them, so they name no room.
type Results struct {
	Title     string              `json:"title,omitempty"`
	Link      string              `json:"link"`
	Rule      string              `json:"rule"`
	Standings []protocol.Standing `json:"standings"`
	Matches   []Played            `json:"matches"` // the newest first
	Warning   string              `json:"warning,omitempty"`
}

// mayBeBehind is for anybody who reads the history by a link while saving fails. Only hosts are told the cause. It asks
// for minutes, because each try of an unknown link counts as a wrong guess.
const mayBeBehind = "The server cannot save at the moment, so the latest matches may be missing. " +
	"Try again in a few minutes."

func (l *Lobby) resultsLink(id string) string { return l.PublicURL() + "/results/" + id }

// ResultsLink returns the link to the results of the room with a code. That may be a room of by's that has closed.
func (l *Lobby) ResultsLink(by Actor, code string) (string, error) {
	closed, err := l.playedInClosedRoom(by, code)
	switch {
	case err != nil:
		return "", err
	case len(closed) > 0 && closed[0].Results == "":
		return "", nil
	case len(closed) > 0:
		return l.resultsLink(closed[0].Results), nil
	}
	status, err := l.statusOf(by, code)
	if err != nil {
		return "", err
	}
	return status.Results, nil
}

func (l *Lobby) statusOf(by Actor, code string) (*view.Room, error) {
	r, err := l.Find(by, code)
	if err != nil {
		return nil, err
	}
	return r.StatusFor(by)
}

// Results returns the results with an ID, or a link, to whoever has it.
func (l *Lobby) Results(id string, from netip.Addr) (*Results, error) {
	id = secrets.NormalizeReplayID(id)
	if l.overGuessLimit(from) {
		return nil, limits.ErrGuessing
	}
	for _, r := range l.list() { // if a room has come to share another room's page, its own link leads there
		if tokens := r.owners().Tokens; r.private() && len(tokens) > 0 && secrets.ResultsID(tokens[0]) == id {
			id = cmp.Or(secrets.NormalizeReplayID(r.Status().Results), id)
			break
		}
	}
	matches, refusal := l.endedMatches(Actor{Address: from}, history.ResultsKey(id))
	if refusal != nil {
		return nil, refusal
	}
	results, found := &Results{Link: l.resultsLink(id), Rule: PointsRule, Matches: []Played{}}, len(matches) > 0
	results.Standings = tableOf(matches, true)
	for _, m := range slices.Backward(matches[max(len(matches)-maxResultsListed, 0):]) {
		played := room.PlayedFrom(m)
		played.Room, played.Link = "", l.replayLink(m.ID)
		results.Matches = append(results.Matches, played)
	}
	if found {
		results.Title = matches[len(matches)-1].Title
	}
	for _, r := range slices.Backward(l.list()) {
		if status := r.Status(); !status.Closed && secrets.NormalizeReplayID(status.Results) == id && id != "" {
			results.Title, found = status.Title(), true
		}
	}
	if !found {
		return nil, l.notInHistory(from, protocol.Refuse(protocol.ReasonNoRoom,
			"There are no such results. Their matches may have made way for newer ones."))
	}
	if l.SaveTrouble() != "" {
		results.Warning = mayBeBehind
	}
	return results, nil
}

// Standings adds up the matches of some rooms that have ended since a time or, with the zero time, since each room's
// standings were reset. A room that has closed counts for its owner.
func (l *Lobby) Standings(by Actor, codes []string, since time.Time) ([]protocol.Standing, error) {
	starts, kept := map[history.Key]time.Time{}, false
	for _, code := range codes {
		closed, err := l.playedInClosedRoom(by, code)
		if err != nil {
			return nil, err
		}
		for _, played := range closed {
			starts[history.RoomKey(played.Room, played.RoomMadeAt)] = since
		}
		if len(closed) > 0 {
			continue
		}
		r, err := l.Find(by, code)
		if err != nil {
			return nil, err
		}
		status, err := r.StatusFor(by)
		if err != nil {
			return nil, err
		}
		kept = kept || status.Keep
		if len(codes) == 1 && since.IsZero() { // the room's own table also has what the history has dropped
			return withTonight(status.Standings, kept), nil
		}
		if !r.private() {
			return nil, protocol.Refuse(protocol.ReasonForbidden, "The open match's standings cannot be added to others.")
		}
		starts[history.RoomKey(r.code, r.madeAt)] = cmp.Or(since, status.StandingsSince)
	}
	matches, refusal := l.endedMatches(by, slices.Collect(maps.Keys(starts))...)
	matches = slices.DeleteFunc(matches, func(m *record.Match) bool {
		return m.Ended.Before(starts[history.RoomKey(m.Room, m.RoomMadeAt)])
	})
	return tableOf(matches, kept), asError(refusal)
}

// playedInClosedRoom returns by's past matches under a code, the newest first, unless a room with that code is open.
func (l *Lobby) playedInClosedRoom(by Actor, code string) ([]Played, error) {
	if l.room(code) != nil {
		return nil, nil
	}
	past, err := l.History(by)
	return slices.DeleteFunc(past, func(played Played) bool { return !played.In(code) }), err
}

// endedMatches returns the matches with any of some keys that have a result, oldest first.
func (l *Lobby) endedMatches(by Actor, keys ...history.Key) ([]*record.Match, *protocol.Refusal) {
	if !by.Operator && !l.historyReads.Allow(address.Key(by.Address), l.now.get()) {
		return nil, limits.ErrTooFast
	}
	l.saver.Save() // so that the store has the matches that have just ended
	return l.history.Ended(keys...)
}

// tableOf adds up matches. With tonight, it also has the last evening's points, if there was an earlier evening.
func tableOf(matches []*record.Match, tonight bool) []protocol.Standing {
	table := standings.Of(matches)
	differs := slices.ContainsFunc(table, func(row protocol.Standing) bool { return row.Tonight != row.Points })
	return withTonight(table, tonight && differs)
}

func withTonight(table standings.Table, wanted bool) []protocol.Standing {
	if !wanted {
		table = table.NextEvening()
	}
	return append([]protocol.Standing{}, table...)
}
