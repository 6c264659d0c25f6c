package room

import (
	"slices"
	"time"

	"sallyport/arenas"
	"sallyport/lobby/internal/settings"
	"sallyport/match"
	"sallyport/protocol"
	"sallyport/protocol/relay"
)

// RelayMode is the Mode in a relay room's Status. What is played there, the server does not know.
const RelayMode = "relay"

// resultRead is the seconds left of a result once it has been read.
const resultRead = 6

// A Status is a room as it was at one tick. It is never changed, so any goroutine may read it.
type Status struct {
	Code        string          `json:"code"`
	Mode        string          `json:"mode"`
	Arena       string          `json:"arena"`
	Paused      bool            `json:"paused"`
	Locked      bool            `json:"locked"`
	Invite      string          `json:"invite"`
	SecondsLeft int             `json:"seconds_left"` // in the match or, once it is over, until the next
	Spectators  int             `json:"spectators"`
	Players     []Player        `json:"players"`   // by seat
	Goal        int             `json:"goal"`      // the score that wins
	Objective   string          `json:"objective"` // how to win, in a few words
	Frags       int             `json:"frags"`     // as set, though a mode may have a goal of its own
	Minutes     int             `json:"minutes"`
	Bots        int             `json:"bots"` // the number of players that they fill the room up to
	Skill       string          `json:"skill"`
	Gathering   bool            `json:"gathering,omitempty"` // play has yet to begin
	Over        bool            `json:"over"`
	Winner      string          `json:"winner,omitempty"` // a player or a team, once it is over; empty for a draw
	Keep        bool            `json:"keep,omitempty"`   // it never closes by itself
	Closed      bool            `json:"closed,omitempty"`
	Teams       []protocol.Team `json:"teams,omitempty"`
	// Settings has those that have no field above, by name.
	Settings map[string]string `json:"settings,omitempty"`
	// BehindMs is by how much the server was late with a tick in the last 10 s, if that was enough to be felt.
	BehindMs int `json:"behind_ms,omitempty"`
	// SlowMs is how long the game took for a tick in the last second, if that was half of a tick's time or more.
	SlowMs int `json:"slow_ms,omitempty"`
	// EmptySince is set while the room is on its way to closing by itself.
	EmptySince time.Time `json:"empty_since,omitzero"`

	Node    string `json:"node,omitempty"` // the URL of the one that runs it, unless that is this one
	MatchID string `json:"-"`              // that the match in play will have in the history
	// Standings are the totals of the room's matches, the best first. They are set only on the room's own node.
	Standings []protocol.Standing `json:"-"`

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
	Ready  bool   `json:"ready"`
	Muted  bool   `json:"muted,omitempty"`
	Team   string `json:"team,omitempty"`
	Alias  string `json:"alias,omitempty"` // in ASCII, if the name is not; commands take it too
	Place  int    `json:"place,omitempty"` // from 1, unless they take no part in this match

	JitterMs    int     `json:"jitter_ms"`    // by how much the ping changes from one second to the next
	LatePercent float64 `json:"late_percent"` // of the commands in the last 10 s, those that missed their tick

	Pings match.Pings `json:"-"`
}

// BadLink reports whether a player's link is rough enough to be felt: about three stalls in 10 s.
func (p Player) BadLink() bool { return p.LatePercent >= 3 || p.JitterMs >= 30 }

// A RelayStatus is what a relay room has in place of a scoreboard.
type RelayStatus struct {
	HostConnected bool        `json:"host_connected"`
	Peers         []RelayPeer `json:"peers"` // by number
	Traffic                   // since the room was made
	PerSecond     Traffic     `json:"per_second"`
}

// A RelayPeer is a guest of a relay room.
type RelayPeer struct {
	Peer     relay.Peer `json:"peer"`
	Watching bool       `json:"watching"`
	Traffic
}

// Traffic counts the bytes of forwarded messages. One for all guests counts once for each.
type Traffic struct {
	ToHost   int64 `json:"bytes_to_host"`
	FromHost int64 `json:"bytes_from_host"`
}

// A Sketch is the match from above, at one tick, in terms that fit any game. It is never changed.
type Sketch struct {
	Ground *arenas.Arena
	Marks  []match.Mark
}

// Running reports whether people are in the middle of a game, which a drain waits for.
func (s *Status) Running() bool {
	if s.Relay != nil {
		return len(s.Relay.Peers) > 0
	}
	return !s.Gathering && (!s.Over || s.SecondsLeft > resultRead) &&
		slices.ContainsFunc(s.Players, func(p Player) bool { return !p.Bot })
}

// InForce returns the room's settings.
func (s *Status) InForce() settings.Settings {
	return settings.Settings{
		Mode: s.Mode, Arena: s.Arena, Frags: s.Frags, Minutes: s.Minutes, Bots: s.Bots, Skill: s.Skill, Keep: s.Keep,
		Other: s.Settings,
	}
}

// People counts those who play or watch.
func People(s *Status) int {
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
