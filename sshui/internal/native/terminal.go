package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/term"

	"sallyport/sshui/play"
)

const (
	// A window larger than this is drawn at this size, which no terminal shows 30 times a second anyway.
	maxWidth, maxHeight = 500, 200
	// What a terminal that does not know its size is taken to be.
	defaultWidth, defaultHeight = 80, 24
	// stuckAfter is how long a terminal that takes no output may keep the program from ending.
	stuckAfter = 2 * time.Second
)

var (
	errNoTerminal = errors.New("the game needs a terminal that can move its cursor, as both its input and its output")
	errHungUp     = errors.New("the terminal is gone")
)

// A terminal is the program's own.
type terminal struct {
	uv.Console
	events chan uv.Event
}

func (t *terminal) Events() <-chan uv.Event { return t.events }

// Size asks every time, since Windows has no signal for a change.
func (t *terminal) Size() (width, height int) {
	width, height, err := t.GetSize()
	if err != nil || width <= 0 || height <= 0 {
		return defaultWidth, defaultHeight
	}
	return min(width, maxWidth), min(height, maxHeight)
}

// withTerminal keeps the terminal in raw mode while use runs.
func withTerminal(ctx context.Context, use func(context.Context, play.Terminal) error) error {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) || os.Getenv("TERM") == "dumb" {
		return errNoTerminal
	}
	t := &terminal{Console: uv.DefaultConsole(), events: make(chan uv.Event)}
	refuseSuspension()
	if _, err := t.MakeRaw(); err != nil {
		return fmt.Errorf("cannot take over the terminal: %w", err)
	}
	defer t.Close()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// The reader outlasts ctx, for the answers to the last frames, and ends with the program.
	go func() { cancel(guard(func() error { return t.read(context.WithoutCancel(ctx)) })) }()
	done := make(chan error, 1)
	go func() { done <- guard(func() error { return use(ctx, t) }) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(stuckAfter):
		return context.Cause(ctx)
	}
}

func (t *terminal) read(ctx context.Context) error {
	return errors.Join(errHungUp, play.NewReader(os.Stdin, os.Getenv("TERM")).StreamEvents(ctx, t.events))
}

// guard turns a panic into an error, which is printed once the terminal is restored.
func guard(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game ran into a fault of its own: %q\n%s", fmt.Sprint(cause), debug.Stack())
		}
	}()
	return run()
}
