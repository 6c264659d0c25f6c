package game_test

import (
	"fmt"

	"sallyport/match/game"
	"sallyport/match/gametest"
	"sallyport/protocol/wire"
)

// clicker gives a player some points each time that they press the one button.
type clicker struct {
	worth  int
	held   [game.MaxSeats]bool
	scores [game.MaxSeats]game.Score
}

func newClicker(p game.Params) game.Game { return &clicker{worth: p.Settings.Int("worth")} }

func (c *clicker) Join(seat game.Seat, score game.Score) { c.scores[seat] = score }
func (c *clicker) Leave(seat game.Seat)                  { c.scores[seat] = game.Score{} }
func (c *clicker) Score(seat game.Seat) game.Score       { return c.scores[seat] }

func (c *clicker) Step(moves *game.Moves, out game.Outbox) {
	for seat := range game.Seat(game.MaxSeats) {
		held := moves[seat].Command[0] != 0
		if held && !c.held[seat] {
			c.scores[seat].Points += c.worth
			out.Feed("%v has %d", seat, c.scores[seat].Points)
		}
		c.held[seat] = held
	}
}

func (c *clicker) AppendState(dst []byte, _ game.Seat) []byte {
	w := wire.Writer(dst)
	for _, held := range c.held {
		w = w.Bool(held)
	}
	return w
}

func ExampleMode() {
	mode := game.Mode("clicker", newClicker)
	mode.Settings = []game.Setting{{Name: "worth", Help: "Points for a click.", Least: 1, Most: 5}}
	fmt.Println(gametest.TestMode(mode))
	// Output: <nil>
}

func ExampleBot() {
	mode := game.Mode("clicker", func(game.Params) game.Game { return &clicker{worth: 1} })
	mode.Bot = game.Bot(func(view *game.View) game.Command {
		if next, _ := view.Memory.(int); int(view.Tick) < next {
			return game.Command{}
		}
		view.Memory = int(view.Tick) + 10 + view.Random.IntN(20)
		return game.Command{1}
	})
	fmt.Println(gametest.TestMode(mode))
	// Output: <nil>
}

func ExamplePast() {
	var past game.Past[int]
	for x := range 100 {
		past.Record(x)
	}
	var move game.Move
	move.Seen.From, move.Seen.To, move.Seen.Part = 10, 8, 128 // half way between two snapshots
	fmt.Println(past.Seen(&move), past.Seen(&game.Move{}))
	// Output: 90 99
}
