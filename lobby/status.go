package lobby

import (
	"time"

	"sallyport/match"
	"sallyport/protocol"
)

// A Status is a room as it was at one tick. It is never changed, so any goroutine may read it.
type Status struct {
	Code        string   `json:"code"`
	Mode        string   `json:"mode"`
	Arena       string   `json:"arena"`
	Paused      bool     `json:"paused"`
	Locked      bool     `json:"locked"`
	Invite      string   `json:"invite"`
	SecondsLeft int      `json:"seconds_left"` // in the match or, once it is over, until the next
	Spectators  int      `json:"spectators"`
	Players     []Player `json:"players"`   // by seat
	Goal        int      `json:"goal"`      // the score that wins
	Objective   string   `json:"objective"` // how to win, in a few words
	Frags       int      `json:"frags"`     // as set, though a mode may have a goal of its own
	Minutes     int      `json:"minutes"`
	Bots        int      `json:"bots"` // the number of players that they fill the room up to
	Skill       string   `json:"skill"`
	Gathering   bool     `json:"gathering,omitempty"` // play has yet to begin
	Over        bool     `json:"over"`
	Winner      string   `json:"winner,omitempty"` // once it is over; empty for a draw
	Keep        bool     `json:"keep,omitempty"`   // it never closes by itself
	Closed      bool     `json:"closed,omitempty"`
	// BehindMs is by how much the server was late with a tick in the last 10 s, if that was enough to be felt.
	BehindMs int `json:"behind_ms,omitempty"`

	Node    string `json:"node,omitempty"` // the URL of the one that runs it, unless that is this one
	MatchID string `json:"-"`              // that the match in play will have in the history

	Relay *RelayStatus `json:"relay,omitempty"` // if a player's machine runs the game
}

// A Player is a line of a room's scoreboard.
type Player struct {
	Seat   int    `json:"seat"`
	Name   string `json:"name"`
	Score  int    `json:"score"`
	Deaths int    `json:"deaths"`
	PingMs int    `json:"ping_ms"`
	Bot    bool   `json:"bot"`
	Host   bool   `json:"host"`
	Away   bool   `json:"away"`

	JitterMs    int     `json:"jitter_ms"`    // by how much the ping changes from one second to the next
	LatePercent float64 `json:"late_percent"` // of the commands in the last 10 s, those that missed their tick

	Pings match.Pings `json:"-"`
}

// BadLink reports whether a player's link is rough enough to be felt: about three stalls in 10 s.
func (p Player) BadLink() bool { return p.LatePercent >= 3 || p.JitterMs >= 30 }

// people counts those who play or watch.
func (s *Status) people() int {
	if s.Relay != nil {
		return len(s.Relay.Peers)
	}
	n := s.Spectators
	for _, p := range s.Players {
		if !p.Bot {
			n++
		}
	}
	return n
}

// Status returns the room's latest status. There is a new one for every change, and at least once a second.
func (r *Room) Status() *Status { return r.status.Load() }

func (r *matchRoom) publishStatus() {
	m, host := r.match, r.hostSeat()
	status := &Status{
		Code: r.code, Mode: m.Settings().Mode.Name, Arena: m.Settings().Arena.Name, Paused: m.Paused(),
		Invite: r.invite, SecondsLeft: m.SecondsLeft(), Spectators: m.Spectators(),
		Players: make([]Player, 0, m.Seated()), Goal: m.Goal(), Over: m.Over(), Locked: r.isLocked,
		Minutes: m.Settings().Minutes, Bots: r.bots, Skill: r.skill.String(), Keep: r.asked.Keep,
		Objective: m.Objective(), Frags: m.Settings().Goal, Gathering: m.Gathering(),
		BehindMs: int(time.Duration(r.lag.behind.Load()).Milliseconds()),
	}
	if r.recording != nil {
		status.MatchID = r.recording.entry.ID
	}
	if winner := m.Winner(); winner != nil {
		status.Winner = winner.Name
	}
	for seat := range protocol.Seat(protocol.MaxSeats) {
		if p := m.Player(seat); p != nil {
			score := m.Score(p)
			status.Players = append(status.Players, Player{
				Seat: int(seat), Name: p.Name, Score: score.Points, Deaths: score.Deaths, PingMs: p.PingMs(),
				Bot: p.Bot, Host: seat == host, Away: p.Away(), Pings: p.Pings(),
				JitterMs: p.Pings().JitterMs(), LatePercent: m.LatePercent(p),
			})
		}
	}
	r.status.Store(status)

	counters := m.Counters()
	r.lobby.repeated.Add(int64(counters.Repeated - r.counted.Repeated))
	r.lobby.cut.Add(int64(counters.Cut - r.counted.Cut))
	r.counted = counters
}
