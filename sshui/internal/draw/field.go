package draw

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"sallyport/protocol/lazy"
	"sallyport/protocol/names"
	"sallyport/sshui/internal/plain"
)

// A Field is a line to type in.
type Field struct {
	Concealed bool // it shows a dot for each character

	input               textinput.Model
	maxLength, maxBytes int
}

// NewField returns a field for at most so many characters and bytes.
func NewField(text string, maxLength, maxBytes int) *Field {
	f := &Field{input: textinput.New(), maxLength: maxLength, maxBytes: maxBytes}
	f.input.KeyMap.Paste.SetEnabled(false) // it would read the clipboard of the server's machine
	f.input.SetVirtualCursor(false)
	f.input.Focus()
	f.Set(text)
	return f
}

// Set replaces what has been typed.
func (f *Field) Set(text string) {
	f.input.Reset()
	f.insert(text)
}

// Text returns what has been typed, without spaces at its ends.
func (f *Field) Text() string { return strings.TrimSpace(f.input.Value()) }

// Press takes a key that types, erases or moves the cursor.
func (f *Field) Press(key tea.KeyPressMsg) {
	if key.Text != "" {
		f.insert(key.Text)
		return
	}
	// The library steps by runes, so the key is repeated until it has passed a whole character.
	before, after := f.sides()
	runes := 1
	switch key.String() {
	case "backspace", "shift+backspace", "ctrl+h", "left", "ctrl+b":
		for before != "" {
			character, _ := Next(before)
			before, runes = before[len(character):], utf8.RuneCountInString(character)
		}
	case "delete", "ctrl+d", "right", "ctrl+f":
		character, _ := Next(after + " ")
		runes = utf8.RuneCountInString(character)
	}
	for range runes {
		f.input, _ = f.input.Update(key)
	}
}

var blanks = lazy.Regexp(`[\s\pZ]+`)

// Paste takes text as one line.
func (f *Field) Paste(text string) {
	if f.Text() == "" {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	f.insert(blanks().ReplaceAllString(strings.TrimRight(text, "\r\n"), " "))
}

// insert takes as much of text as there is room for. The library drops control characters.
func (f *Field) insert(text string) {
	old := f.input.Value()
	if fits, found := strings.CutPrefix(names.Cut(old+text, f.maxLength, f.maxBytes), old); found {
		f.input, _ = f.input.Update(tea.PasteMsg{Content: fits})
	}
}

func (f *Field) sides() (before, after string) {
	text, at := []rune(f.input.Value()), f.input.Position()
	return string(text[:at]), string(text[at:])
}

// View returns the text before the cursor and after it, as far as both fit in width with a cell for the cursor.
func (f *Field) View(width int) (before, after string) {
	before, after = f.sides()
	before, after = plain.Part(before), plain.Part(after)
	if f.Concealed {
		before, after = strings.Repeat("•", Width(before)), strings.Repeat("•", Width(after))
	}
	if has := Width(before); has >= width {
		before = between(before, has-width+1, has, "")
	}
	return before, Shorten(after, width-1-Width(before))
}
