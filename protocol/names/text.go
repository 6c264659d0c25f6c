package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sallyport/protocol/lazy"
)

// Shows reports whether a character does nothing but show, or change how its neighbours do. One that is newer than Go's
// tables is taken to show, since Unicode has set ranges aside for those that will not.
func Shows(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= ' ' && r != unicode.MaxASCII
	}
	return affectsSpelling(r) || !invisible(r) && r != utf8.RuneError &&
		!unicode.In(r, unicode.Cc, unicode.Cs, unicode.Co, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

func invisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// affectsSpelling reports whether an invisible character changes how its neighbours look. Persian and the scripts of
// India spell with joiners, and so do many emoji.
func affectsSpelling(r rune) bool {
	return unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
}

// regionsFlag is a flag such as Scotland's, which is spelt with tags. Anywhere else, tags would be hidden text.
var regionsFlag = lazy.Regexp(`^\x{1F3F4}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{3,6}\x{E007F}`)

// Mend returns text with what replace gives for each character that does not show. A negative rune drops it.
func Mend(text string, replace func(rune) rune) string {
	flagEnd, at := 0, 0
	return strings.Map(func(r rune) rune {
		if r == '🏴' {
			flagEnd = at + len(regionsFlag().FindString(text[at:]))
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		if at += size; at <= flagEnd || Shows(r) {
			return r
		}
		return replace(r)
	}, text)
}

// OneLine drops from a message what cannot be seen, and makes a space of whatever could move a cursor or break a line.
func OneLine(message string) string {
	return strings.Join(strings.Fields(Mend(message, func(r rune) rune {
		if invisible(r) {
			return -1
		}
		return ' '
	})), " ")
}
