package play

import (
	"io"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

// NewReader returns the decoder of a Terminal's events.
func NewReader(input io.Reader, term string) *uv.TerminalReader {
	reader := uv.NewTerminalReader(&escapeReader{input: input}, term)
	reader.EscTimeout = 20 * time.Millisecond // for what is left unfinished; it must fit between two frames' answers
	return reader
}

// An escapeReader spells the Escape key out. The decoder would hold the key, and all input behind it, until the input
// paused, and a moving mouse leaves no pause. Terminals write each sequence whole, so an ESC that begins no sequence is
// the key.
type escapeReader struct {
	input   io.Reader
	read    [4096]byte
	spelled []byte
	taken   int
}

func (r *escapeReader) Read(p []byte) (int, error) {
	const esc, introducers, spelledOut = '\x1b', `[O]P_^X\`, "[27u"
	if r.taken == len(r.spelled) {
		n, err := r.input.Read(r.read[:])
		if n == 0 {
			return 0, err
		}
		r.spelled, r.taken = r.spelled[:0], 0
		for i, b := range r.read[:n] {
			last := i == n-1
			r.spelled = append(r.spelled, b)
			if b == esc &&
				(last && n < len(r.read) || !last && strings.IndexByte(introducers, r.read[i+1]) < 0) {
				r.spelled = append(r.spelled, spelledOut...)
			}
		}
	}
	n := copy(p, r.spelled[r.taken:])
	r.taken += n
	return n, nil
}
