package server

import (
	"cmp"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"sallyport/protocol/lazy"
)

// injected matches the NAME=value that Kubernetes and Docker's links set for a service with the program's name.
var injected = lazy.Regexp(
	`^\w+(_SERVICE_(HOST|PORT\w*)=|_PORT_\d+_(TCP|UDP|SCTP)\w*=|_PORT=\w+://|_ENV_|_NAME=/)`)

// checkEnvironment unsets the program's variables that are empty, as a compose file leaves them: kong would take that
// for a value. It warns of the variables that have the prefix, and that no command reads.
func checkEnvironment(app *kong.Application, program string, log *slog.Logger) {
	prefix := variablePrefix(program) + "_"
	var known []string
	_ = kong.Visit(app, func(node kong.Visitable, next kong.Next) error { // it is given no error
		if value, ok := node.(*kong.Value); ok {
			known = append(known, value.Tag.Envs...)
		}
		return next(nil)
	})
	// A compose file can also set a variable under the program's name as it is written, such as "FREEZE TAG_DATA".
	written := strings.ToUpper(strings.ReplaceAll(program, "-", "_")) + "_"
	for _, name := range known {
		value := cmp.Or(os.Getenv(name), os.Getenv(strings.Replace(name, prefix, written, 1)))
		if value == "" {
			_ = os.Unsetenv(name) // the name is valid
		} else {
			_ = os.Setenv(name, value)
		}
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		upper := strings.ToUpper(name)
		isRead := slices.Contains(known, upper) && os.Getenv(upper) == value // Windows ignores the case
		if !strings.HasPrefix(upper, prefix) || isRead || value == "" || injected().MatchString(entry) {
			continue
		}
		message := "an environment variable is unknown, and is ignored"
		if meant := nearest(upper, known, len(upper)-len(prefix)); meant != "" {
			message += "; did you mean " + meant + "?"
		}
		log.Warn(message, "variable", name)
	}
}
