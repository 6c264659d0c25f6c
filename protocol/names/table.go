package names

import (
	"strings"
	"text/tabwriter"

	"github.com/clipperhouse/displaywidth"
	"golang.org/x/text/unicode/bidi"

	"sallyport/protocol/lazy"
)

// leftToRightMark is invisible, and ends a run of right-to-left text.
const leftToRightMark = "\u200e"

// Isolate keeps right-to-left text from taking the numbers and names that follow it along, in a terminal that reorders.
func Isolate(text string) string {
	rightToLeft := strings.ContainsFunc(text, func(r rune) bool {
		properties, _ := bidi.LookupRune(r)
		return properties.Class() == bidi.R || properties.Class() == bidi.AL
	})
	if rightToLeft && !strings.HasSuffix(text, leftToRightMark) {
		return text + leftToRightMark
	}
	return text
}

// Table turns the tabs in text into columns, two spaces apart, by the cells that a terminal gives each character.
func Table(text string) string {
	// A tabwriter counts runes. So it is given as many runes as each cell is wide, and the cell is put back afterwards.
	var cells []string
	text = foreignCell().ReplaceAllStringFunc(text, func(cell string) string {
		cells = append(cells, cell)
		return strings.Repeat("\x00", max(displaywidth.String(cell), 1))
	})
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	_, _ = columns.Write([]byte(text)) // a Builder takes everything
	_ = columns.Flush()
	return standIn().ReplaceAllStringFunc(table.String(), func(string) (cell string) {
		cell, cells = cells[0], cells[1:]
		return cell
	})
}

var (
	foreignCell = lazy.Regexp(`[^\t\n]*[^\x01-\x7f][^\t\n]*`)
	standIn     = lazy.Regexp(`\x00+`)
)
