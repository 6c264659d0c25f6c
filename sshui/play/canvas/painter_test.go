package canvas

import (
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// shownAs is some runes, harmless and not, and what a terminal should show for each.
var shownAs = [][2]rune{
	{'a', 'a'}, {' ', ' '}, {'é', 'é'}, {'●', '●'}, {'Ж', 'Ж'}, {'\x1b', '?'}, {'\n', '?'}, {'\x7f', '?'}, {0x9b, '?'},
	{0x202e, '?'}, {0x301, '?'}, {'漢', '?'}, {'😀', '?'}, {0x1f1e9, '?'}, {0x1160, '?'}, {0xd800, '?'}, {-1, '?'},
}

func scribble(c *Canvas, random *rand.Rand) {
	colors := []Color{Black, Panel, Quiet, Seats[0], Seats[3], {1, 2, 3, 100, 8, 1}}
	pick := func() Color { return colors[random.IntN(len(colors))] }
	for range random.IntN(12) {
		switch x, y := random.IntN(c.Width+2)-2, random.IntN(2*c.Height+2)-2; random.IntN(3) {
		case 0:
			c.Rect(x, y, random.IntN(c.Width+3), random.IntN(6), pick())
		case 1:
			c.Pixel(x, y, pick())
		default:
			c.Cells[random.IntN(len(c.Cells))] = Cell{shownAs[random.IntN(len(shownAs))][0], pick(), pick()}
		}
	}
}

func shownRune(r rune) string {
	for _, pair := range shownAs {
		if pair[0] == r {
			return string(pair[1])
		}
	}
	return ""
}

func looksLike(shown color.Color, c Color, depth Depth) bool {
	want := map[Depth]color.Color{
		TrueColor: color.RGBA{c.R, c.G, c.B, 0xff}, Colors256: ansi.IndexedColor(c.Xterm), Colors16: ansi.BasicColor(c.ANSI),
	}[depth]
	return shown != nil && color.RGBAModel.Convert(shown) == color.RGBAModel.Convert(want)
}

// shows reports whether somebody looking at a terminal's cell would see the canvas's.
func shows(shown *uv.Cell, cell Cell, depth Depth) bool {
	top, bottom := shown.Style.Fg, shown.Style.Bg
	if depth == Mono {
		inverse, want := shown.Style.Attrs&uv.AttrReverse != 0, shownRune(cell.Rune)
		if cell.Rune == 0 {
			want = string(shade(&cell))
		}
		return top == nil && bottom == nil && shown.Content == want &&
			inverse == (cell.Rune != 0 && cell.Bottom.Ink > cell.Top.Ink)
	}
	switch {
	case cell.Rune != 0:
		return shown.Content == shownRune(cell.Rune) && looksLike(bottom, cell.Bottom, depth) &&
			(cell.Rune == ' ' || looksLike(top, cell.Top, depth))
	case shown.Content == " ":
		top = bottom
	case shown.Content == "▄":
		top, bottom = bottom, top
	case shown.Content != "▀":
		return false
	}
	return looksLike(top, cell.Top, depth) && looksLike(bottom, cell.Bottom, depth)
}

func TestATerminalShowsEveryFrame(t *testing.T) {
	for seed := range uint64(40) {
		random, terminal := rand.New(rand.NewPCG(seed, 0)), vt.NewEmulator(1, 1)
		c, painter := Canvas{Depth: Depth(seed % 4)}, Painter{}
		for frame := range 60 {
			if frame%20 == 0 {
				c.Resize(1+random.IntN(24), 1+random.IntN(8))
				c.Fill(Panel)
				terminal.Resize(c.Width, c.Height)
				painter.Forget()
			}
			scribble(&c, random)
			_, _ = terminal.Write(painter.Append([]byte("\x1b[m\x1b[2;2H"), &c))
			for i, cell := range c.Cells {
				if shown := terminal.CellAt(i%c.Width, i/c.Width); !shows(shown, cell, c.Depth) {
					t.Fatalf("seed %d, frame %d: cell %d is %+v for %+v", seed, frame, i, shown, cell)
				}
			}
		}
	}
}

func TestWideAndJoinedCharactersKeepTheirCells(t *testing.T) {
	words := []string{"王伟", "a", "José", "e\u0301", "👍🏽", "❤️", "👩\u200d👩\u200d👧", "🇺🇦", "  "}
	for seed := range uint64(40) {
		random, terminal := rand.New(rand.NewPCG(seed, 0)), vt.NewEmulator(12, 2)
		c, painter, fresh := Canvas{Depth: Depth(seed % 4)}, Painter{}, vt.NewEmulator(12, 2)
		c.Resize(12, 2)
		c.Fill(Black)
		for frame := range 60 {
			c.Text(random.IntN(14)-2, random.IntN(2), words[random.IntN(len(words))], Text, Panel)
			_, _ = terminal.Write(painter.Append(nil, &c))
			_, _ = fresh.Write(new(Painter).Append([]byte(ansi.EraseEntireScreen), &c))
			if terminal.String() != fresh.String() {
				t.Fatalf("seed %d, frame %d: shows\n%s\nfor\n%s", seed, frame, terminal, fresh)
			}
		}
	}
}

func TestTextIsShownAsTypedOrMadeHarmless(t *testing.T) {
	for typed, want := range map[string]string{
		"王伟|": "王伟|", "a👩\u200d👩\u200d👧|": "a👩\u200d👩\u200d👧|", "❤️|": "❤️|",
		"\u0301a\x1b[2J\u202e\xff|": "a?|", "1234567王": "1234567",
		"\u0600a|": "|", "é" + strings.Repeat("\u0301", 40) + "|": "?|",
	} {
		c, terminal := Canvas{}, vt.NewEmulator(8, 1)
		c.Resize(8, 1)
		c.Fill(Black)
		end := c.Text(0, 0, typed, Text, Black)
		_, _ = terminal.Write(new(Painter).Append(nil, &c))
		if got := strings.TrimSpace(terminal.String()); got != want || end != Width(typed) {
			t.Errorf("%q is shown as %q, and ends at %d", typed, got, end)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{
		"abcde": "abcde", "abcdef": "abcd…", "a王伟王": "a王…", "محمد علي\u200e": "محمد…\u200e",
	} {
		if got := Shorten(text, 5); got != want {
			t.Errorf("%q is shortened to %q", text, got)
		}
	}
}

func TestNothingFitsInNoCells(t *testing.T) {
	if got := Shorten("", -1) + Shorten("ann", -1) + Shorten("ann", 0); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestAClusterKeepsItsTextWhileOthersComeAndGo(t *testing.T) {
	c, painter := Canvas{}, Painter{}
	c.Resize(4, 1)
	c.Text(0, 0, "❤️", Text, Black)
	for r := range rune(2 * maxClusters) {
		c.Text(2, 0, string('一'+r), Text, Black)
		painter.Append(nil, &c)
	}
	painter.Forget()
	if sent := string(painter.Append(nil, &c)); !strings.Contains(sent, "❤️") || len(c.clusters) > maxClusters {
		t.Errorf("sent %q, and keeps %d clusters", sent, len(c.clusters))
	}
}

func TestAFrameCostsOnlyWhatChanged(t *testing.T) {
	c, painter := Canvas{Depth: Colors256}, Painter{}
	c.Resize(20, 3)
	c.Fill(Black)
	whole := string(painter.Append(nil, &c))
	for _, step := range []struct {
		what string
		draw func()
		want string
	}{
		{"nothing", func() {}, ""},
		{"a colour that only differs at other depths", func() { c.Pixel(0, 0, Color{R: 1, Xterm: Black.Xterm}) }, ""},
		{"pixels above and below", func() { c.Pixel(2, 3, Text); c.Pixel(4, 2, Text); c.Pixel(15, 3, Text) },
			"\x1b[2;3H\x1b[38;5;255;48;5;16m▄ ▀\x1b[10C▄"},
		{"all, once forgotten", func() { c.Fill(Black); painter.Forget() }, whole},
	} {
		step.draw()
		if string(painter.Append(nil, &c)) != step.want {
			t.Errorf("%s is not sent as %q", step.what, step.want)
		}
	}
}

func TestWithoutColoursPixelsAreShadesAndEdgesAreHalfBlocks(t *testing.T) {
	c := Canvas{Width: 7, Height: 1}
	for _, inks := range [][2]uint8{{0, 0}, {1, 0}, {2, 2}, {1, 3}, {4, 9}, {4, 0}, {1, 4}} {
		c.Cells = append(c.Cells, Cell{0, Color{Ink: inks[0]}, Color{Ink: inks[1]}})
	}
	if got := ansi.Strip(string(new(Painter).Append(nil, &c))); got != " ░▒▓█▀▄" {
		t.Errorf("got %q", got)
	}
}

func TestEveryRuneIsSentAsOneCellOfText(t *testing.T) {
	var painter Painter
	for r := range rune(0x20000) {
		sent := string(painter.printable(r))
		if ansi.StringWidth("a"+sent+sent+"a") != 4 || strings.ContainsFunc(sent, unicode.IsControl) {
			t.Errorf("%U is sent as %q", r, sent)
		}
	}
}

func TestPaintingDoesNotAllocate(t *testing.T) {
	c, painter := Canvas{Depth: TrueColor}, Painter{}
	c.Resize(40, 12)
	c.Text(0, 0, "é漢●", Text, Panel)
	frame := painter.Append(nil, &c)
	if n := testing.AllocsPerRun(10, func() { painter.Forget(); frame = painter.Append(frame[:0], &c) }); n > 0 {
		t.Errorf("%v allocations a frame", n)
	}
}
