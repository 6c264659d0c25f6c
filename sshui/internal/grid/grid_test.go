package grid

import (
	"strings"
	"testing"
)

// paint returns the frame that shows rows, on a terminal whose own style is in force.
func paint(p *Painter, rows ...[]Cell) string {
	p.Begin(nil, Style{})
	for y, row := range rows {
		p.Row(y, row)
	}
	frame, _ := p.End()
	return strings.ReplaceAll(string(frame), "\x1b", "^")
}

func text(s string) (row []Cell) {
	for _, r := range s {
		row = append(row, Cell{Rune: r})
	}
	return row
}

func TestPixelsArePaintedColourByColour(t *testing.T) {
	red, blue := Basic(1), Basic(4)
	row := []Cell{Pixels(red, red), Pixels(red, red), Pixels(blue, blue)}
	var p Painter
	p.Reset(2, Cell{})
	if got, want := paint(&p, row, row), "^[H^[41m  ^[2H  ^[1;3H^[44m ^[2;3H "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheCursorIsPlacedAfreshAfterACharacterOfDoubtfulWidth(t *testing.T) {
	var p Painter
	p.Reset(1, Blank)
	if got, want := paint(&p, text("a      ●      b")), "^[Ha^[6C●^[1;15Hb"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAClusterIsErasedAsFarAsItMayReachAndOtherwiseLeftAlone(t *testing.T) {
	row := func(before, after string) []Cell {
		return append(append(text(before), Cluster("👍🏽", 4, Style{}), Covered), text(after)...)
	}
	var p Painter
	p.Reset(1, Blank)
	paint(&p, row("a", "bcd"))
	if got, want := paint(&p, row("A", "Bcd")), "^[HA^[2CB"; got != want {
		t.Errorf("changes around it: got %q, want %q", got, want)
	}
	if got, want := paint(&p, text("A  Bcd")), "^[1;2H^[4X  Bc"; got != want {
		t.Errorf("taking it away: got %q, want %q", got, want)
	}
}

func TestAStyleIsReadAsItIsWritten(t *testing.T) {
	styles := []Style{
		{}, {Attrs: Inverse}, {Attrs: 1<<1 | 1<<2 | 1<<4, Fg: Indexed(166)}, {Fg: Basic(3), Bg: Basic(12)},
		{Fg: Basic(9)}, {Bg: RGB(0, 20, 255)}, {Fg: RGB(1, 2, 3), Bg: Indexed(0)},
	}
	for _, from := range styles {
		for _, to := range styles {
			pen, read := from, from
			if sent := string(pen.Change(nil, to)); sent != "" {
				read.Apply(sent[len("\x1b[") : len(sent)-1])
			}
			if pen != to || read != to {
				t.Errorf("from %v to %v leaves %v, and is read as %v", from, to, pen, read)
			}
		}
	}
}

func TestApplyTurnsOffAndSkipsWhatItDoesNotKnow(t *testing.T) {
	for parameters, want := range map[string]Style{
		"1;2;4;22": {Attrs: 1 << 4}, "31;42;39;49": {}, "11;4:3;999;7": {Attrs: Inverse}, "1;": {},
	} {
		var got Style
		got.Apply(parameters)
		if got != want {
			t.Errorf("%s is read as %v", parameters, got)
		}
	}
}
