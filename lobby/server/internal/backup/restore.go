package backup

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sallyport/lobby/server/internal/owner"
	"sallyport/lobby/store"
)

// Restored says what Restore has done.
type Restored struct {
	*Contents
	Aside string // the folder that has what was in the way, if anything was
}

// Restore unpacks a backup into a data directory, which need not exist. A file there that differs from the backup's is
// an error, or with moveAside is moved into a new folder. Whatever the error, the directory is left as it was.
//
// What root restores belongs to the owner of the directory or, if that is new, of the directory that it is made in.
func Restore(source io.Reader, dir string, moveAside bool) (_ *Restored, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if store.InUse(filepath.Join(dir, store.FileName)) {
		return nil, fmt.Errorf("a server is using %s; stop it first", dir)
	}
	r, err := begin(dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.end(err != nil)) }()
	contents, err := r.stage(source)
	if err != nil {
		return nil, err
	}
	inTheWay, err := r.inTheWay(contents)
	if err != nil {
		return nil, err
	}
	restored := &Restored{Contents: contents}
	if len(inTheWay) > 0 {
		if !moveAside {
			return nil, fmt.Errorf("%s already has another %s; add --move-aside to keep that in a folder there, "+
				"or name an empty directory with --data", dir, listOf(inTheWay))
		}
		aside := "replaced-" + time.Now().UTC().Format("20060102-150405.000")
		restored.Aside = filepath.Join(dir, aside)
		err = r.moveAside(inTheWay, aside)
	}
	if err == nil {
		err = r.moveIn(contents)
	}
	return restored, err
}

// A restoration works through a Root, so that no link which the directory's user has made leads root elsewhere.
type restoration struct {
	root    *os.Root // the data directory, or the nearest above it that there was
	data    string   // the data directory, within root
	staging string   // within the data directory, so that its files can be renamed into place
	owner   owner.Owner
	undo    []func() error
}

func begin(dir string) (*restoration, error) {
	existing := dir
	info, err := os.Stat(existing)
	for errors.Is(err, fs.ErrNotExist) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
		info, err = os.Stat(existing)
	}
	if err != nil {
		return nil, err
	}
	r := &restoration{owner: owner.Of(info), staging: ".restoring-" + rand.Text()}
	r.data, err = filepath.Rel(existing, dir)
	if err == nil {
		r.root, err = os.OpenRoot(existing)
	}
	return r, err
}

// at returns the name within root of something in the data directory.
func (r *restoration) at(names ...string) string { return filepath.Join(r.data, path.Join(names...)) }

// end removes the staging folder, and after a failure takes back every step.
func (r *restoration) end(failed bool) error {
	defer r.root.Close()
	if !failed {
		return r.root.RemoveAll(r.at(r.staging))
	}
	for _, undo := range slices.Backward(r.undo) {
		err := undo()
		if err != nil { // going on would remove the staging folder, which may have the directory's own files
			return fmt.Errorf("the directory could not be put back as it was: %w", err)
		}
	}
	return nil
}

func (r *restoration) stage(source io.Reader) (*Contents, error) {
	err := r.makeFolder(r.at())
	if err == nil {
		err = r.root.Mkdir(r.at(r.staging), folderMode)
	}
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", r.root.Name(), err)
	}
	r.undo = append(r.undo, func() error { return r.root.RemoveAll(r.at(r.staging)) })
	err = r.root.Mkdir(r.at(r.staging, "new"), folderMode)
	if err != nil {
		return nil, err
	}
	into, err := r.root.OpenRoot(r.at(r.staging, "new"))
	if err != nil {
		return nil, err
	}
	defer into.Close()
	return unpack(source, into, func(string) bool { return true })
}

func (r *restoration) staged(c *Contents, name string) string {
	return r.at(r.staging, "new", c.top, name)
}

// inTheWay returns the files that differ from the backup's. A store comes first, with its replays.
func (r *restoration) inTheWay(c *Contents) (names []string, err error) {
	for _, name := range c.Files {
		differs, err := r.differs(r.at(name), r.staged(c, name))
		if err != nil {
			return nil, err
		}
		if differs {
			names = append(names, name)
		}
	}
	if !slices.Contains(names, store.FileName) {
		return names, nil
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return name == store.FileName || strings.HasPrefix(name, store.ReplaysName+"/")
	})
	if r.exists(r.at(store.ReplaysName)) {
		names = slices.Insert(names, 0, store.ReplaysName)
	}
	return slices.Insert(names, 0, store.FileName), nil
}

func (r *restoration) differs(present, staged string) (bool, error) {
	info, err := r.root.Lstat(present)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return true, nil
	}
	ours, err := r.root.ReadFile(staged)
	if err != nil {
		return false, err
	}
	theirs, err := r.root.ReadFile(present)
	return !bytes.Equal(ours, theirs), err
}

func listOf(names []string) string {
	const most = 5
	list := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		list += fmt.Sprint(" and ", len(names)-most, " more")
	}
	return list
}

func (r *restoration) moveAside(names []string, aside string) error {
	for _, name := range names {
		err := r.move(r.at(name), r.at(aside, name))
		if err != nil {
			return err
		}
	}
	return nil
}

// moveIn moves the store last, so that after a crash no server starts on a part of the backup. A file that is the same
// as the backup's is replaced too, since tar may have given it the wrong owner.
func (r *restoration) moveIn(c *Contents) error {
	for _, name := range c.folders {
		err := r.makeFolder(r.at(name))
		if err == nil {
			err = r.adopt(r.at(name))
		}
		if err != nil {
			return err
		}
	}
	others := slices.DeleteFunc(slices.Clone(c.Files), func(name string) bool { return name == store.FileName })
	for _, name := range append(others, store.FileName) {
		differs, err := r.differs(r.at(name), r.staged(c, name))
		switch {
		case differs:
			return fmt.Errorf("%s has changed meanwhile; stop the server first", name)
		case err == nil && r.exists(r.at(name)):
			err = r.move(r.at(name), r.at(r.staging, "same", name))
		}
		if err == nil {
			err = r.owner.Give(r.root, r.staged(c, name))
		}
		if err == nil {
			err = r.move(r.staged(c, name), r.at(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *restoration) exists(name string) bool {
	_, err := r.root.Lstat(name)
	return err == nil
}

func (r *restoration) move(from, to string) error {
	err := r.makeFolder(filepath.Dir(to))
	if err == nil {
		err = r.root.Rename(from, to)
	}
	if err == nil {
		r.undo = append(r.undo, func() error { return r.root.Rename(to, from) })
	}
	return err
}

// makeFolder makes a folder, and its parents, unless they are there.
func (r *restoration) makeFolder(name string) error {
	if name == "." || r.exists(name) {
		return nil
	}
	err := r.makeFolder(filepath.Dir(name))
	if err == nil {
		err = r.root.Mkdir(name, folderMode)
	}
	if err != nil {
		return err
	}
	r.undo = append(r.undo, func() error { return r.root.Remove(name) })
	return r.owner.Give(r.root, name)
}

// adopt gives a folder the right mode and owner.
func (r *restoration) adopt(name string) error {
	was, err := r.root.Stat(name)
	switch {
	case err != nil:
		return err
	case !was.IsDir():
		return fmt.Errorf("%s is a file, where the backup has a folder", filepath.Join(r.root.Name(), name))
	}
	err = r.root.Chmod(name, folderMode)
	if err != nil {
		return err
	}
	r.undo = append(r.undo, func() error {
		return errors.Join(r.root.Chmod(name, was.Mode()), owner.Of(was).Give(r.root, name))
	})
	return r.owner.Give(r.root, name)
}
