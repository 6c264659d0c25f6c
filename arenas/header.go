package arenas

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// minPlayers is the fewest players that make a match.
const minPlayers = 2

// Shooter is the game of an arena that names none.
const Shooter = "shooter"

// The first theme is the default.
var themes = []string{"garden", "desert", "industrial"}

// A name is typed in commands and links, so it holds nothing that needs quoting or looks like a flag.
var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

// readHeader reads the "key: value" lines, and fills in the defaults that do not depend on the grid.
func (a *Arena) readHeader(filename string, lines []line) error {
	a.Game, a.Theme = Shooter, themes[0]
	setters := map[string]func(value string) error{
		"name":    setName(&a.Name),
		"players": a.setPlayers,
		"game":    setName(&a.Game),
		"theme":   a.setTheme,
	}
	givenOn := map[string]int{}
	for _, l := range lines {
		colon := strings.Index(l.text, ":")
		key, value := strings.ToLower(strings.TrimSpace(l.text[:colon])), l.after(colon+1)
		set, known := setters[key]
		if !known {
			return l.errorf("unknown key %.32q: the keys are name, game, players and theme", key)
		}
		if first, twice := givenOn[key]; twice {
			return l.errorf("%s was already given on line %d", key, first)
		}
		givenOn[key] = l.line
		if err := set(strings.ToLower(value.text)); err != nil {
			if at := strings.IndexFunc(value.text, func(r rune) bool { return r > unicode.MaxASCII }); at >= 0 {
				return value.refuseNonASCII(at)
			}
			return value.errorf("%v", err)
		}
	}
	if a.Name == "" {
		stem, _, _ := strings.Cut(filepath.Base(filename), ".") // Notepad saves "mine.arena" as "mine.arena.txt"
		if err := setName(&a.Name)(strings.ToLower(stem)); err != nil {
			return position{filename, 1, 1}.errorf(`there is no "name:" line, and the file's name will not do: %v`, err)
		}
	}
	return nil
}

func setName(field *string) func(string) error {
	return func(name string) error {
		if len(name) > maxName || !validName.MatchString(name) {
			return fmt.Errorf("a name is 1 to %d letters, digits, - and _, and starts with a letter or digit", maxName)
		}
		*field = name
		return nil
	}
}

func (a *Arena) setPlayers(value string) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < minPlayers || n > maxPlayers {
		return fmt.Errorf("players must be a number from %d to %d", minPlayers, maxPlayers)
	}
	a.Players = n
	return nil
}

func (a *Arena) setTheme(value string) error {
	if !slices.Contains(themes, value) {
		return fmt.Errorf("unknown theme %.32q: choose from %s", value, strings.Join(themes, ", "))
	}
	a.Theme = value
	return nil
}
