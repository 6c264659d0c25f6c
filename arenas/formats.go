package arenas

import (
	"embed"
	"io/fs"
	"slices"
)

// A Format is how a game's arenas are drawn, if not with the usual legend. The "key: value" lines are the same in every
// format.
type Format struct {
	Marks  string // the characters of its grid
	Advice string // for somebody who has used another character
	// Read fills in the size, the Cells and Own from a grid that has only Marks, or says what is wrong with the grid.
	Read func(a *Arena, g Grid) error
}

var (
	formats = map[string]Format{} // by game
	builtin []*Arena
)

// Register gives a game a format of its own. Call it from an init function.
func Register(game string, format Format) { formats[game] = format }

// AddBuiltin adds files to the built-in arenas, and panics if any is faulty. Call it from an init function.
func AddBuiltin(files fs.FS, paths ...string) {
	for _, path := range paths {
		text, _ := fs.ReadFile(files, path) // Parse refuses an empty text
		builtin = append(builtin, mustParse(path, text))
	}
}

//go:embed builtin
var usualFiles embed.FS

func init() {
	AddBuiltin(usualFiles, "builtin/courtyard.arena", "builtin/bazaar.arena", "builtin/warehouse.arena")
}

// Builtin returns the arenas that the program has without any folder, in the order of the rotation. The slice is the
// caller's to change.
func Builtin() []*Arena { return slices.Clone(builtin) }

func mustParse(filename string, text []byte) *Arena {
	a, err := Parse(filename, text)
	if err != nil {
		panic(err)
	}
	return a
}
