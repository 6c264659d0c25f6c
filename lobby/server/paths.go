package server

import (
	"fmt"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
)

// expandPaths expands the ~ of each FILE and DIR of the command. No shell does so in --data=~/games or in a compose
// file. Kong's "path" type is not used: it leaves a bare ~, ignores $HOME, and takes "" for the working directory.
func expandPaths(command *kong.Context, log *slog.Logger) (err error) {
	for _, value := range valuesOf(command) {
		if value.Tag.PlaceHolder != "FILE" && value.Tag.PlaceHolder != "DIR" {
			continue
		}
		var paths []*string
		switch target := value.Target.Addr().Interface().(type) {
		case *string:
			paths = append(paths, target)
		case *[]string:
			for i := range *target {
				paths = append(paths, &(*target)[i])
			}
		}
		for _, path := range paths {
			*path, err = expandHome(*path, log)
			if err != nil {
				return fmt.Errorf("%s: %w", value.ShortSummary(), err)
			}
		}
	}
	return nil
}

func valuesOf(command *kong.Context) (values []*kong.Value) {
	for _, step := range command.Path {
		if node := step.Node(); node != nil {
			values = append(values, node.Values()...)
		}
	}
	return values
}

// expandHome expands ~ and ~user at the start of a path. As in a shell, a name that is no user's stays as it is.
func expandHome(path string, log *slog.Logger) (string, error) {
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	name, ok := strings.CutPrefix(first, "~")
	if !ok {
		return path, nil
	}
	var home string
	if name == "" {
		own, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%q needs a home directory, but %w; give the whole path", path, err)
		}
		home = own
	} else {
		other, _ := user.Lookup(name)
		if other == nil {
			return path, nil
		}
		home = other.HomeDir
	}
	expanded := filepath.Join(home, rest)
	if _, err := os.Lstat(path); err == nil { // data that is stored in such a folder must not be lost
		log.Warn("a folder is called ~, and is used in place of the home directory until it is moved",
			"used", "./"+path, "move_it_to", expanded)
		return path, nil
	}
	return expanded, nil
}
