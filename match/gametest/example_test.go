package gametest_test

import (
	"fmt"

	"sallyport/match/game"
	"sallyport/match/gametest"
)

// counter is a game in which everybody gets a point a second.
type counter struct {
	ticks  int
	scores [game.MaxSeats]game.Score
}

func (c *counter) Join(seat game.Seat, score game.Score)      { c.scores[seat] = score }
func (*counter) Leave(game.Seat)                              {}
func (c *counter) Score(seat game.Seat) game.Score            { return c.scores[seat] }
func (c *counter) AppendState(dst []byte, _ game.Seat) []byte { return append(dst, byte(c.ticks)) }

func (c *counter) Step(*game.Moves, game.Outbox) {
	c.ticks++
	if c.ticks%game.TickRate == 0 {
		for seat := range c.scores {
			c.scores[seat].Points++
		}
	}
}

// wordy sends more than a client takes.
type wordy struct{ counter }

func (*wordy) AppendState(dst []byte, _ game.Seat) []byte {
	return append(dst, make([]byte, 20_000)...)
}

func ExampleTestMode() {
	fmt.Println(gametest.TestMode(game.Mode("counter", func(game.Params) game.Game { return new(counter) })))
	fmt.Println(gametest.TestMode(game.Mode("wordy", func(game.Params) game.Game { return new(wordy) })))
	// Output:
	// <nil>
	// wordy on the arena default: the game made a state of 20000 bytes, and the most is 16373
}
