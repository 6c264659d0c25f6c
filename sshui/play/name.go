package play

import (
	"strings"

	"sallyport/protocol/names"
)

// ChooseName turns what a player asked for into a name that a server takes, or says why it cannot. One who asked for
// nothing gets the name of their account, as far as that will do.
func ChooseName(asked, account string) (string, error) {
	if asked != "" {
		return names.Clean(strings.Join(strings.Fields(asked), " "))
	}
	if name, err := names.Clean(names.Cut(account, names.MaxLength, names.MaxBytes)); err == nil {
		return name, nil
	}
	return "player", nil
}
