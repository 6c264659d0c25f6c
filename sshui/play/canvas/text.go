package canvas

import (
	"hash/maphash"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"sallyport/protocol/names"
)

// A character that is two cells wide, or made of several runes, is a cluster. Its cell holds a hash of it, with a bit
// that no rune has, and the canvas keeps its text.
const (
	clusterBit rune = 1 << 30
	wideBit    rune = 1 << 29
	// rightHalf is in the cell after a wide cluster.
	rightHalf = clusterBit - 1

	maxClusterBytes = 64 // the longest emoji take 35
	// Beyond maxClusters, the texts of those that no cell holds are dropped.
	maxClusters = 1024
)

var clusterSeed = maphash.MakeSeed()

// nextCharacter splits the first character off text, and returns the cells that it takes. A left-to-right mark goes
// with the character before it.
func nextCharacter(text string) (character, rest string, width int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], text[1:], 1
	}
	characters := displaywidth.StringGraphemes(text)
	characters.Next()
	rest = strings.TrimPrefix(text[len(characters.Value()):], "\u200e")
	if characters.Width() == 0 || !harmless(characters.Value()) {
		return "?", rest, 1
	}
	return text[:len(text)-len(rest)], rest, characters.Width()
}

// harmless reports whether a character does nothing but show. Flags of regions are spelt with tags.
func harmless(character string) bool {
	return len(character) <= maxClusterBytes && utf8.ValidString(character) &&
		!strings.ContainsFunc(character, func(r rune) bool {
			return !unicode.IsPrint(r) && !unicode.In(r, unicode.Join_Control, unicode.Other_Grapheme_Extend)
		})
}

// Text writes from a cell on, and returns the column after it. A wide character takes two cells.
func (c *Canvas) Text(x, y int, text string, ink, paper Color) int {
	for text != "" {
		character, rest, width := nextCharacter(text)
		c.set(x, y, Cell{c.runeFor(character, width), ink, paper})
		if width == 2 {
			c.set(x+1, y, Cell{rightHalf, ink, paper})
		}
		x, text = x+width, rest
	}
	return x
}

func (c *Canvas) set(x, y int, cell Cell) {
	if x >= 0 && y >= 0 && x < c.Width && y < c.Height {
		c.Cells[y*c.Width+x] = cell
	}
}

func (c *Canvas) runeFor(character string, width int) rune {
	r, size := utf8.DecodeRuneInString(character)
	if size == len(character) && width == 1 {
		return r
	}
	r = clusterBit | rune(maphash.String(clusterSeed, character))&(wideBit-1)
	if width == 2 {
		r |= wideBit
	}
	if c.clusters == nil {
		c.clusters = map[rune]string{}
	}
	c.clusters[r] = character
	return r
}

// pruneClusters forgets the text of those that no cell holds, once there are too many.
func (c *Canvas) pruneClusters() {
	if len(c.clusters) <= maxClusters {
		return
	}
	held := map[rune]string{}
	for _, cell := range c.Cells {
		if cell.Rune > rightHalf {
			held[cell.Rune] = c.clusters[cell.Rune]
		}
	}
	c.clusters = held
}

// Centered writes text about column x.
func (c *Canvas) Centered(x, y int, text string, ink, paper Color) {
	c.Text(x-Width(text)/2, y, text, ink, paper)
}

// Width returns how many cells Text gives to text.
func Width(text string) (cells int) {
	for text != "" {
		_, rest, width := nextCharacter(text)
		cells, text = cells+width, rest
	}
	return cells
}

// Shorten returns text if it fits into so many cells, and otherwise its start and an ellipsis.
func Shorten(text string, cells int) string {
	if cells < 1 {
		return ""
	}
	if Width(text) <= cells {
		return text
	}
	for left := text; ; {
		_, rest, width := nextCharacter(left)
		if cells -= width; cells < 1 {
			return names.Isolate(text[:len(text)-len(left)] + "…")
		}
		left = rest
	}
}
