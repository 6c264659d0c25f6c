// Package plain makes other people's text harmless to terminals and logs.
package plain

import (
	"strings"
	"unicode"
)

// Text returns s as one line that can only be read: escape codes, line breaks, direction marks, other invisible
// characters and broken UTF-8 each become a question mark. The two joiners, which some scripts spell with, stay.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || !unicode.IsPrint(r) && !unicode.Is(unicode.Join_Control, r) {
			return '?'
		}
		return r
	}, s)
}

// Clip is Text, cut to at most limit characters and an ellipsis.
func Clip(s string, limit int) string {
	for i := range s {
		if limit == 0 {
			return Text(s[:i]) + "..."
		}
		limit--
	}
	return Text(s)
}
