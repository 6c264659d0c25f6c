package arenas

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sallyport/tools/spec"
)

var onePlacedLine = regexp.MustCompile(`^pit:[1-9]\d*:[1-9]\d*: \PC+$`)

func FuzzParse(f *testing.F) {
	const small = "#####\n#@h@#\n#####"
	for _, text := range []string{
		"", small, "\uFEFFName: a // b\r\ngame: shooter\rplayers: 2\ntheme: desert\n\n" + small,
		"#%=O^#\n#@,~*#\n#R#.@#\n######", "\xff\xfe" + strings.Join(strings.Split(small, ""), "\x00") + "\x00",
		"\xfe\xff\xd8\x00\x00:", Builtin()[0].Source,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) { checkParse(t, text) })
}

func TestADamagedFileIsPlayableOrRefusedInOneLine(t *testing.T) {
	spec.Check(t, func(t *rapid.T) {
		text := []byte(sample)
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(text)-1).Draw(t, "at")
			text[at] = rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("#.@h: /\n"))).Draw(t, "byte")
		}
		checkParse(t, text)
	})
}

func checkParse(t rapid.TB, text []byte) {
	a, err := Parse("pit", text)
	if err != nil {
		if !onePlacedLine.MatchString(err.Error()) {
			t.Fatalf("the error is %q", err)
		}
		return
	}
	if fault := unplayable(a); fault != "" {
		t.Fatalf("accepted an arena with %s: %+v", fault, a)
	}
	if again, err := Parse("pit", []byte(a.Source)); !reflect.DeepEqual(again, a) {
		t.Fatalf("the source of %+v reads as %+v (%v)", a, again, err)
	}
}

// unplayable names what a match could not cope with in a, if anything. It shares no code with the reader's checks.
func unplayable(a *Arena) string {
	switch {
	case max(a.Width, a.Height) > MaxSide || len(a.Cells) != a.Width*a.Height:
		return "a wrong size"
	case a.Name == "" || len(a.Name) > maxName || len(a.Pickups) > MaxPickups:
		return "what the wire cannot carry"
	case a.Players < 2 || a.Players > min(len(a.Spawns), maxPlayers):
		return "a wrong number of players"
	}
	reached := map[Point]bool{}
	walk(a, a.Spawns[0], reached)
	for p := range reached {
		if min(p.X, p.Y) == 0 || p.X == a.Width-1 || p.Y == a.Height-1 {
			return "a way out"
		}
	}
	for _, spawn := range a.Spawns {
		if !reached[spawn] {
			return "a spawn out of reach"
		}
	}
	for _, pickup := range a.Pickups {
		if !reached[pickup.Point] {
			return "a pickup out of reach"
		}
	}
	return ""
}

func walk(a *Arena, p Point, reached map[Point]bool) {
	if reached[p] || a.At(p.X, p.Y).Solid() {
		return
	}
	reached[p] = true
	for _, step := range []int{-1, 1} {
		walk(a, Point{X: p.X + step, Y: p.Y}, reached)
		walk(a, Point{X: p.X, Y: p.Y + step}, reached)
	}
}
