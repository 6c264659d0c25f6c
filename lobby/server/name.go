package server

import (
	"cmp"
	"strings"
	"unicode"

	"sallyport/protocol/lazy"
)

// A programName is the name that Main was given. Kong passes it to the hooks and commands that ask for it.
type programName string

// nameless replaces a name of which nothing can be used.
const nameless = "game"

var notInVariable = lazy.Regexp(`\W`)

// fileName returns a program's name in a form that needs no quotes, for its data directory and its usage.
func fileName(name string) string {
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }
	needsQuotes := func(r rune) bool { return separates(r) && !strings.ContainsRune("_.-", r) }
	if name != "" && name[0] != '.' && name[0] != '-' && !strings.ContainsFunc(name, needsQuotes) {
		return name
	}
	return cmp.Or(strings.Join(strings.FieldsFunc(strings.ToLower(name), separates), "-"), nameless)
}

// variablePrefix returns what begins a program's environment variables. A shell takes only ASCII letters, digits and
// underscores in the name of a variable, and no digit first.
func variablePrefix(name string) string {
	prefix := notInVariable().ReplaceAllString(fileName(name), "_")
	switch {
	case strings.Trim(prefix, "_") == "":
		prefix = nameless
	case prefix[0] >= '0' && prefix[0] <= '9':
		prefix = nameless + "_" + prefix
	}
	return strings.ToUpper(prefix)
}
