package console

import (
	"unicode/utf8"

	"sallyport/sshui/internal/draw"
)

// A screenWithField is a screen that may have a field. While a field has the keyboard, every printable key is text.
type screenWithField interface {
	// focused returns the field that has the keyboard, or nil.
	focused() *draw.Field
}

func (c *console) field() *draw.Field {
	if t, ok := c.top().(screenWithField); ok {
		return t.focused()
	}
	return nil
}

// newField returns a field for at most limit characters.
func newField(text string, limit int) *draw.Field {
	return draw.NewField(text, limit, limit*utf8.UTFMax)
}

func viewField(f *draw.Field, width int) string {
	before, after := f.View(width)
	after += " "
	under, _ := draw.Next(after)
	return before + draw.Cursor(under) + after[len(under):]
}
