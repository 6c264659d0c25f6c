package server

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"
)

// maxEdits is the most by which a misspelling differs from what was meant.
const maxEdits = 3

// nearest returns the name that typed is a misspelling of, or nothing. letters counts the letters of typed after
// a prefix that the names share, and at least half of these letters must be right.
func nearest(typed string, names []string, letters int) (meant string) {
	fewest := min(letters/2, maxEdits) + 1
	for _, name := range names {
		if edits := levenshtein.ComputeDistance(typed, name); edits < fewest {
			meant, fewest = name, edits
		}
	}
	return meant
}

// withSuggestion adds the nearest command or flag to kong's error for a word that it does not know. Kong's own
// suggestions leave out the commands once it has fallen back on the default, and are not the nearest only.
func withSuggestion(err error) error {
	failure, ok := errors.AsType[*kong.ParseError](err)
	isUnknown := strings.HasPrefix(err.Error(), "unknown flag") || strings.HasPrefix(err.Error(), "unexpected argument")
	if !ok || !isUnknown {
		return err
	}
	path := failure.Context.Path
	rest := path[len(path)-1].Remainder()
	if len(rest) == 0 {
		return err
	}
	typed, _, _ := strings.Cut(rest[0], "=")
	words := wordsAt(failure.Context)
	meant := words[nearest(strings.ToLower(typed), slices.Sorted(maps.Keys(words)), len(strings.TrimLeft(typed, "-")))]
	switch {
	case meant == "" || meant == typed:
		return err
	case strings.HasPrefix(typed, "-"):
		return fmt.Errorf("unknown flag %s, did you mean %q?", typed, meant)
	}
	return fmt.Errorf("unexpected argument %s, did you mean %q?", typed, meant)
}

// wordsAt returns the flags and commands that could follow what has been parsed, each with what must be typed for it:
// "verify" needs "replay verify".
func wordsAt(parsed *kong.Context) map[string]string {
	node, flags := parsed.Selected(), parsed.Flags()
	if node == nil || node == parsed.Model.DefaultCmd {
		node = parsed.Model.Node
	}
	if node.DefaultCmd != nil {
		flags = append(flags, node.DefaultCmd.Flags...)
	}
	words := map[string]string{}
	for _, flag := range flags {
		if !flag.Hidden {
			words["--"+flag.Name] = "--" + flag.Name
		}
	}
	for _, command := range node.Leaves(true) {
		for ; command != node; command = command.Parent {
			words[command.Name] = strings.TrimSpace(strings.TrimPrefix(command.Path(), node.Path()))
		}
	}
	return words
}
