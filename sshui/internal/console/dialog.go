package console

import (
	"fmt"
	"slices"
	"strings"

	"sallyport/sshui/internal/draw"
	"sallyport/sshui/internal/plain"
)

// A dialog is drawn over a screen, and asks for a few values or for a yes.
type dialog struct {
	*console
	heading string
	rows    []*row
	at      int
	// note says what would happen with the present values. It may be nil.
	note func(width int) []string
	// accept is the key that submits.
	accept action
}

// A row of a dialog is either a field or a choice of options.
type row struct {
	label   string
	field   *draw.Field
	options []string
	chosen  int
	changed func() // after another option is chosen; may be nil
}

func choiceRow(label string, options []string, chosen string) *row {
	return &row{label: label, options: options, chosen: max(slices.Index(options, chosen), 0)}
}

func fieldRow(label, text string, limit int) *row {
	return &row{label: label, field: newField(text, limit)}
}

func (r *row) value() string {
	if r.field != nil {
		return plain.Part(r.field.Text()) // as the field shows it
	}
	return r.options[r.chosen]
}

// ask opens a dialog. It stays, with what was typed, for as long as submit returns false.
func (c *console) ask(heading, verb string, submit func() bool, rows ...*row) *dialog {
	d := &dialog{console: c, heading: heading, rows: rows}
	d.accept = on(keyEnter, verb, func() {
		c.pop() // first, since submit may open a screen
		done := submit()
		if !done {
			c.push(d)
		}
	})
	c.push(d)
	return d
}

// confirm asks before something that cannot be undone. Only y agrees, so that a doubled key does not, and
// any other key declines.
func (c *console) confirm(heading, question string, do func()) {
	c.push(&dialog{console: c, heading: heading, note: fixedNote(question, draw.Strong), accept: on(keyYes, "yes", func() {
		c.pop()
		do()
	})})
}

func fixedNote(text string, style draw.Style) func(int) []string {
	return func(width int) []string { return draw.Paragraph(text, style, width) }
}

func (d *dialog) title() string { return d.heading }

func (d *dialog) focused() *draw.Field {
	if len(d.rows) == 0 {
		return nil
	}
	return d.rows[d.at].field
}

func (d *dialog) actions() []action {
	all := []action{d.accept}
	if len(d.rows) == 0 {
		return all
	}
	if n := len(d.rows); n > 1 {
		all = append(all,
			on(keyDown, "move", func() { d.at = (d.at + 1) % n }).shownAs("↑↓"),
			on(keyUp, "", func() { d.at = (d.at + n - 1) % n }))
	}
	if r := d.rows[d.at]; len(r.options) > 1 {
		all = append(all,
			on(keyRight, "change", func() { r.turn(1) }).shownAs("←→"),
			on(keyLeft, "", func() { r.turn(-1) }))
	}
	return all
}

func (r *row) turn(by int) {
	r.chosen = (r.chosen + by + len(r.options)) % len(r.options)
	if r.changed != nil {
		r.changed()
	}
}

// view returns a box that is no larger than this size.
func (d *dialog) view(width, height int) []string {
	const widest, labelWidth = 64, 11
	width = min(width, widest)
	inner := width - draw.FrameWidth
	var lines []string
	for i, r := range d.rows {
		lines = append(lines, draw.Fit(withCursor(r.label, i == d.at), labelWidth)+r.view(inner-labelWidth, i == d.at))
	}
	lines = draw.Scroll(lines, d.at, height-draw.FrameHeight)
	if d.note != nil {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, d.note(inner)...)
	}
	if len(lines)+2+draw.FrameHeight <= height {
		lines = slices.Concat([]string{""}, lines, []string{""})
	}
	return draw.Panel(d.heading, "", lines, width, min(len(lines)+draw.FrameHeight, height))
}

func (r *row) view(width int, focused bool) string {
	switch {
	case r.field != nil && focused:
		return " " + viewField(r.field, width-1)
	case r.field != nil:
		return " " + plain.Text(r.value())
	}
	chosen := draw.Strong("[" + plain.Text(r.value()) + "]")
	var all strings.Builder
	for i, option := range r.options {
		if i == r.chosen {
			all.WriteString(chosen)
		} else {
			all.WriteString(draw.Quiet(" " + plain.Text(option) + " "))
		}
	}
	if draw.Width(all.String()) <= width {
		return all.String()
	}
	return chosen + draw.Quiet(fmt.Sprintf("  %d of %d", r.chosen+1, len(r.options)))
}

// mapped returns the result of a function for each item.
func mapped[T, U any](items []T, of func(T) U) []U {
	all := make([]U, len(items))
	for i, item := range items {
		all[i] = of(item)
	}
	return all
}
