package command

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"sallyport/protocol/names"
	"sallyport/sshui/internal/plain"
)

// print writes value as one line of JSON if --json was given. Otherwise it writes text, with tabs made into columns.
func (c *call) print(value any, text func(io.Writer)) error {
	var out bytes.Buffer // so that it all leaves in one packet
	if c.json {
		if err := writeJSON(&out, value); err != nil {
			return err
		}
	} else {
		var tabbed strings.Builder
		text(&tabbed)
		out.WriteString(names.Table(tabbed.String()))
	}
	return c.send(out.Bytes())
}

// printTable prints items as JSON, or as a row of tabbed cells for each. Without items it prints the text in empty.
func printTable[T any](c *call, items []T, empty, headings string, row func(T) string) error {
	return c.print(append([]T{}, items...), func(w io.Writer) { // a nil slice would be null in JSON
		if len(items) == 0 {
			headings = empty
		}
		fmt.Fprintln(w, headings)
		for _, item := range items {
			fmt.Fprintln(w, row(item))
		}
	})
}

func orDash(cell string) string { return cmp.Or(plain.Text(cell), "-") }

// send writes a packet's worth at a time, since each write has a deadline that a large file on a slow link would miss.
func (c *call) send(data []byte) error {
	const packet = 32 << 10
	for part := range slices.Chunk(data, packet) {
		if _, err := c.session.Stdout.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// Write is send, for an io.Writer.
func (c *call) Write(p []byte) (int, error) { return len(p), c.send(p) }

// writeJSON writes value as one line. It also escapes the invisible characters that JSON allows, such as direction
// marks, since the line may well end up on a terminal.
func writeJSON(out *bytes.Buffer, value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	for _, r := range string(line) {
		if unicode.IsPrint(r) || unicode.Is(unicode.Join_Control, r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	return out.WriteByte('\n')
}
