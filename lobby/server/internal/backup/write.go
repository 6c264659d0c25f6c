// Package backup writes a data directory as a tar, and makes a data directory of such a tar again.
package backup

import (
	"archive/tar"
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"sallyport/arenas/userfile"
	"sallyport/lobby/store"
)

// Only the server's user may read its keys, or list its replays: a replay's name is all that it takes to watch it.
const fileMode, folderMode = 0o600, 0o700

// Write writes a store, and the files and folders with some names in its directory, as a tar. After a failure the tar
// has neither its store nor its end.
func Write(w io.Writer, from *store.Store, dir string, names []string) error {
	const packet = 32 << 10
	buffered := bufio.NewWriterSize(w, packet)
	archive := &writer{Writer: tar.NewWriter(buffered), dir: dir, added: map[string]bool{".": true}}
	for _, name := range names {
		err := archive.addKept(filepath.ToSlash(name), true)
		if err != nil {
			return err
		}
	}
	err := from.Backup(archive.add)
	if err != nil {
		return err
	}
	return errors.Join(archive.Close(), buffered.Flush())
}

type writer struct {
	*tar.Writer
	dir   string
	added map[string]bool
}

func (w *writer) addKept(name string, mayBeFolder bool) error {
	whole := filepath.Join(w.dir, name)
	info, err := os.Stat(whole)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case name == store.FileName, name == store.LockName: // the data directory may itself be the folder of arenas
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		content, err := userfile.Read(whole, maxFileBytes)
		if err != nil {
			return err
		}
		return w.add(store.File{Name: name, Written: info.ModTime(), Content: content})
	case !info.IsDir() || !mayBeFolder:
		return nil
	}
	entries, err := os.ReadDir(whole)
	if err == nil {
		err = w.addFolder(name)
	}
	for _, entry := range entries {
		if err == nil {
			err = w.addKept(path.Join(name, entry.Name()), false)
		}
	}
	return err
}

// add puts a file's folders before it, since tar would make them for everybody to read.
func (w *writer) add(file store.File) error {
	if w.added[file.Name] {
		return nil
	}
	w.added[file.Name] = true
	err := w.addFolder(path.Dir(file.Name))
	if err == nil {
		err = w.writeHeader(tar.Header{Name: file.Name, Mode: fileMode, Size: int64(len(file.Content))}, file.Written)
	}
	if err == nil {
		_, err = w.Write(file.Content)
	}
	return err
}

func (w *writer) addFolder(name string) error {
	if w.added[name] {
		return nil
	}
	w.added[name] = true
	err := w.addFolder(path.Dir(name))
	if err != nil {
		return err
	}
	return w.writeHeader(tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: folderMode}, time.Now())
}

func (w *writer) writeHeader(header tar.Header, written time.Time) error {
	header.ModTime = written.Truncate(time.Second) // rounded up, the time would be in the future, which tar warns of
	return w.WriteHeader(&header)
}
