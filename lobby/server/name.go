package server

import (
	"cmp"
	"regexp"
	"strings"
)

// A programName is the name that Main was given. Kong passes it to the hooks and commands that ask for it.
type programName string

// nameless replaces a name of which nothing can be used.
const nameless = "game"

var (
	plainName     = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.-]*$`)
	nameWord      = regexp.MustCompile(`[\pL\pM\pN]+`)
	notInVariable = regexp.MustCompile(`\W`)
)

// fileName returns a program's name in a form that needs no quotes, for its data directory and its usage.
func fileName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return cmp.Or(strings.Join(nameWord.FindAllString(strings.ToLower(name), -1), "-"), nameless)
}

// variablePrefix returns what begins a program's environment variables. A shell takes only ASCII letters, digits and
// underscores in the name of a variable, and no digit first.
func variablePrefix(name string) string {
	prefix := notInVariable.ReplaceAllString(fileName(name), "_")
	switch {
	case strings.Trim(prefix, "_") == "":
		prefix = nameless
	case prefix[0] >= '0' && prefix[0] <= '9':
		prefix = nameless + "_" + prefix
	}
	return strings.ToUpper(prefix)
}
