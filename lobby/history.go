package lobby

import (
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/secrets"
	"sallyport/match/replay"
	"sallyport/protocol"
)

// How often an address may read the history.
const historyReadEvery, historyReadBurst = 500 * time.Millisecond, 60

// History returns the past matches of by's rooms, or for an operator all, newest first.
func (l *Lobby) History(by Actor) ([]Played, error) {
	switch {
	case l.config.Store == nil:
		return []Played{}, nil
	case by.Token != "" && l.overGuessLimit(by.Address):
		return nil, limits.ErrGuessing
	case !by.Operator && !l.historyReads.Allow(address.Key(by.Address), l.now.get()):
		return nil, limits.ErrTooFast
	}
	inPlay, open := map[string]bool{}, map[history.Key]record.Owners{}
	for _, r := range l.list() {
		status := r.Status()
		inPlay[status.MatchID] = !status.Closed
		if r.private() && !status.Closed {
			open[history.RoomKey(r.code, r.madeAt)] = r.owners()
		}
	}
	l.saver.Save() // so that the store has the matches that have just ended
	reader := history.Reader{IDs: []string{by.ID, by.FormerID}, Token: by.Token, All: by.Operator}
	list, refusal := l.history.List(reader, open)
	if refusal != nil {
		return nil, refusal
	}
	list = slices.DeleteFunc(list, func(p Played) bool { return inPlay[p.ID] })
	if len(list) == 0 && by.Token != "" && l.roomOf(by.Token) == nil {
		return nil, l.wrongGuess(by.Address,
			protocol.Refuse(protocol.ReasonForbidden, "No room or past match has that host token."))
	}
	for i := range list {
		list[i].Link = l.replayLink(list[i].ID)
	}
	return list, nil
}

func (l *Lobby) replayLink(id string) string {
	return l.PublicURL() + "/replay/" + secrets.NormalizeReplayID(id)
}

// Played returns the match in by's History that has an ID, or a link.
func (l *Lobby) Played(by Actor, id string) (Played, error) {
	list, err := l.History(by)
	if err != nil {
		return Played{}, err
	}
	id = secrets.NormalizeReplayID(id)
	i := slices.IndexFunc(list, func(p Played) bool { return p.ID == id })
	if i < 0 {
		return Played{}, protocol.Refuse(protocol.ReasonNoRoom, "Your history has no match %.32q.", id)
	}
	return list[i], nil
}

// Replay returns the replay file of a match in by's History.
func (l *Lobby) Replay(by Actor, id string) ([]byte, error) {
	played, err := l.Played(by, id)
	if err != nil {
		return nil, err
	}
	file, refusal := l.history.File(played.ID)
	return file, asError(refusal)
}

// SharedReplay returns the file of a past match to whoever has its ID. A large file counts as many reads of the
// history.
func (l *Lobby) SharedReplay(id string, from netip.Addr) ([]byte, error) {
	const bytesPerRead = 256 << 10
	switch {
	case l.overGuessLimit(from):
		return nil, limits.ErrGuessing
	case !l.historyReads.Allow(address.Key(from), l.now.get()):
		return nil, limits.ErrTooFast
	}
	l.saver.Save() // the match may have only just ended
	file, refusal := l.history.File(secrets.NormalizeReplayID(id))
	l.historyReads.Spend(address.Key(from), min(len(file)/bytesPerRead, historyReadBurst), l.now.get())
	if replay.IsPrivate(file) {
		return nil, protocol.Refuse(protocol.ReasonForbidden, "This match can be watched, but its file holds a text of "+
			"the host's. The room's owner can fetch it over SSH, with the command replay.")
	}
	return file, asError(l.replayRefused(from, refusal))
}

// replayRefused returns what to tell somebody who has not got a replay. Whoever has a match's ID may watch it, so an
// unknown ID counts as a wrong guess.
func (l *Lobby) replayRefused(from netip.Addr, why *protocol.Refusal) *protocol.Refusal {
	if why == history.ErrNoReplay {
		return l.notInHistory(from, why)
	}
	return why
}

// notInHistory counts a wrong guess. While saving fails, the link may be right and only its matches unsaved.
func (l *Lobby) notInHistory(from netip.Addr, why *protocol.Refusal) *protocol.Refusal {
	if l.SaveTrouble() != "" {
		why = protocol.Refuse(why.Reason, mayBeBehind)
	}
	return l.wrongGuess(from, why)
}
