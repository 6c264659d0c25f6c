package play

import (
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/clipperhouse/uax29/v2/graphemes"

	"sallyport/protocol/names"
	"sallyport/sshui/play/canvas"
)

// A field is a line that the player is typing, in the bottom row. While there is one, the game gets no keys.
type field struct {
	prompt, text        string
	offer               string // what Tab puts in place of the text; may be empty
	maxLength, maxBytes int
	submit              func(text string)
}

func (s *session) startTyping(f field) {
	s.field = &f
	s.game.release()
}

func (s *session) pressInField(key uv.Key) {
	switch f := s.field; {
	case key.Code == uv.KeyEnter || key.Code == uv.KeyKpEnter:
		s.field = nil
		if strings.TrimSpace(f.text) != "" {
			f.submit(f.text)
		}
	case key.Code == uv.KeyEscape:
		s.field = nil
	case key.Code == uv.KeyBackspace || key.MatchString("ctrl+h"):
		f.eraseLast()
	case key.Code == uv.KeyTab && f.offer != "":
		f.text = f.offer
	case key.MatchString("ctrl+u"):
		f.text = ""
	case !key.Mod.Contains(uv.ModCtrl):
		f.add(key.Text)
	}
}

// add takes what was typed or pasted, as far as there is room.
func (f *field) add(text string) {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return -1
		}
		return r
	}, text)
	f.text = names.Cut(f.text+text, f.maxLength, f.maxBytes)
}

func (f *field) eraseLast() {
	last := 0
	for characters := graphemes.FromString(f.text); characters.Next(); {
		last = characters.Start()
	}
	f.text = f.text[:last]
}

// line shows the end of the text, where the typing is.
func (f *field) line(width int) line {
	prompt, shown := bright(f.prompt+" "), f.text
	for characters := graphemes.FromString(f.text); canvas.Width(prompt.text+shown) >= width && characters.Next(); {
		shown = f.text[characters.End():]
	}
	return line{prompt, normal(shown), bright("█")}
}
