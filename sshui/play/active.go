package play

import (
	"fmt"

	"sallyport/protocol"
)

// An unknownGameError names a game that is not among the Games.
type unknownGameError string

func (e unknownGameError) Error() string {
	return fmt.Sprintf("the game %.32q cannot be played in this terminal; open the room's link in a browser", string(e))
}

// An activeGame is the game that the last Welcome named.
type activeGame struct {
	Game  // nil before the first Welcome
	games Games
	name  string
	ready bool // it has had a snapshot, so there is something to draw
}

func (s *activeGame) Start(welcome *protocol.Welcome) error {
	s.ready = false
	if name := string(welcome.Game); s.Game == nil || name != s.name {
		newGame, known := s.games[name]
		if !known {
			return unknownGameError(name)
		}
		s.Game, s.name = newGame(), name
	}
	return s.Game.Start(welcome)
}

func (s *activeGame) Snapshot(snapshot *protocol.Snapshot) error {
	err := s.Game.Snapshot(snapshot)
	s.ready = err == nil
	return err
}

func (s *activeGame) release() {
	if s.Game != nil {
		s.Release()
	}
}

func (s *activeGame) gathering() bool {
	gatherer, gathers := s.Game.(Gatherer)
	return gathers && s.ready && gatherer.Gathering()
}
