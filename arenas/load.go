package arenas

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sallyport/arenas/userfile"
)

// maxArenas is the most arenas that Load returns, with the built-in arenas. A room can offer no more.
const maxArenas = 64

// ReadFile reads and checks an arena's file.
func ReadFile(path string) (*Arena, error) {
	text, err := userfile.ReadOnce(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Load returns the built-in arenas and, unless dir is empty, the arenas in dir, by file name. A file that cannot be
// used is left out, with an error in skipped; err is for a directory that cannot be read.
func Load(dir string) (all []*Arena, skipped []error, err error) {
	all = Builtin()
	if dir == "" {
		return all, nil, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if isClutter(path) {
			continue
		}
		a, err := ReadFile(path)
		switch {
		case err != nil:
		case slices.ContainsFunc(all, func(other *Arena) bool { return other.Name == a.Name }):
			err = fmt.Errorf(`%s: there is an arena called %s already: rename the file, or give it a "name:"`, path, a.Name)
		case len(all) == maxArenas:
			err = fmt.Errorf("%s: too many arenas: the limit is %d", path, maxArenas)
		default:
			all = append(all, a)
			continue
		}
		skipped = append(skipped, err)
	}
	return all, skipped, nil
}

// isClutter reports whether path is something that editors and systems leave in folders, or no plain file at all.
func isClutter(path string) bool {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	return name[0] == '.' || name[0] == '#' || strings.HasSuffix(name, "~") || err == nil && !info.Mode().IsRegular()
}
