package server

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

// A UsageError is a mistake on the command line.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

// Main parses the command line into a grammar for kong, and runs the command. Each flag is also an environment variable
// that begins with the program's name, which is also that of its data directory. A flag or an argument whose
// placeholder is FILE or DIR may begin with ~.
//
// A failure is one line, and ends the process: with status 2 if it is a UsageError, and otherwise with 1.
func Main(name, description string, grammar any) {
	command, err := parse(name, description, grammar, os.Args[1:], NewLog())
	if err != nil {
		err = UsageError{err}
	} else if err = command.Run(); err == nil {
		return
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	if errors.As(err, &UsageError{}) {
		os.Exit(2)
	}
	os.Exit(1)
}

func parse(name, description string, grammar any, args []string, log *slog.Logger) (*kong.Context, error) {
	prefix := strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	parser, err := kong.New(grammar, kong.Name(name), kong.Description(description), kong.DefaultEnvars(prefix))
	if err != nil { // as when a mode's setting has the name of another flag
		return nil, err
	}
	checkEnvironment(parser.Model, prefix+"_", log)
	command, err := parser.Parse(args)
	if err != nil {
		return nil, withSuggestion(err)
	}
	return command, expandPaths(command, log)
}
