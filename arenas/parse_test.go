package arenas

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const sample = `// Every kind of cell.
name: yard
game: shooter
players: 2
theme: desert

#%=O^###
#@,,~*.# // a comment beside a row
#,h~R.@#
########
`

func TestParseReadsEveryPart(t *testing.T) {
	got, err := Parse("any.arena", []byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	want := &Arena{
		Name: "yard", Game: "shooter", Theme: "desert", Players: 2, Width: 8, Height: 4,
		Cells: []Cell{
			Wall, Facade, Cover, Pillar, Landmark, Wall, Wall, Wall,
			Wall, Paving, Paving, Paving, Inlay, Lamp, Floor, Wall,
			Wall, Paving, Paving, Inlay, Inlay, Floor, Floor, Wall,
			Wall, Wall, Wall, Wall, Wall, Wall, Wall, Wall,
		},
		Spawns:  []Point{{1, 1}, {6, 2}},
		Pickups: []Pickup{{Point{2, 2}, SmallMedkit}, {Point{4, 2}, RocketLauncher}},
		Source:  sample,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAGridAloneIsAnArena(t *testing.T) {
	for spawns, players := range map[int]int{3: 3, 12: maxPlayers} {
		a, err := Parse("maps/My-Pit.arena", []byte(corridor(strings.Repeat("@", spawns))))
		if err != nil {
			t.Fatal(err)
		}
		if a.Name != "my-pit" || a.Game != "shooter" || a.Theme != "garden" || a.Players != players {
			t.Errorf("with %d spawns, the defaults are %+v", spawns, a)
		}
	}
}

// corridor returns the rows, which are equally long, inside a border.
func corridor(rows ...string) string {
	border := strings.Repeat("#", len(rows[0])+2) + "\n"
	return border + "#" + strings.Join(rows, "#\n#") + "#\n" + border
}

func TestWhatEditorsDoToAFileChangesNothing(t *testing.T) {
	want := mustParse("any", []byte(sample))
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"byte-order mark": "\uFEFF" + sample,
		"trailing spaces": strings.ReplaceAll(sample, "\n", " \t \n"),
		"indentation":     strings.ReplaceAll(sample, "\n", "\n  "),
		"blank lines":     "\n" + strings.ReplaceAll(sample, "\n", "\n\n"),
		"no last newline": strings.TrimSpace(sample),
		"letter case":     strings.NewReplacer("name: yard", "NAME :Yard", "theme: desert", "Theme: Desert").Replace(sample),
	} {
		want.Source = strings.TrimPrefix(text, "\uFEFF")
		if got, err := Parse("any", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestUTF16ReadsTheSame(t *testing.T) {
	want := Builtin()[0]
	text := []byte{0xff, 0xfe}
	for _, c := range strings.ReplaceAll(want.Source, "\n", "\r") {
		text = append(text, byte(c), 0)
	}
	for _, text := range [][]byte{text, append(text, '\n')} { // `echo >>` adds a single byte
		if got, err := Parse("courtyard.arena", text); err != nil || !slices.Equal(got.Cells, want.Cells) {
			t.Errorf("%d bytes: got %v", len(text), err)
		}
	}
}

func TestTheLargestArenaIsAccepted(t *testing.T) {
	rows := slices.Repeat([]string{strings.Repeat(".", MaxSide-2)}, MaxSide-2)
	rows[0], rows[1] = strings.Repeat("h", MaxSide-2), "@@hh"+rows[1][4:]
	a, err := Parse("large", []byte(corridor(rows...)))
	if err != nil || a.Width != MaxSide || a.Height != MaxSide || len(a.Pickups) != MaxPickups {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestErrorsGiveThePlaceAndTheCause(t *testing.T) {
	fine := corridor("@.@")
	for _, c := range []struct{ text, want string }{
		{"", "1:1: the file has no grid"},
		{"name: x\n", "2:1: the file has no grid"},
		{"##.##\n#@.@#\n#####", "1:3: hole in the border"},
		{"#####\n#@.@h\n#####", "2:5: hole in the border"},
		{"// one\n\n  #####\n  .@.@#\n  #####", "4:3: hole in the border"},
		{"#####\n#@.@#\n###@#", "3:4: hole in the border"},
		{"#####\n#@@#\n#####", "2:5: ragged row: it has 4 cells, but the grid is 5 wide"},
		{"######\n#@.@#\n#####", "1:6: ragged row: it has 6 cells, but the grid is 5 wide"},
		{corridor("@x@"), "2:3: unknown character 'x'"},
		{corridor("@:@"), "2:3: unknown character ':'"},
		{corridor("@ @"), "2:3: unknown character ' ': draw a floor as '.'"},
		{corridor("@\x1b@"), `2:3: unknown character '\x1b'`},
		{"#####\n#@é@#\n#####", `2:3: unknown character 'é' (U+00E9)`},
		{"#######\n#@…@#\n#######", `2:3: unknown character '…' (U+2026): a word processor makes it of "..."`},
		{"#######\n#@...@#\n#…..#\n#…..#\n#…..#\n#######", "3:2: unknown character '…'"},
		{"#######\n#@\x85@#\n#######", "2:3: unknown character (byte 0x85, which is not UTF-8)"},
		{"#####\n#@@#\n##\u200b###", `3:3: unknown character '\u200b' (U+200B)`},
		{"#####\n#@@#\n##x##", "3:3: unknown character 'x'"},
		{"name: my–pit\n" + fine, "1:9: unknown character '–' (U+2013)"},
		{"colour: red\n" + fine, `1:1: unknown key "colour"`},
		{"name: a\nName: b\n" + fine, "2:1: name was already given on line 1"},
		{"name:  my pit\n" + fine, "1:8: a name is 1 to 24"},
		{"name: " + strings.Repeat("x", maxName+1) + "\n" + fine, "1:7: a name is 1 to 24"},
		{"name:\n" + fine, "1:6: a name is 1 to 24"},
		{"players: 9\n" + fine, "1:10: players must be a number from 2 to 8"},
		{"players: 1\n" + fine, "1:10: players must be a number from 2 to 8"},
		{"theme: moon\n" + fine, `1:8: unknown theme "moon": choose from garden, desert, industrial`},
		{"game: speed chess\n" + fine, `1:7: a name is`},
		{fine + "name: late", "4:1: keys must come before the grid"},
		{corridor("@.."), "1:1: too few spawns: 2 players need"},
		{"players: 3\n" + fine, "2:1: too few spawns: 3 players need one '@' each, and the grid has 2"},
		{corridor("@#@@"), "2:2: unreachable spawn: no way leads here from the one at line 2, column 4"},
		{corridor("@@#", "##@"), "3:4: unreachable spawn"},
		{corridor("@@=H"), "2:5: unreachable pickup"},
		{corridor(strings.Repeat("@", MaxSide-1)), "1:65: the grid is too large"},
		{corridor(slices.Repeat([]string{"@"}, MaxSide-1)...), "65:1: the grid is too large"},
		{corridor(slices.Repeat([]string{"@hhhhhhhh"}, 9)...), "10:3: too many pickups"},
		{fine + strings.Repeat("\n", maxFileBytes), "1:1: the file is too large"},
	} {
		if _, err := Parse("pit.arena", []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), "pit.arena:"+c.want) {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
	if _, err := Parse("my pit.arena", []byte(fine)); err == nil || !strings.Contains(err.Error(), `no "name:" line`) {
		t.Errorf("a file whose name is no arena's: got %v", err)
	}
}

func TestTheManualMatchesTheReader(t *testing.T) {
	manual, err := os.ReadFile("../docs/arenas.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```text")
	example, _, _ = strings.Cut(example, "```")
	if _, err := Parse("example", []byte(example)); err != nil {
		t.Error(err)
	}
	for mark := range rune(128) {
		known := isArenaMark(mark)
		if listed := strings.Contains(string(manual), "| `"+string(mark)+"` |"); listed != known {
			t.Errorf("%q: listed is %v, but known is %v", mark, listed, known)
		}
	}
}
