package game_test

import (
	"os"
	"path/filepath"
	"testing"

	"sallyport/match"
	"sallyport/match/game"
	"sallyport/match/replay"
)

func TestSeenIsTheNearestTick(t *testing.T) {
	var past game.Past[int]
	for tick := range 101 {
		past.Record(tick)
	}
	for part, want := range map[int32]int{0: 90, 63: 90, 64: 91, 191: 91, 192: 92, 255: 92} {
		if got := past.Seen(&game.Move{Seen: match.Rewind{From: 10, To: 8, Part: part}}); got != want {
			t.Errorf("%d/256 of the way from tick 90 to 92 is tick %d, want %d", part, got, want)
		}
	}
}

// seenSum adds up the ticks that its first player has seen, so that any other answer from its Past changes its state.
type seenSum struct {
	field
	past game.Past[uint16]
	now  uint16
}

func (g *seenSum) Step(moves *game.Moves, _ game.Outbox) {
	g.now++
	g.past.Record(g.now)
	g.places[0].x += g.past.Seen(&moves[0])
}

// The files have the same moves, whose views lie all over the way between two snapshots. They are never rewritten.
func TestAReplayKeepsTheRoundingThatItWasPlayedWith(t *testing.T) {
	mode := game.Mode("seen", func(game.Params) game.Game { return new(seenSum) })
	for _, name := range []string{"format-2.replay", "format-3.replay"} {
		file, err := os.ReadFile(filepath.Join("testdata", name))
		if err == nil {
			_, err = replay.Open(file, []match.Mode{mode})
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
