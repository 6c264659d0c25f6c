package scripts

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"sallyport/match/folder"
	"sallyport/match/script/games"
	"sallyport/protocol/lazy"
)

//go:embed template
var template embed.FS

type newCommand struct {
	Dir  string `arg:"" placeholder:"DIR" help:"The folder to make. Its name is the game's."`
	From string `placeholder:"NAME" env:"-" help:"Begin with a copy of a built-in game: blast or sketch."`
}

func (c newCommand) Run(ctx *kong.Context) error {
	whole, err := filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	name, err := folder.NameOf(filepath.Base(whole))
	if err != nil {
		return err
	}
	files, err := c.files(name)
	if err == nil {
		err = writeAll(c.Dir, files)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Printf("%s has a game that plays: see rules.js and page.js. "+
		"To try it, and each change that you save:\n\n  %s game dev %s\n", c.Dir, ctx.Model.Name, c.Dir)
	return err
}

var title = lazy.Regexp(`title: '\w+'`)

// files returns the template's files, with those of any other game over them.
func (c newCommand) files(name string) (map[string][]byte, error) {
	inner, _ := fs.Sub(template, "template") // the name is a valid one
	f, err := folder.ReadFS(name, inner)
	if err != nil {
		return nil, err
	}
	if c.From != "" {
		from := games.Folder(strings.ToLower(c.From))
		if from == nil {
			return nil, fmt.Errorf("there is no built-in game %.32q; choose from: %s", c.From, strings.Join(games.Names, ", "))
		}
		maps.Copy(f.Files, from.Files)
	}
	own := fmt.Appendf(nil, "title: '%s'", strings.ToUpper(name[:1])+name[1:])
	f.Files[folder.Rules] = title().ReplaceAllLiteral(f.Files[folder.Rules], own)
	return f.Files, nil
}

// writeAll writes nothing if any of the files is there already.
func writeAll(dir string, files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s has a %s already, or is no folder; take another name", dir, name)
		}
	}
	err := os.MkdirAll(dir, 0o777)
	for name, content := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o666)
		}
	}
	return err
}
