package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"reflect"
	"syscall"

	"github.com/alecthomas/kong"
)

// A UsageError is a mistake on the command line.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

// Main is for a program with a command line of its own. It parses that into a grammar for kong, and runs the command.
// The program's name gives its data directory, and begins the environment variable that each flag also is: "Freeze Tag"
// has the directory freeze-tag, and FREEZE_TAG_DATA. A flag or an argument whose placeholder is FILE or DIR may begin
// with ~.
//
// A failure is one line, and ends the process: with status 2 if it is a UsageError, and otherwise with 1.
func Main(name, description string, grammar any, options ...kong.Option) {
	command, err := parse(name, grammar, os.Args[1:], NewLog(), append(options, kong.Description(description))...)
	if err != nil {
		err = UsageError{err}
	} else {
		err = runnerOf(command)()
	}
	if err == nil {
		return
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", fileName(name), err)
	if errors.As(err, &UsageError{}) {
		os.Exit(2)
	}
	os.Exit(1)
}

// runnerOf returns what runs a command. A server runs without kong, whose grammar would stay in memory meanwhile.
func runnerOf(command *kong.Context) func() error {
	if node := command.Selected(); node != nil {
		if serve, ok := reflect.TypeAssert[*serveCommand](node.Target.Addr()); ok {
			return serve.Run
		}
	}
	return func() error { return command.Run() }
}

func parse(name string, grammar any, args []string, log *slog.Logger, options ...kong.Option) (*kong.Context, error) {
	parser, err := kong.New(grammar, append(options,
		kong.Name(fileName(name)), kong.DefaultEnvars(variablePrefix(name)), kong.Bind(programName(name)))...)
	if err != nil { // as when a mode's setting has the name of another flag
		return nil, err
	}
	checkEnvironment(parser.Model, name, log)
	command, err := parser.Parse(args)
	if err != nil {
		return nil, withSuggestion(err)
	}
	return command, expandPaths(command, log)
}

// UntilStopped ends at Ctrl+C or SIGTERM and, unless the program runs under nohup, when its terminal closes.
func UntilStopped() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}
