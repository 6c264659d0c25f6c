package draw

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

func TestDifferencesAddUpToTheWholeFrame(t *testing.T) {
	const width, height = 24, 4
	pieces := []string{
		"a", "bc", " ", "      ", "名", "█", "❤️", "👨\u200d👩\u200d👧", "│", Good("ok"), Token(2, "3"), Quiet("前 x"),
	}
	random := rand.New(rand.NewPCG(1, 2))
	live := vt.NewEmulator(width, height)
	painter, block := NewPainter(live), Box(nil, width, height)
	for range 500 {
		y := random.IntN(height)
		line := []string{between(block[y], 0, random.IntN(width), "")}
		for range random.IntN(6) {
			line = append(line, pieces[random.IntN(len(pieces))])
		}
		block[y] = Fit(strings.Join(line, ""), width)
		painter.Paint(block)

		whole := vt.NewEmulator(width, height)
		_, _ = whole.WriteString(strings.Join(block, "\r\n"))
		if live.Render() != whole.Render() {
			t.Fatalf("got\n%q\nwant\n%q", live.Render(), whole.Render())
		}
	}
}

func TestPainterSendsOnlyChangedCellsAndNoForeignCodes(t *testing.T) {
	var sent bytes.Buffer
	painter := NewPainter(&sent)
	painter.Paint([]string{"9:58 left"})
	sent.Reset()
	painter.Paint([]string{"9:57\x1b]52;c;eA==\a\x1b[2J\r left"})
	if want := "\x1b[1;4H7"; sent.String() != want {
		t.Errorf("sent %q, want %q", sent.String(), want)
	}
}

func TestPainterSendsNamesWholeAndPutsTheNextColumnInItsPlace(t *testing.T) {
	for _, name := range []string{"王伟", "محمد\u200e", "अनिल", "❤️ Mia", "👨\u200d👩\u200d👧", "1️⃣", "می\u200cخواهم\u200e"} {
		var sent bytes.Buffer
		painter := NewPainter(&sent)
		painter.Paint([]string{"somebody else 7"})
		painter.Paint([]string{Fit(name, 14) + "7"})
		if !strings.Contains(ansi.Strip(sent.String()), name) || !strings.HasSuffix(sent.String(), "\x1b[1;15H7") {
			t.Errorf("%s was sent as %q", name, sent.String())
		}
		sent.Reset()
		painter.Paint([]string{Fit(name, 14) + "8"})
		if sent.String() != "\x1b[1;15H8" {
			t.Errorf("a new score beside %s was sent as %q", name, sent.String())
		}
	}
}

func TestWhatIsCutKeepsItsWidthAndDirection(t *testing.T) {
	line := "a" + Good("王伟1️⃣") + "❤️محمد\u200e 12"
	for width := range Width(line) {
		if got := Fit(line, width); Width(got) != width {
			t.Errorf("%q is not %d wide", got, width)
		}
		if got := Over([]string{line}, []string{spaces(width)})[0]; Width(got) != Width(line) {
			t.Errorf("a box of %d leaves %q", width, got)
		}
	}
	if got, want := Fit("محمد\u200e", 3), "مح…\u200e"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLargeLettersAllDiffer(t *testing.T) {
	seen := map[string]rune{strings.Join(Large(" "), "\n"): ' '}
	for _, r := range "ACDEFHJKMNPQRTVWXY23456789O" {
		picture := strings.Join(Large(string(r)), "\n")
		if other, ok := seen[picture]; ok {
			t.Errorf("%q looks like %q", r, other)
		}
		seen[picture] = r
	}
}

func TestQRCodeScans(t *testing.T) {
	zbar, err := exec.LookPath("zbarimg")
	if err != nil {
		t.Skip("needs zbarimg, from zbar-tools")
	}
	const link, scale = "https://a-rather-long-name.games.example.org/room/K7QX2", 6
	for _, inverted := range []bool{false, true} { // light text on dark, and dark text on light
		lines := QR(link, 80, 20, inverted)
		picture := image.NewGray(image.Rect(0, 0, Width(lines[0])*scale, 2*len(lines)*scale))
		for y := range picture.Rect.Dy() {
			row := []rune(ansi.Strip(lines[y/scale/2]))
			for x := range picture.Rect.Dx() {
				if inked := strings.ContainsRune([]string{"▀█", "▄█"}[y/scale%2], row[x/scale]); inked != inverted {
					picture.Set(x, y, color.White)
				}
			}
		}
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			t.Fatal(err)
		}
		file := filepath.Join(t.TempDir(), "qr.png")
		if err := os.WriteFile(file, encoded.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := exec.Command(zbar, "--quiet", "--raw", "--nodbus", file).Output(); string(got) != link+"\n" {
			t.Errorf("inverted %v: read %q, %v", inverted, got, err)
		}
	}
}
