package play

import (
	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"sallyport/sshui/internal/draw"
)

// A field is a line that the player is typing, in the bottom row. While there is a field, the game gets no keys.
type field struct {
	*draw.Field
	prompt string
	offer  string // what Tab puts in place of the text; may be empty
	submit func(text string)
}

func (s *session) startTyping(f field) {
	s.field = &f
	s.game.release()
}

func (s *session) pressInField(key uv.Key) {
	switch f := s.field; {
	case key.Code == uv.KeyEnter || key.Code == uv.KeyKpEnter:
		s.field = nil
		if f.Text() != "" {
			f.submit(f.Text())
		}
	case key.Code == uv.KeyEscape:
		s.field = nil
	case key.Code == uv.KeyTab && f.offer != "":
		f.Set(f.offer)
	default:
		f.Press(tea.KeyPressMsg(key))
	}
}

func (f *field) line(width int) string {
	before, after := f.View(width - draw.Width(f.prompt) - 1)
	return bright(f.prompt) + " " + before + bright("█") + after
}
