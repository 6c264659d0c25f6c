package server

import (
	"archive/tar"
	"bufio"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"sallyport/lobby/store"
)

// Keep has a backup include a file, or the files of a folder, if that is within DataDir. It need not exist yet. The
// rest of DataDir is left out, since that may be a folder with other uses.
func (s *Server) Keep(path string) {
	dir, _ := filepath.Abs(s.DataDir) // it fails only without a working directory, and Rel then does too
	whole, _ := filepath.Abs(path)
	if within, err := filepath.Rel(dir, whole); path != "" && err == nil && filepath.IsLocal(within) {
		s.kept = append(s.kept, within)
	}
}

// backUp writes a tar that is another data directory.
func (s *Server) backUp(w io.Writer, from *store.Store) error {
	const packet = 32 << 10
	buffered := bufio.NewWriterSize(w, packet)
	archive := tar.NewWriter(buffered)
	for _, name := range s.kept {
		if err := s.addKept(archive, name, true); err != nil {
			return err
		}
	}
	if err := from.Backup(archive); err != nil {
		return err
	}
	return errors.Join(archive.Close(), buffered.Flush())
}

func (s *Server) addKept(archive *tar.Writer, name string, mayBeFolder bool) error {
	path := filepath.Join(s.DataDir, name)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return store.AddFile(archive, path, filepath.ToSlash(name), math.MaxInt64)
	case !info.IsDir() || !mayBeFolder:
		return nil
	}
	entries, err := os.ReadDir(path)
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: filepath.ToSlash(name) + "/", Mode: 0o700})
	}
	for _, entry := range entries {
		if err == nil {
			err = s.addKept(archive, filepath.Join(name, entry.Name()), false)
		}
	}
	return err
}
