package record

import (
	"time"

	"sallyport/lobby/internal/secrets"
	"sallyport/match/replay"
	"sallyport/protocol"
)

// Played is a match in the history.
type Played struct {
	ID       string          `json:"id"`
	Room     string          `json:"room"`
	Mode     string          `json:"mode"`
	Arena    string          `json:"arena"`
	Ended    time.Time       `json:"ended"`
	Players  []replay.Player `json:"players"` // the winner first, with those who left before the end
	Seconds  int             `json:"seconds"` // of play
	Winner   string          `json:"winner,omitempty"`
	CutShort bool            `json:"cut_short"`      // by a restart, or because everybody left
	Link     string          `json:"link,omitempty"` // whoever has it can watch the replay

	Teams []protocol.Team `json:"teams,omitempty"` // with their scores at the end
}

// In reports whether the match was played in the room with a code or a link, as typed.
func (p Played) In(code string) bool { return p.Room == secrets.NormalizeCode(code) }

// A Match is a past match as it is stored.
type Match struct {
	Played
	RoomMadeAt time.Time `json:"room_made_at"` // codes are used again
	Owners     Owners    `json:"deed"`
	// Share is the label of the address whose share of the history the match takes. The open match's have none.
	Share       string `json:"share,omitempty"`
	ReplayBytes int    `json:"replay_bytes,omitempty"`
}
