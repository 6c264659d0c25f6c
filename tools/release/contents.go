package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type file struct {
	name    string // with slashes
	mode    fs.FileMode
	content []byte
}

// contents returns what goes into an archive.
func contents(binary string, env []string) ([]file, error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	notices, err := licences(env)
	if err != nil {
		return nil, err
	}
	files := []file{{filepath.Base(binary), 0o755, program}, {"THIRD-PARTY-LICENSES", 0o644, notices}}
	for _, top := range []string{"LICENSE", "README.md", "CHANGELOG.md", "docs"} {
		err := fs.WalkDir(os.DirFS("."), top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(name)
			files = append(files, file{name, 0o644, content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// licences returns the licences of Go and of every module in the program, which must be passed on with it.
func licences(env []string) (text []byte, err error) {
	listed, err := runGo(env, "list", "-deps", "-f",
		"{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}", ".")
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listed))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, _ := os.ReadDir(dir) // then none is found
		before := len(text)
		for _, entry := range entries {
			stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), ".")
			if content, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil &&
				slices.Contains([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE"}, stem) {
				text = fmt.Appendf(text, "== %s: %s\n\n%s\n", name, entry.Name(), content)
			}
		}
		if name != "" && len(text) == before {
			return nil, fmt.Errorf("%s has no licence in %s", name, dir)
		}
	}
	return text, nil
}
