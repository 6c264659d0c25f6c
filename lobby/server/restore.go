package server

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"sallyport/lobby/server/internal/backup"
	"sallyport/lobby/store"
)

type restoreCommand struct {
	File string `arg:"" placeholder:"FILE" help:"The backup, which may be gzipped; - for stdin; or a data directory."`
	Data string `placeholder:"DIR" help:"Where it goes. Default: the server's own default."`

	MoveAside bool `env:"-" xor:"what" help:"Keep a store or keys that are in the way in a folder there."`
	Check     bool `env:"-" xor:"what" help:"Only check that the backup is whole."`
}

func (c restoreCommand) Run(program programName) error {
	// A signal ends the reading, so that what has been unpacked is removed.
	ctx, stop := UntilStopped()
	defer stop()
	source, sink := io.Pipe()
	defer source.Close()
	context.AfterFunc(ctx, func() { sink.CloseWithError(errors.New("the command was interrupted")) })
	go func() { sink.CloseWithError(c.send(sink)) }()

	name := c.File
	if name == "-" {
		name = "the backup on stdin"
	}
	if c.Check {
		contents, err := backup.Check(source)
		if err != nil {
			return fmt.Errorf("%s could not be restored: %w", name, err)
		}
		_, err = fmt.Printf("Checked %s: it is whole, with %d files.\n", name, len(contents.Files))
		return err
	}
	dir, err := dataDirectory(c.Data, program)
	if err != nil {
		return err
	}
	_, intoItself := within(c.File, dir)
	if intoItself && c.File != "-" {
		return UsageError{fmt.Errorf("%s cannot be restored into itself; name another directory with --data", name)}
	}
	restored, err := backup.Restore(source, dir, c.MoveAside)
	if err != nil {
		return fmt.Errorf("%s is not restored: %w", name, err)
	}
	fmt.Printf("Restored %d files into %s.\n", len(restored.Files), dir)
	if restored.Aside != "" {
		fmt.Printf("What was in the way is in %s.\n", restored.Aside)
	}
	return nil
}

// send writes the backup as it is, or a data directory as a tar.
func (c restoreCommand) send(w io.Writer) error {
	file := os.Stdin
	if c.File != "-" {
		opened, err := os.Open(c.File)
		if err != nil {
			return err
		}
		defer opened.Close()
		file = opened
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return sendDirectory(w, c.File)
	}
	_, err = io.Copy(w, file)
	return err
}

func sendDirectory(w io.Writer, dir string) error {
	path := filepath.Join(dir, store.FileName)
	_, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("it is a directory without a store: %w", err)
	case store.InUse(path):
		return errors.New("a server is using it; stop that first")
	}
	archive := tar.NewWriter(w)
	err = archive.AddFS(os.DirFS(dir))
	if err != nil {
		return err
	}
	return archive.Close()
}
