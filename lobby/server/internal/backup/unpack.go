package backup

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sallyport/lobby/store"
)

// Contents are what a backup has, by their names within a data directory. Each list is in order.
type Contents struct {
	Files, folders []string

	top string // the folder in the tar that is the data directory
}

// Check reads all of a backup, and returns why it could not be restored.
func Check(source io.Reader) (*Contents, error) {
	dir, err := os.MkdirTemp("", "backup")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	scratch, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	return unpack(source, scratch, func(name string) bool { return path.Base(name) == store.FileName })
}

// unpack writes the files of a backup that are wanted into an empty folder, and checks the store among them.
func unpack(source io.Reader, into *os.Root, wanted func(name string) bool) (*Contents, error) {
	files, folders := map[string]bool{}, map[string]bool{}
	err := read(source, func(e entry, content io.Reader) error {
		folder := e.name
		switch {
		case isIgnored(path.Base(e.name)):
			return nil
		case !e.isFolder:
			files[e.name], folder = true, path.Dir(e.name)
		}
		for ; folder != "." && len(folders) <= maxEntries; folder = path.Dir(folder) {
			folders[folder] = true
		}
		switch {
		case len(folders) > maxEntries:
			return fmt.Errorf("it has more than %d folders, which no backup does", maxEntries)
		case e.isFolder || !wanted(e.name):
			return nil
		}
		return writeFile(into, e, content)
	})
	if err != nil {
		return nil, err
	}
	c, err := contentsOf(files, folders)
	if err != nil {
		return nil, err
	}
	err = store.Check(filepath.Join(into.Name(), c.top, store.FileName))
	if err != nil {
		return nil, fmt.Errorf("its store cannot be used: %w", err)
	}
	return c, nil
}

// isIgnored reports whether a file was added to a tar by macOS, or is made by a server for itself.
func isIgnored(name string) bool {
	return name == store.LockName || name == ".DS_Store" || strings.HasPrefix(name, "._")
}

// writeFile lets a later file of the same name win, as tar does. It keeps the time, by which the history is in order.
func writeFile(into *os.Root, e entry, content io.Reader) error {
	err := into.MkdirAll(path.Dir(e.name), folderMode)
	if err != nil {
		return err
	}
	file, err := into.OpenFile(e.name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err == nil {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		return err
	}
	return into.Chtimes(e.name, e.written, e.written)
}

// contentsOf takes the folder with the uppermost store for the data directory.
func contentsOf(files, folders map[string]bool) (*Contents, error) {
	names := slices.Sorted(maps.Keys(files))
	stores := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return path.Base(name) != store.FileName })
	if len(stores) == 0 {
		return nil, errors.New("it has no " + store.FileName + ", so it is no backup of a server, or only a part of one")
	}
	uppermost := slices.MinFunc(stores, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	c := &Contents{top: strings.TrimSuffix(uppermost, store.FileName)}
	for _, name := range names {
		within, isWithin := strings.CutPrefix(name, c.top)
		switch {
		case !isWithin:
			return nil, fmt.Errorf("it has %.80q outside %.80q, the folder with its store", name, c.top)
		case folders[name]:
			return nil, fmt.Errorf("it has %.80q both as a file and as a folder", name)
		}
		c.Files = append(c.Files, within)
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if within, isWithin := strings.CutPrefix(name, c.top); isWithin {
			c.folders = append(c.folders, within)
		}
	}
	return c, nil
}
