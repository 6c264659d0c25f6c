package console

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"sallyport/sshui/internal/plain"
)

// A field is a line to type in. While one has the keyboard, every printable key is text.
type field struct{ input textinput.Model }

// A fieldHolder is a screen that may have a field.
type fieldHolder interface {
	// focused returns the field that has the keyboard, or nil.
	focused() *field
}

func (c *console) field() *field {
	if t, ok := c.top().(fieldHolder); ok {
		return t.focused()
	}
	return nil
}

// newField returns a field for at most limit characters.
func newField(text string, limit int) *field {
	input := textinput.New()
	input.Prompt, input.CharLimit = "", limit
	input.KeyMap.Paste.SetEnabled(false) // it would read the clipboard of the server's machine
	input.SetStyles(textinput.Styles{})  // the terminal's own colours, and a cursor that costs no frames by blinking
	input.SetValue(text)
	input.Focus()
	return &field{input}
}

// conceal shows a dot for each character.
func (f *field) conceal() { f.input.EchoMode, f.input.EchoCharacter = textinput.EchoPassword, '•' }

func (f *field) text() string { return strings.TrimSpace(f.input.Value()) }

func (f *field) press(msg tea.KeyPressMsg) {
	msg.Text = plain.Part(msg.Text)
	f.input, _ = f.input.Update(msg)
}

func (f *field) paste(text string) {
	f.input, _ = f.input.Update(tea.PasteMsg{Content: plain.Part(strings.Join(strings.Fields(text), " "))})
}

func (f *field) view(width int) string {
	width-- // the cursor takes a cell
	if f.input.Width() != width {
		f.input.SetWidth(width)
		f.input.SetCursor(f.input.Position())
	}
	return f.input.View()
}
