package pong

import (
	"math"
	"slices"
	"strings"
	"testing"

	"sallyport/arenas"
	"sallyport/protocol"
)

// pongMap returns an empty map with its rows from the fourth on replaced. The first of those is line 5.
func pongMap(rows ...string) []byte {
	all := slices.Repeat([]string{strings.Repeat(".", mapSide)}, mapSide)
	copy(all[3:], rows)
	return []byte("game: pong\n" + strings.Join(all, "\n"))
}

func TestAPongMapIsItsBumpers(t *testing.T) {
	a, err := arenas.Parse("mine", pongMap(
		"...---O-...o...",
		"...........|...",
		"..<........|...",
	))
	want := drawnBumpers{
		{from: arenas.Point{X: 7, Y: 3}, to: arenas.Point{X: 3, Y: 3}, large: true},
		{from: arenas.Point{X: 11, Y: 3}, to: arenas.Point{X: 11, Y: 5}},
		{from: arenas.Point{X: 2, Y: 5}, to: arenas.Point{X: 2, Y: 5}, spin: -1},
	}
	if err != nil || !slices.Equal(a.Own.(drawnBumpers), want) || a.Players != protocol.MaxSeats {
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
		if _, err := arenas.Parse("mine", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzMap(f *testing.F) {
	for _, arena := range maps() {
		f.Add(arena.Source)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := arenas.Parse("mine", []byte(text))
		if err != nil || a.Game != Name {
			return
		}
		for i, b := range a.Own.(drawnBumpers) {
			for _, p := range []arenas.Point{b.from, b.to} {
				if d := math.Hypot(float64(p.X-7), float64(p.Y-7)); d < 2 || d > 7 || i >= maxBumpers {
					t.Fatalf("bumper %d is out of place: %+v", i, b)
				}
			}
		}
	})
}
