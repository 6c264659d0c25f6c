package history

import (
	"net/netip"
	"slices"
	"time"

	"sallyport/lobby/internal/record"
	"sallyport/match"
	"sallyport/match/replay"
	"sallyport/protocol"
)

// maxListed is how many players a match's entry names. The rest are in its replay.
const maxListed = 32

// A Room is what the history needs to know of one.
type Room struct {
	Code     string
	MadeAt   time.Time
	MadeFrom netip.Prefix
	Limited  bool                 // its matches count against the rate of the address that it was made from
	Owners   func() record.Owners // may be called from any goroutine
}

// A Recorder records one room's matches, one after another. It is called under that room's lock, and never blocks.
type Recorder struct {
	history *History
	room    Room

	// Of the match in play. game is nil if that is not being recorded.
	game      *replay.Recorder
	recording *recording
	inHistory bool
}

// Recorder returns one for a room.
func (h *History) Recorder(room Room) *Recorder { return &Recorder{history: h, room: room} }

// Start ends the last match's recording, and returns what is to stand in for the new one's game.
func (r *Recorder) Start(settings match.Settings, game match.Game, of replay.Match, now time.Time) match.Game {
	if r.history.Store == nil {
		return game
	}
	r.Stop(now)
	r.game, r.recording = replay.Record(game, settings, of, now), &recording{owners: r.room.Owners}
	r.recording.entry = record.Match{RoomMadeAt: r.room.MadeAt, Played: record.Played{
		ID: r.history.Secrets.ReplayID(), Room: r.room.Code, Mode: settings.Mode.Name, Arena: settings.Arena.Name,
		CutShort: true,
	}}
	return r.game
}

// MatchID returns the ID that the match in play will have, if it is being recorded.
func (r *Recorder) MatchID() string {
	if r.game == nil {
		return ""
	}
	return r.recording.entry.ID
}

// MarkPlayed says that somebody plays the match. Only then does it go into the history: empty ones can be started
// without end.
func (r *Recorder) MarkPlayed(now time.Time) {
	switch h := r.history; {
	case r.game == nil || r.inHistory:
	case r.room.Limited && !h.starts.Allow(r.room.MadeFrom, now):
		h.Log.Limited(now, "a match is not recorded, as its room's maker starts too many", "room", r.room.Code)
		r.Drop()
	default:
		r.inHistory = true
		h.begin(r.recording)
	}
}

// Flush hands on what has been recorded, for the next save.
func (r *Recorder) Flush(now time.Time) {
	if !r.inHistory {
		return
	}
	r.NoteScores()
	c := r.recording
	c.mu.Lock()
	defer c.mu.Unlock()
	c.records = r.game.Take(c.records)
	if played := r.game.Played(); played != c.played {
		c.played, c.entry.Seconds, c.entry.Ended = played, int(played.Seconds()), now.UTC()
	}
}

// NoteScores keeps the present score of everybody who plays, since they may be gone by the end.
func (r *Recorder) NoteScores() {
	if r.game == nil || r.game.Played() == 0 {
		return
	}
	r.recording.mu.Lock()
	defer r.recording.mu.Unlock()
	players := &r.recording.entry.Players
	for _, now := range r.game.Standings() {
		if i := slices.IndexFunc(*players, func(p replay.Player) bool { return p.Name == now.Name }); i >= 0 {
			(*players)[i] = now
		} else if len(*players) < maxListed {
			*players = append(*players, now)
		}
	}
}

// End is Stop for a match with a result. winner is nil for a draw.
func (r *Recorder) End(winner *match.Member, now time.Time) {
	if r.game == nil {
		return
	}
	seat, name := protocol.NoSeat, ""
	if winner != nil {
		seat, name = winner.Seat(), winner.Name
	}
	r.game.End(seat)
	r.Flush(now)
	r.recording.mu.Lock()
	r.recording.entry.Winner, r.recording.entry.CutShort = name, false
	r.recording.mu.Unlock()
	r.Drop()
}

// Stop ends the recording where the match stands.
func (r *Recorder) Stop(now time.Time) {
	r.Flush(now)
	r.Drop()
}

// Drop ends the recording at its last Flush. It does not touch the game, which may be in any state.
func (r *Recorder) Drop() {
	if r.game == nil {
		return
	}
	r.game.Close()
	r.recording.over.Store(true)
	r.game, r.recording, r.inHistory = nil, nil, false
}
