package replay

import (
	"fmt"
	"io"
	"time"

	"sallyport/arenas"
	"sallyport/arenas/userfile"
	"sallyport/protocol/names"
)

// Verify plays the replay in a file again, and writes its result to out. It fails if the result differs from the
// recorded result.
func Verify(path string, find Finder, out io.Writer) error {
	content, err := userfile.ReadOnce(path, MaxBytes)
	if err != nil {
		return err
	}
	r, err := OpenPaced(content, find, unpaced)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	score, deaths := r.mode.Headings()
	rows := fmt.Appendf(nil, "NAME\t%s\t%s\n", score, deaths)
	for _, p := range r.Players {
		if p.Bot {
			p.Name += " [bot]"
		}
		if p.Left {
			p.Name += " [left]"
		}
		rows = fmt.Appendf(rows, "%s\t%d\t%s\n", names.Isolate(p.Name), p.Points, r.mode.ShowDeaths(p.Deaths))
	}
	_, err = fmt.Fprintf(out, "%s: ok: %s\n\n%s", path, r.summary(), names.Table(string(rows)))
	return err
}

func (r *Replay) summary() string {
	outcome := "cut short"
	if r.Finished {
		outcome = "a draw"
		if r.Winner != "" {
			outcome = r.Winner + " won"
		}
	}
	return fmt.Sprintf("%s%s, %s, %v: %s", r.Mode, arenas.On(r.Arena), r.Started.Format("2006-01-02 15:04 MST"),
		r.Length.Round(time.Second), outcome)
}
