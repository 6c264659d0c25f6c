package play

import (
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"sallyport/sshui/internal/grid"
	"sallyport/sshui/play/canvas"
)

// A Terminal is a window and its keyboard, in raw mode. Write may block.
type Terminal interface {
	io.Writer
	Size() (width, height int)
	Events() <-chan uv.Event
}

// Colors is the value of a --colors flag.
type Colors string

// Depth returns the depth that c names or, for "auto", the depth that was detected.
func (c Colors) Depth(detected colorprofile.Profile) canvas.Depth {
	switch auto := c == "auto" || c == ""; {
	case c == "true", auto && detected == colorprofile.TrueColor:
		return canvas.TrueColor
	case c == "256", auto && detected == colorprofile.ANSI256:
		return canvas.Colors256
	case c == "16", auto && detected == colorprofile.ANSI:
		return canvas.Colors16
	}
	return canvas.Mono
}

// The reports of focus, mouse and key releases. A terminal ignores the modes that it does not know.
var (
	reportsOn = ansi.SetModeFocusEvent + ansi.SetModeMouseAnyEvent + ansi.SetModeMouseExtSgr +
		ansi.PushKittyKeyboard(ansi.KittyAllFlags) + ansi.RequestKittyKeyboard
	reportsOff = ansi.PopKittyKeyboard(1) + ansi.ResetModeMouseAnyEvent + ansi.ResetModeMouseExtSgr +
		ansi.ResetModeFocusEvent
)

// lastAnswerWait is a long round trip, and half of what a server that is stopping allows.
const lastAnswerWait = 500 * time.Millisecond

// A screen sends frames to a terminal, one at a time and on a goroutine of its own, so that the game goes on while a
// write is stuck. There is no queue: a frame is drawn only when it can be sent.
type screen struct {
	terminal  Terminal
	painter   canvas.Painter
	pacer     pacer
	clipboard string // a request to copy, which goes with the next frame

	spare  chan []byte // holds the only buffer, while it is not being written
	full   chan []byte
	failed chan error
	writer sync.WaitGroup
}

func openScreen(terminal Terminal) *screen {
	s := &screen{terminal: terminal, spare: make(chan []byte, 1), full: make(chan []byte, 1), failed: make(chan error, 1)}
	s.full <- []byte(grid.TakeOver + reportsOn)
	s.writer.Go(func() {
		for frame := range s.full {
			if _, err := terminal.Write(frame); err != nil && len(s.failed) == 0 {
				s.failed <- err
			}
			s.spare <- frame[:0]
		}
	})
	return s
}

// show sends what draw returns, if the terminal is ready for more.
func (s *screen) show(now time.Duration, draw func() *canvas.Canvas) {
	if len(s.spare) == 0 {
		return
	}
	out := <-s.spare
	if s.pacer.open() {
		out = s.appendFrame(out, draw(), now)
	} else {
		out = s.pacer.appendReminder(out, now)
	}
	if len(out) > 0 {
		s.full <- out
	} else {
		s.spare <- out
	}
}

func (s *screen) appendFrame(out []byte, c *canvas.Canvas, now time.Duration) []byte {
	out = append(out, ansi.SetModeSynchronizedOutput...)
	empty := len(out)
	out, s.clipboard = s.painter.Append(append(out, s.clipboard...), c), ""
	if len(out) == empty {
		return out[:0]
	}
	out = append(out, ansi.ResetModeSynchronizedOutput...)
	if tooSmall(c) { // there may be no cell for the query's number
		return out
	}
	return s.pacer.appendQuery(out, now)
}

// close puts the terminal back as it was. It takes the answers still on their way, which a shell would show as typed.
func (s *screen) close() {
	close(s.full)
	s.writer.Wait()
	s.pacer.asked++
	last := append(s.pacer.appendAsk([]byte(reportsOff), 0), grid.GiveBack...)
	if _, err := s.terminal.Write(last); err != nil {
		return
	}
	for timeout := time.After(lastAnswerWait); !s.pacer.settled(); {
		select {
		case event := <-s.terminal.Events():
			if answer, ok := event.(uv.CursorPositionEvent); ok {
				s.pacer.takeAnswer(answer)
				timeout = time.After(lastAnswerWait) // a backlog is draining
			}
		case <-timeout:
			return
		}
	}
}
