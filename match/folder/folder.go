// Package folder is the files of a game that is written in JavaScript, as they are read from a directory or a tar. It
// runs none of them.
package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"sallyport/arenas/userfile"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sallyport/protocol/lazy"
)

// The two files that every game has.
const (
	Rules = "rules.js"
	Page  = "page.js"
)

// The limits of a game. A server keeps its games in memory.
const (
	MaxBytes     = 8 << 20
	maxFiles     = 500
	maxPathBytes = 200
)

// A Folder is a game's files, which never change.
type Folder struct {
	Name    string            // of the game's mode
	Files   map[string][]byte // by their paths, which have slashes
	Version string            // a hash of the name and the files
	Played  atomic.Bool       // a match has been played with it, so a replay may need it

	bytes int
}

var (
	validName    = lazy.Regexp(`^[a-z0-9][a-z0-9_-]{0,23}$`)
	privateKey   = lazy.Regexp(`-----BEGIN [A-Z ]*PRIVATE KEY-----`)
	validVersion = lazy.Regexp(`^[0-9a-f]{20}$`)
)

// IsVersion reports whether some text could be a Folder's Version.
func IsVersion(text string) bool { return validVersion().MatchString(text) }

// NameOf returns a game's name, given the name of its folder.
func NameOf(folder string) (string, error) {
	name := strings.ToLower(folder)
	if !validName().MatchString(name) {
		return "", fmt.Errorf("a game is named after its folder, and %.40q will not do: "+
			"take up to 24 of the letters a to z, digits and dashes", folder)
	}
	return name, nil
}

// Read reads a game's directory.
func Read(dir string) (*Folder, error) {
	whole, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(whole); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no folder %s", dir)
	}
	return ReadFS(filepath.Base(whole), os.DirFS(whole))
}

// ReadFS reads a game's files. name is the name of their folder.
func ReadFS(name string, files fs.FS) (*Folder, error) {
	f := &Folder{Files: map[string][]byte{}}
	err := Walk(files, func(file string, entry fs.DirEntry) error {
		if !entry.Type().IsRegular() { // anybody can fetch a game's files, and a link may lead anywhere
			return errLink(file)
		}
		content, err := files.Open(file)
		if err != nil {
			return err
		}
		defer content.Close()
		return f.add(file, content)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f.finish(name)
}

// Walk calls visit for each file in a game's folder, except for clutter such as .git.
func Walk(files fs.FS, visit func(file string, entry fs.DirEntry) error) error {
	return fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		switch clutter := file != "." && userfile.IsClutter(path.Base(file)); {
		case err != nil:
			return err
		case clutter && entry.IsDir():
			return fs.SkipDir
		case clutter || entry.IsDir():
			return nil
		}
		return visit(file, entry)
	})
}

func errLink(file string) error {
	return fmt.Errorf("%.80q is a link or a device, and a game has only plain files", file)
}

func errName(file string) error { return fmt.Errorf("%.80q cannot be the name of a game's file", file) }

// add reads a file. In a tar its path still begins with the game's folder, so finish checks the path's exact length.
func (f *Folder) add(file string, from io.Reader) error {
	written, err := io.ReadAll(io.LimitReader(from, int64(MaxBytes-f.bytes+1)))
	content := written
	if slices.Contains([]string{".js", ".mjs", ".json", ".css"}, path.Ext(file)) {
		content, _, _ = transform.Bytes(textunicode.BOMOverride(transform.Nop), written) // what is broken becomes U+FFFD
		// A second mark would be taken off when the stored file is read, and so change the version.
		content = bytes.TrimLeft(content, "\ufeff")
	}
	f.bytes += max(len(written), len(content)) // UTF-16 can grow as it becomes UTF-8, which is what is stored
	switch {
	case err != nil:
		return err
	case f.bytes > MaxBytes:
		return fmt.Errorf("with %.80q it is larger than the %d MB that a game can be", file, MaxBytes>>20)
	case len(f.Files) == maxFiles:
		return fmt.Errorf("it has more than the %d files that a game can have", maxFiles)
	case strings.ContainsFunc(file, unicode.IsControl) || strings.Contains(file, `\`) || len(file) > 2*maxPathBytes:
		return errName(file)
	case path.Base(file) == "store.db" || privateKey().Match(content):
		return fmt.Errorf("%.80q is a key or a server's data, and anybody can fetch a game's files: move it out", file)
	}
	f.Files[file] = content
	return nil
}

// finish gives the folder its name and its version.
func (f *Folder) finish(folder string) (_ *Folder, err error) {
	for _, needed := range []string{Rules, Page} {
		if _, has := f.Files[needed]; !has {
			return nil, fmt.Errorf("%s: %w", folder, f.errMissing(needed))
		}
	}
	f.Name, err = NameOf(folder)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", f.Name)
	for _, file := range slices.Sorted(maps.Keys(f.Files)) {
		if len(file) > maxPathBytes {
			return nil, fmt.Errorf("%s: %w", folder, errName(file))
		}
		fmt.Fprintf(sum, "%q %d ", file, len(f.Files[file]))
		sum.Write(f.Files[file])
	}
	f.Version = hex.EncodeToString(sum.Sum(nil)[:10])
	return f, nil
}

func (f *Folder) errMissing(needed string) error {
	for _, file := range slices.Sorted(maps.Keys(f.Files)) {
		if strings.HasPrefix(strings.ToLower(file), needed) { // Rules.js, or rules.js.txt as Notepad saves it
			return fmt.Errorf("a game needs a file called %s: rename %q", needed, file)
		}
	}
	return errors.New("a game needs a file called " + needed)
}

// Picture returns the name of the file that stands for the game in a list, or nothing.
func (f *Folder) Picture() string {
	for _, name := range []string{"picture.svg", "picture.png", "picture.jpg", "picture.webp"} {
		if f.Files[name] != nil {
			return name
		}
	}
	return ""
}

// Size returns how many bytes its files have.
func (f *Folder) Size() int { return f.bytes }
