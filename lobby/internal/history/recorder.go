package history

import (
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"sallyport/lobby/internal/record"
	"sallyport/lobby/internal/room"
	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/match/view"
	"sallyport/protocol"
)

// maxListed is how many players a match's entry names. The rest are in its replay.
const maxListed = 32

// A Room is what the history needs to know about a room.
type Room struct {
	Code      string
	MadeAt    time.Time
	MadeFrom  netip.Prefix
	Unlimited bool                 // its short matches are recorded, however many there are
	Owners    func() record.Owners // may be called from any goroutine
}

// A Recorder records one room's matches, one after another. It is called under that room's lock, and never blocks.
type Recorder struct {
	history *History
	room    Room

	abandoned atomic.Bool
	taken     []byte // a buffer that Flush reuses

	// These fields describe the match in play. game is nil if the match is not being recorded.
	game        *replay.Recorder
	match       replay.Match
	recording   *recording
	startedFrom netip.Prefix
	unlimited   bool
	begun       bool // the history has the recording
	counted     bool // the match has been counted against the limit on short matches
}

// Recorder returns a Recorder for a room.
func (h *History) Recorder(of Room) *Recorder { return &Recorder{history: h, room: of} }

// Start ends the last match's recording. It returns a wrapper that records the new game, for the match to call.
func (r *Recorder) Start(settings match.Settings, game *match.Runner, of replay.Match) match.Calls {
	if r.history.Store == nil {
		return game
	}
	r.Stop()
	r.game, r.match = replay.Record(game, settings, of, r.history.Now()), of
	r.recording = &recording{owners: r.room.Owners, abandoned: &r.abandoned}
	r.recording.entry = record.Match{
		ID: r.history.Secrets.ReplayID(), Room: r.room.Code, Mode: settings.Mode.Name, Arena: settings.Arena.Name,
		CutShort: true, RoomMadeAt: r.room.MadeAt,
	}
	r.StartedBy(r.room.MadeFrom, r.room.Unlimited)
	return r.game
}

// StartedBy counts the match that has just started against an address, in place of the address that made the room.
func (r *Recorder) StartedBy(from netip.Prefix, unlimited bool) {
	if r.game != nil {
		r.startedFrom, r.unlimited = from, unlimited
		r.recording.mu.Lock()
		defer r.recording.mu.Unlock()
		r.recording.entry.Share = r.history.shares.Of(from)
	}
}

// MatchID returns the ID that the match in play will have, if it is being recorded.
func (r *Recorder) MatchID() string {
	if r.game == nil {
		return ""
	}
	return r.recording.entry.ID
}

// MarkPlayed says that somebody plays the match. Until then nothing of it leaves the room.
func (r *Recorder) MarkPlayed() {
	if r.game != nil && !r.begun {
		r.begun = true
		r.history.begin(r.recording)
	}
}

// Flush hands on what has been recorded, for the next save.
func (r *Recorder) Flush() {
	if !r.begun {
		return
	}
	r.NoteScores()
	r.taken = r.game.Take(r.taken[:0])
	c := r.recording
	c.mu.Lock()
	defer c.mu.Unlock()
	c.records = append(c.records, r.taken...)
	if played := r.game.Played(); played != c.played {
		c.played, c.entry.Seconds, c.entry.Ended = played, int(played.Seconds()), r.history.Now().UTC()
	}
	c.listed = c.listed || r.worthListing(c.played)
}

func (r *Recorder) worthListing(played time.Duration) bool {
	if played < minLength || r.counted {
		return played >= fullLength
	}
	r.counted = true
	return r.unlimited || played >= fullLength || r.history.starts.Allow(r.startedFrom, r.history.Now())
}

// NoteScores keeps the present score of everybody who plays, since they may be gone by the end.
func (r *Recorder) NoteScores() {
	if r.game == nil || r.game.Played() == 0 {
		return
	}
	standings := r.game.Standings()
	r.recording.mu.Lock()
	defer r.recording.mu.Unlock()
	players := &r.recording.entry.Players
	for _, p := range standings {
		now := record.Player{
			ID: r.match.Player(p.Seat).ID, Seat: int(p.Seat), Name: p.Name, Score: p.Score, Deaths: p.Deaths, Bot: p.Bot,
		}
		if listed := r.listed(now.ID); listed != nil {
			*listed = now
		} else if len(*players) < maxListed {
			*players = append(*players, now)
		}
	}
}

// listed returns a person's line of the match's entry, or nil. The recording's lock must be held.
func (r *Recorder) listed(id uint16) *record.Player {
	players := r.recording.entry.Players
	if i := slices.IndexFunc(players, func(p record.Player) bool { return p.ID == id }); i >= 0 {
		return &players[i]
	}
	return nil
}

// Rename records that a member is about to get another name.
func (r *Recorder) Rename(p *match.Member, name string) {
	if r.game == nil {
		return
	}
	if p.Seat() != protocol.NoSeat {
		r.game.Rename(p.Seat(), name)
	}
	r.recording.mu.Lock()
	defer r.recording.mu.Unlock()
	if listed := r.listed(p.ID); listed != nil {
		listed.Name = name
	}
}

// End ends the recording of a match that has a result. It returns the match as the history shows it, or nil if the
// match was not recorded. The ID is empty if the history does not list the match.
func (r *Recorder) End(result *view.Room) *room.Played {
	if r.game == nil {
		return nil
	}
	if result.Winner.Name == "" {
		r.game.End(protocol.NoSeat)
	} else {
		r.game.End(result.Winner.Seat)
	}
	r.Flush()
	defer r.Drop()
	c := r.recording
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entry.Winner, c.entry.CutShort = result.Winner.Name, false
	for _, team := range result.Teams {
		c.entry.Teams = append(c.entry.Teams, record.Team(team))
	}
	for _, p := range result.Players() {
		if listed := r.listed(p.ID); listed != nil {
			listed.Place, listed.Team = int(p.Place), p.Team
		}
	}
	played := room.PlayedFrom(&c.entry)
	if !c.listed {
		played.ID = ""
	}
	return &played
}

// Stop ends the recording where the match stands.
func (r *Recorder) Stop() {
	r.Flush()
	r.Drop()
}

// Drop ends the recording at its last Flush. It does not touch the game, which may be in any state.
func (r *Recorder) Drop() {
	if r.game == nil {
		return
	}
	r.game.Close()
	r.recording.over.Store(true)
	r.game, r.recording, r.begun, r.counted = nil, nil, false, false
}

// Abandon ends the recordings of a room whose game hangs, including any later recording. It needs no lock.
func (r *Recorder) Abandon() { r.abandoned.Store(true) }
