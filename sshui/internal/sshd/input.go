package sshd

import (
	"bytes"
	"errors"
	"io"
	"runtime/debug"
	"sync/atomic"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/time/rate"

	"sallyport/sshui/play"
)

// readInput is the only reader of a channel's input, until the input ends. It never waits for a program.
func (t *Terminal) readInput(input io.Reader) {
	metered := &meteredReader{r: input, turn: make(chan struct{}), done: t.ch.life.Done()}
	decoded := make(chan uv.Event)
	go func() {
		defer close(decoded)
		defer func() {
			// The decoder parses a stranger's bytes, and a panic on this goroutine would end the process.
			if recover() != nil {
				t.log.Error("ssh input decoder panicked", "stack", string(debug.Stack()))
				t.ch.cancel(errInternal)
			}
		}()
		if err := play.NewReader(metered, t.term).StreamEvents(t.ch.life, decoded); errors.Is(err, errPaste) {
			t.ch.cancel(errPaste)
		}
	}()

	// Mouse motion has a budget of its own, so that a moving mouse cannot get a key's release dropped.
	keys, motion := rate.NewLimiter(eventsPerSecond, maxQueuedEvents), rate.NewLimiter(eventsPerSecond, maxQueuedEvents/2)
	for {
		select {
		case metered.turn <- struct{}{}:
		case event, open := <-decoded:
			if !open {
				return
			}
			metered.undecoded.Store(0)
			switch event.(type) {
			case uv.KeyEvent, uv.MouseEvent, uv.PasteEvent: // the terminal sends other events by itself
				t.lastInput.setNow()
				t.ch.conn.lastActive.setNow()
			}
			budget := keys
			if _, moved := event.(uv.MouseMotionEvent); moved {
				budget = motion
			}
			if budget.Allow() {
				select {
				case t.events <- event:
				default:
				}
			}
		}
	}
}

// An interruptWatcher holds one signal once Ctrl+C has been written to it.
type interruptWatcher chan struct{}

func (w interruptWatcher) Write(p []byte) (int, error) {
	const ctrlC = 3
	if bytes.IndexByte(p, ctrlC) >= 0 {
		select {
		case w <- struct{}{}:
		default:
		}
	}
	return len(p), nil
}

// A meteredReader fails once too many bytes have gone by without making an event.
type meteredReader struct {
	r         io.Reader
	undecoded atomic.Int64
	// Each read waits until readInput is idle. Otherwise, on a busy machine, many reads could be counted between an
	// event and the reset of undecoded, and ordinary typing would pass for a long paste.
	turn chan struct{}
	done <-chan struct{}
}

func (m *meteredReader) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	select {
	case <-m.turn:
	case <-m.done:
	}
	if m.undecoded.Add(int64(n)) > maxPasteBytes {
		return 0, errPaste
	}
	return n, err
}
