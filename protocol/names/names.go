// Package names says what a player may be called, in any script, and when two names are the same. The rules come from
// the PRECIS Nickname profile (RFC 8266).
package names

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"
)

// The longest name: in characters as a reader counts them, and in bytes, which is enough for as many emoji with a skin
// tone.
const (
	MaxLength = 16
	MaxBytes  = 128
)

var (
	errEmpty    = errors.New("a name needs a character that can be seen")
	errLength   = fmt.Errorf("a name can have at most %d characters", MaxLength)
	errBytes    = fmt.Errorf("a name can take at most %d bytes, and some emoji take many", MaxBytes)
	errEncoding = errors.New("a name must be in UTF-8")
)

// Clean returns the name that was typed as it is kept and shown, or says why it cannot be a name. Invisible characters
// are dropped, except for the characters that emoji and some scripts are spelt with.
func Clean(typed string) (string, error) {
	if !utf8.ValidString(typed) {
		return "", errEncoding
	}
	name := without(typed, func(r rune) bool { return invisible(r) && !affectsSpelling(r) })
	// A joiner or a combining mark at the start would attach itself to whatever comes before the name.
	name = strings.TrimLeftFunc(norm.NFKC.String(name), func(r rune) bool {
		return r == ' ' || affectsSpelling(r) || unicode.IsMark(r)
	})
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == ' ' }), " ")
	seen := without(name, invisible)
	if strings.TrimSpace(seen) == "" {
		return "", errEmpty
	}
	if _, err := precis.Nickname.String(seen); err != nil {
		return "", refusedIn(seen)
	}
	switch {
	case Cut(name, MaxLength, len(name)) != name:
		return "", errLength
	case len(name) > MaxBytes:
		return "", errBytes
	}
	return name, nil
}

func invisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// affectsSpelling reports whether an invisible character changes how its neighbours look. The profile refuses such
// characters, but phones type them.
func affectsSpelling(r rune) bool {
	return unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
}

// without returns text less the characters for which drop is true.
func without(text string, drop func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(text, drop), "")
}

func refusedIn(name string) error {
	for _, r := range name {
		if _, err := precis.Nickname.String(string(r)); err != nil && r != ' ' {
			return fmt.Errorf("a name cannot have the character %U", r)
		}
	}
	return errors.New("a name cannot have those characters together")
}

// Key returns what is equal for all names that differ only in case, width, spacing or invisible characters.
func Key(name string) string {
	seen := without(name, invisible)
	if key, err := precis.Nickname.CompareKey(seen); err == nil {
		return key
	}
	return seen
}

// Same reports whether two names have the same Key.
func Same(a, b string) bool { return a == b || Key(a) == Key(b) }

// Cut returns as many whole characters of text as fit into both limits.
func Cut(text string, length, bytes int) string {
	end := 0
	for characters := graphemes.FromString(text); length > 0 && characters.Next() && characters.End() <= bytes; length-- {
		end = characters.End()
	}
	return text[:end]
}

// WithSuffix returns name with some ASCII after it, shortened if it must be.
func WithSuffix(name, suffix string) string {
	return Cut(name, MaxLength-len(suffix), MaxBytes-len(suffix)) + suffix
}

// Alias returns an ASCII name that stands in for a name, for clients that can show no other. An ASCII name is its own
// alias. The number tells apart names that have the same ASCII letters, or none.
func Alias(name string, number int) string {
	foreign := func(r rune) bool { return r > unicode.MaxASCII }
	if !strings.ContainsFunc(name, foreign) {
		return name
	}
	left := strings.Join(strings.Fields(without(norm.NFKD.String(name), foreign)), " ")
	if !strings.ContainsFunc(left, unicode.IsLetter) {
		left = "Player"
	}
	return WithSuffix(left, fmt.Sprint("-", number))
}
