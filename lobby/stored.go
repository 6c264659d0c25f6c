package lobby

import (
	"bytes"
	"fmt"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/address"
	"sallyport/lobby/internal/history"
	"sallyport/lobby/internal/limits"
	"sallyport/lobby/internal/matchroom"
	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/lobby/internal/secrets"
	"sallyport/protocol"
)

// How often an address may read the history.
const historyReadEvery, historyReadBurst = 500 * time.Millisecond, 60

// SaveTrouble says why nothing is being saved, or is empty if all is well.
func (l *Lobby) SaveTrouble() string { return l.saver.Trouble() }

// saveAllEvery is how soon an address or a ban whose time is up leaves the record of a room in which nothing happens.
const saveAllEvery = time.Minute

// markAllRooms has every room looked at by the next checkpoint. Only those that have changed are written.
func (l *Lobby) markAllRooms() {
	for _, r := range *l.rooms.Load() {
		l.saver.Progressed(r.code)
	}
	for code := range l.suspended {
		l.saver.Progressed(code)
	}
	l.saver.Progressed(OpenCode) // which may have failed
}

// captureRooms is for saving.Config.
func (l *Lobby) captureRooms(codes map[string]bool) Records {
	records := l.keptRecords(func(code string) bool { return codes[code] })
	for _, r := range *l.rooms.Load() {
		if !codes[r.code] {
			continue
		}
		if encoded := r.captured.Load(); encoded != nil && !r.Status().Closed {
			records[r.code] = *encoded
			continue
		}
		var captured *record.Room
		r.ifHere(func(room.Kind) { captured = r.capture() })
		if captured != nil {
			records[r.code] = record.Encode(captured) // outside the room's lock
		}
	}
	return records
}

// captureIfApart spares the saver the wait for a slow game, which all other rooms' commands would have to share.
func (r *Room) captureIfApart() {
	last := r.captured.Load()
	if r.pace.apart.Load() == nil || r.here == nil {
		if last != nil {
			r.captured.Store(nil)
			r.lobby.saver.Changed(r.code)
		}
		return
	}
	if encoded := record.Encode(r.capture()); last == nil || !bytes.Equal(encoded, *last) {
		r.captured.Store(&encoded)
		r.lobby.saver.Changed(r.code) // once more, as the saver may have taken an earlier mark with the last record
	}
}

func (r *Room) capture() *record.Room {
	captured := &record.Room{
		MadeAt: r.madeAt, MadeFrom: r.madeFrom, ByOperator: r.byOperator, Owners: r.owners(), Locked: r.isLocked,
		Bans: r.bans.Records(r.now),
	}
	captured.ForgetMaker(r.now)
	r.here.Capture(captured)
	return captured
}

// restore brings back what the store has.
func (l *Lobby) restore() error {
	records, err := l.saver.Load()
	if err != nil {
		return err
	}
	var rooms []*Room
	for _, code := range slices.Sorted(maps.Keys(records)) {
		stored, err := record.DecodeRoom(records[code])
		if err != nil {
			return fmt.Errorf("the stored room %.16q is damaged: %w", code, err)
		}
		r, why := l.newRoom(code, stored), l.whyNotRun(code, stored)
		if why == "" && r.setKind(func() { r.restore(stored) }) != nil {
			why = "Its game fails to start."
		}
		if why == "" {
			rooms = append(rooms, r)
		} else {
			l.suspend(code, records[code], why)
		}
	}
	slices.SortStableFunc(rooms, func(a, b *Room) int { return a.madeAt.Compare(b.madeAt) })
	for _, r := range rooms {
		l.add(r)
	}
	return nil
}

// restore makes the room run here, as its record describes it. The lobby must be able to run it.
func (r *Room) restore(stored *record.Room) {
	r.isLocked, r.restored, r.use = stored.Locked, true, use{latest: r.running}
	r.bans.Restore(stored.Bans)
	r.own(stored.Owners)
	if r.private() {
		r.record(Event{Type: "restore"})
	}
	if stored.Relay != nil {
		r.startRelay(stored.Relay)
		return
	}
	r.mode.Store(new(r.lobby.modeOf(r.code, stored.Match)))
	m, unusable := matchroom.Restore(r.matchConfig(), stored.Match)
	r.inside = inside{here: m, match: m}
	if unusable != nil {
		r.lobby.log.Log(r.now, slog.LevelWarn, "a stored room goes on with another setting", "room", r.code,
			"error", unusable.Text)
	}
}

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
	for _, r := range *l.rooms.Load() {
		status := r.Status()
		inPlay[status.MatchID] = !status.Closed
		if r.private() && !status.Closed {
			open[history.RoomKey(r.code, r.madeAt)] = r.owners()
		}
	}
	l.saver.Save() // the matches that have just ended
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
	return l.config.PublicURL + "/replay/" + secrets.NormalizeReplayID(id)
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

// Replay returns the file of the match that Played would.
func (l *Lobby) Replay(by Actor, id string) ([]byte, error) {
	played, err := l.Played(by, id)
	if err != nil {
		return nil, err
	}
	file, refusal := l.history.File(played.ID)
	return file, asError(refusal)
}

// SharedReplay returns the file of a past match to whoever has its ID. A large one counts as many reads of the history.
func (l *Lobby) SharedReplay(id string, from netip.Addr) ([]byte, error) {
	const bytesPerRead = 256 << 10
	switch {
	case l.overGuessLimit(from):
		return nil, limits.ErrGuessing
	case !l.historyReads.Allow(address.Key(from), l.now.get()):
		return nil, limits.ErrTooFast
	}
	l.saver.Save() // the match may have only just ended
	file, refusal := l.replayToWatch(id, from)
	l.historyReads.Spend(address.Key(from), min(len(file)/bytesPerRead, historyReadBurst), l.now.get())
	return file, asError(refusal)
}

// replayToWatch is for viewers.Config. Whoever has a match's ID may watch it, so a wrong one is a wrong guess.
func (l *Lobby) replayToWatch(id string, from netip.Addr) ([]byte, *protocol.Refusal) {
	file, refusal := l.history.File(secrets.NormalizeReplayID(id))
	if refusal == history.ErrNoReplay {
		return nil, l.wrongGuess(from, refusal)
	}
	return file, refusal
}
