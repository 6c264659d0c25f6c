package arenas

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes is the longest text that Parse reads: the largest grid, and fifteen times as much for comments.
const maxFileBytes = 16 * MaxSide * MaxSide

// Parse reads and checks an arena in the format of docs/arenas.md. An error has the form "filename:line:column: cause".
func Parse(filename string, text []byte) (*Arena, error) {
	if len(text) > maxFileBytes {
		return nil, position{filename, 1, 1}.errorf("the file is too large: the limit is %d bytes", maxFileBytes)
	}
	a := &Arena{Source: decode(text)}
	lines, end := split(filename, a.Source)

	keys := 0
	for keys < len(lines) && lines[keys].isKey() {
		keys++
	}
	if err := a.readHeader(filename, lines[:keys]); err != nil {
		return nil, err
	}
	rows := Grid(lines[keys:])
	if len(rows) == 0 {
		return nil, end.errorf("the file has no grid")
	}
	steps := []func(Grid) error{a.checkCharacters, a.readGrid, a.checkBorder, a.checkSpawns, a.checkReach}
	if format, has := formats[a.Game]; has {
		steps = append(steps[:1], func(g Grid) error { return format.Read(a, g) })
		a.Players = cmp.Or(a.Players, maxPlayers)
	}
	for _, step := range steps {
		if err := step(rows); err != nil {
			return nil, err
		}
	}
	if a.Players == 0 {
		a.Players = min(len(a.Spawns), maxPlayers)
	}
	return a, nil
}

// decode returns text as UTF-8, without a byte order mark. PowerShell writes UTF-16 when a command's output is sent to
// a file.
func decode(text []byte) string {
	decoded, _, _ := transform.Bytes(encodings.BOMOverride(transform.Nop), text) // what is broken becomes U+FFFD
	// The odd byte that `echo >>` adds to UTF-16 has become U+FFFD too, and is dropped.
	return strings.TrimSuffix(string(decoded), "\uFFFD")
}

// A position is a place in a file, counted from 1 as editors do.
type position struct {
	file         string
	line, column int
}

func (p position) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d:%d: %s", p.file, p.line, p.column, fmt.Sprintf(format, args...))
}

// A line is what is left of a line of the file without its comment and the spaces at its ends.
type line struct {
	position
	text string
}

// at returns where byte n of l is.
func (l line) at(n int) position {
	l.column += utf8.RuneCountInString(l.text[:n])
	return l.position
}

// after returns what follows the first n bytes of l and any spaces behind them.
func (l line) after(n int) line {
	rest := strings.TrimLeftFunc(l.text[n:], unicode.IsSpace)
	return line{l.at(len(l.text) - len(rest)), rest}
}

// isKey tells "key: value" from a row of the grid that has a colon by mistake: a row starts with a cell's mark, and a
// key with a letter.
func (l line) isKey() bool {
	_, startsWithCell := cellOf[rune(l.text[0])]
	return strings.Contains(l.text, ":") && (!startsWithCell || unicode.IsLetter(rune(l.text[0])))
}

// split returns the lines that have more than spaces and a comment, and where the file ends.
func split(filename, text string) (lines []line, end position) {
	end = position{filename, 0, 1}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for raw := range strings.SplitSeq(text, "\n") {
		end.line++
		raw, _, _ = strings.Cut(raw, "//")
		raw = strings.TrimRightFunc(raw, unicode.IsSpace)
		if raw != "" {
			lines = append(lines, line{end, raw}.after(0))
		}
	}
	return lines, end
}
