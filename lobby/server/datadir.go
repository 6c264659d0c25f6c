package server

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sallyport/lobby"
	"sallyport/lobby/server/internal/owner"
	"sallyport/lobby/store"
	"sallyport/match/folder"
	"sallyport/protocol/lazy"
)

// private names what is the server's own in its data directory. The rest may be a folder with other uses.
var private = []string{store.FileName, store.ReplaysName, store.GamesName, "ssh", "tls"}

// AfterApply is called by kong. It tells the flags their program, so that each has a data directory of its own.
func (f *Flags) AfterApply(program programName) error {
	f.program = program
	return nil
}

// dataDirectory returns the directory that a flag names, or else a program's own. A directory that has the program's
// name as it is written stays in use while it has the server's data.
func dataDirectory(flag string, program programName) (string, error) {
	switch {
	case flag != "":
		return flag, nil
	case program == "":
		return "", errors.New("the program has no name, so --data must name a directory")
	}
	state, err := stateDirectory()
	if err != nil {
		return "", fmt.Errorf("%w; name a directory with --data", err)
	}
	written := filepath.Join(state, string(program))
	for _, name := range private {
		_, err := os.Lstat(filepath.Join(written, name))
		if err == nil {
			return written, nil
		}
	}
	return filepath.Join(state, fileName(string(program))), nil
}

func stateDirectory() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return state, nil
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// Keep has a backup include a file, or the files of a folder, if that is within DataDir. It need not exist yet. The
// rest of DataDir is left out, since that may be a folder with other uses.
func (s *Server) Keep(path string) {
	name, isWithin := within(s.DataDir, path)
	if isWithin {
		s.kept = append(s.kept, name)
	}
}

// keepGames gives a program that runs scripts a place for them.
func (s *Server) keepGames(in lobby.GameStore) {
	if s.Config.Scripts.Load != nil {
		s.Config.Scripts.Store = in
	}
}

// keptNow returns what a backup includes. A game in --game-dir has folders of its own, so its files are named one by
// one.
func (s *Server) keptNow() []string {
	kept := append(slices.Clone(s.kept), store.GamesName)
	dir, isWithin := within(s.DataDir, s.Config.Scripts.Dir)
	if isWithin && dir != "." {
		_ = folder.Walk(os.DirFS(s.Config.Scripts.Dir), func(file string, _ fs.DirEntry) error { // reload reports its faults
			kept = append(kept, filepath.Join(dir, file))
			return nil
		})
	}
	return kept
}

// within returns the name that a path has in a directory.
func within(dir, path string) (name string, isWithin bool) {
	top, _ := filepath.Abs(dir) // it fails only without a working directory, and Rel then does too
	whole, _ := filepath.Abs(path)
	name, err := filepath.Rel(top, whole)
	return name, path != "" && err == nil && filepath.IsLocal(name)
}

// tightenModes keeps other users out of what a copy, or tar, has left open to them.
func (s *Server) tightenModes() {
	const others = 0o077
	for _, name := range private {
		path := filepath.Join(s.DataDir, name)
		info, err := os.Stat(path)
		if err != nil || info.Mode()&others == 0 {
			continue
		}
		err = os.Chmod(path, info.Mode()&^others)
		if err != nil {
			s.Config.Log.Warn("other users can read the server's data", "error", s.explainOwner(err))
		}
	}
}

// explainOwner adds the remedy to an error that comes of a file in DataDir being another user's.
func (s *Server) explainOwner(err error) error {
	failed, ok := errors.AsType[*fs.PathError](err)
	if !ok || !errors.Is(err, fs.ErrPermission) {
		return err
	}
	for path := failed.Path; ; path = filepath.Dir(path) {
		name, isWithin := within(s.DataDir, path)
		info, unseen := os.Stat(path)
		switch {
		case !isWithin, unseen != nil && name == ".", unseen == nil && owner.Of(info).IsSelf():
			return err
		case unseen == nil:
			return fmt.Errorf("%w: %s belongs to the user %v, and this server runs as %v; as root, run: chown -R %s %s",
				err, path, owner.Of(info), owner.Self(), owner.Self().ForChown(), shellWord(s.DataDir+"/"))
		}
	}
}

// reportFreshStore says that the store is new, or still empty, and names what it may have been meant to be. A start
// that has failed leaves an empty store, and has said nothing of it.
func (s *Server) reportFreshStore(program programName) {
	if s.store == nil {
		return
	}
	message := "a new store has been made"
	if !s.store.IsNew() {
		message = "the store is empty"
		rooms, bans, err := s.store.Load()
		delete(rooms, lobby.OpenCode)
		used, _ := s.store.HistorySize()
		if err != nil || used > 0 || len(rooms)+len(bans) > 0 {
			return
		}
	}
	s.Config.Log.Info(message, "in", s.DataDir)
	for _, misplaced := range misplacedData(s.DataDir) {
		s.Config.Log.Warn("a backup or a store lies inside the data directory, and is not in use", "found", misplaced,
			"to_use_it", fmt.Sprintf("stop the server, and run: %s restore --move-aside --data %s %s",
				fileName(string(program)), shellWord(s.DataDir), shellWord(misplaced)))
	}
}

// misplacedData returns the first few tars, and folders with a store, that lie just inside a directory.
func misplacedData(dir string) (paths []string) {
	const most = 5
	for _, pattern := range []string{"*/" + store.FileName, "*.tar", "*.tar.gz", "*.tgz"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the pattern is valid
		for _, name := range names {
			top, _, _ := strings.Cut(name, "/")
			paths = append(paths, filepath.Join(dir, top))
		}
	}
	return paths[:min(len(paths), most)]
}

var plainWord = lazy.Regexp(`^[\w./][\w./:@+-]*$`)

// shellWord quotes a path for a command that somebody is to paste.
func shellWord(path string) string {
	if plainWord().MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
