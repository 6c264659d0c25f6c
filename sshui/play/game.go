// Package play is the game in a terminal, whether that is the player's own or at the end of an SSH session. It holds
// what all games share: the connection, the keyboard, the frames, the scoreboard and the menu.
package play

import (
	"time"

	"sallyport/match/client"
	"sallyport/protocol"
	"sallyport/sshui/play/canvas"
)

// Games makes the game that a Welcome names.
type Games map[string]func() Game

// A Game is one game's picture and controls. All of its methods are called by one goroutine.
type Game interface {
	client.Game

	// Key takes a key that the session has no use for. The session always keeps Tab, Escape, Enter, ?, p and Ctrl-C.
	// It keeps t if there is chat, y, g and h before a match, and the digits during a vote.
	Key(key Key)
	Mouse(mouse Mouse)
	// Release lets go of all that is held or latched, as when the window loses focus or a menu opens.
	Release()
	// Controls returns the controls in force, the most needed first.
	Controls(scene *Scene) []Control
	// Columns returns what the scoreboard calls a row's Score and Deaths, in at most five and six capitals.
	Columns() (score, deaths string)

	// Draw paints every cell. The session then writes over the first and the last row.
	Draw(c *canvas.Canvas, scene *Scene)
}

// A Gatherer is a Game that waits for its players. Meanwhile the session shows the invite, and lets the host start.
type Gatherer interface {
	// Gathering reports whether play has yet to begin, and no countdown runs.
	Gathering() bool
}

// A Scene is what a game needs to know beyond its own messages.
type Scene struct {
	Now    time.Duration // the client's clock
	View   protocol.Moment
	Seat   protocol.Seat
	Frozen bool
	Replay bool // the match is a replay, in which time may jump
	Scores *protocol.Scores
	// Names are by seat, safe to show, and mark the bots and the teams.
	Names [protocol.MaxSeats]string
	Teams int // how many play, or 0
	// Releases says that the terminal tells when a key goes up. Otherwise a key that is held looks like a key that is
	// tapped again and again, after a pause, until another key is pressed.
	Releases bool
	// Notify shows the player a sentence for a few seconds, over the game and any panel.
	Notify func(text string)
}

// Color returns a seat's own colour, or the colour of its team.
func (s *Scene) Color(seat protocol.Seat) canvas.Color { return canvas.Seats[s.colorIndex(seat)] }

func (s *Scene) colorIndex(seat protocol.Seat) int {
	if s.Teams > 0 {
		return teamColors[protocol.TeamOf(seat, s.Teams)]
	}
	return int(seat)
}

// teamColors are indexes into canvas.Seats. The browser has the same colours.
var teamColors = [protocol.MaxTeams]int{0, 1, 2, 6}

// A Key is a key going down, repeating or going up.
type Key struct {
	Name   string // "w", "1", "space", "left": in lower case, and by its place on a US keyboard where that is known
	Shift  bool
	Motion Motion
	At     time.Duration
}

// A Motion is what a key or a button does.
type Motion uint8

// The motions. Without Releases, a repeat is a Down.
const (
	Down Motion = iota
	Repeat
	Up
	Moved // of the mouse alone
)

// Mouse is the pointer at a cell, and what happened to it there.
type Mouse struct {
	X, Y   int
	Motion Motion
	Button Button // for Down and Up
	At     time.Duration
}

// A Button is a button of the mouse.
type Button uint8

// The buttons.
const (
	Left Button = iota
	Right
	WheelUp
	WheelDown
)

// A Control is a key and what it does, in a word or two.
type Control struct{ Keys, Does string }
