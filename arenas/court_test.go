package arenas

import (
	"slices"
	"strings"
	"testing"
)

// pongMap returns an empty map with its rows from the fourth on replaced. The first of those is line 5.
func pongMap(rows ...string) []byte {
	all := slices.Repeat([]string{strings.Repeat(".", CourtSide)}, CourtSide)
	copy(all[3:], rows)
	return []byte("game: pong\n" + strings.Join(all, "\n"))
}

func TestAPongMapIsItsBumpers(t *testing.T) {
	a, err := Parse("mine", pongMap(
		"...---O-...o...",
		"...........|...",
		"..<........|...",
	))
	want := []Bumper{
		{From: Point{7, 3}, To: Point{3, 3}, Large: true},
		{From: Point{11, 3}, To: Point{11, 5}},
		{From: Point{2, 5}, To: Point{2, 5}, Spin: -1},
	}
	if err != nil || !slices.Equal(a.Bumpers, want) || a.Players != maxPlayers {
		t.Fatalf("%+v, %v", a, err)
	}
}

func TestABadPongMapIsRefusedWithItsPlaceAndCause(t *testing.T) {
	const empty = "..............."
	for want, text := range map[string][]byte{
		"mine:2:1: a Pong map has 15 rows":       []byte("game: pong\n" + empty),
		"mine:5:15: ragged row":                  pongMap(".............."),
		"mine:5:4: unknown character '#'":        pongMap("...#..........."),
		"mine:5:1: unknown character '…'":        pongMap("……………"),
		"mine:6:5: unknown character '—'":        pongMap("..", "....—o......."),
		"mine:5:1: too far from the middle":      pongMap("o.............."),
		"mine:8:7: too near the middle":          pongMap(empty, empty, empty, "......o........"),
		"mine:5:5: this track has no bumper":     pongMap("....---........"),
		"mine:5:5: a bumper slides on one track": pongMap("....o--........", "....|.........."),
		"mine:5:5: a bumper that circles":        pongMap("....>--........"),
		"mine:5:7: the ball could not pass":      pongMap("....O.o........"),
		"mine:9:12: too many bumpers": pongMap(
			"..o.o.o.o.o.o..", empty, ".o.o.o.o.o.o.o.", empty, ".o.o.o.....o.o."),
	} {
		if _, err := Parse("mine", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
